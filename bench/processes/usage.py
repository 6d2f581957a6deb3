"""What a process and its descendants use, as Linux reports it."""

import re
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    resident_mb: float
    peak_mb: float
    threads: int


def usage_of(process: int) -> Usage:
    if sys.platform != "linux":
        sys.exit("measuring CPU time and memory needs Linux")
    family, tasks = [process], []
    for member in family:  # The list grows as children are met.
        for task in Path(f"/proc/{member}/task").iterdir():
            tasks.append(task)
            with suppress(FileNotFoundError, ProcessLookupError):  # The thread has just ended.
                family += map(int, (task / "children").read_text().split())
    statuses = "".join(Path(f"/proc/{member}/status").read_text() for member in family)

    def megabytes(field: str) -> float:
        return sum(map(int, re.findall(rf"{field}:\s*(\d+) kB", statuses))) / 1024

    # The clock that clock_getcpuclockid(3) names. It counts the threads that have ended too.
    seconds = sum(time.clock_gettime(~member << 3 | 2) for member in family)
    return Usage(seconds, megabytes("VmRSS"), megabytes("VmHWM"), len(tasks))
