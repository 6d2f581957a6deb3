"""The cores that this process may use, and plain work shared among them."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


def usable_cores() -> int:
    """`os.process_cpu_count` of Python 3.13. psutil would need the same two cases."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def on_every_core(work: Callable[[Task], Outcome], tasks: Iterable[Task]) -> Iterator[Outcome]:
    """In order. For work that needs no engine, and so nothing of `pool` to stop it."""
    from concurrent.futures import ThreadPoolExecutor  # Slow to import, and seldom needed.

    with ThreadPoolExecutor(usable_cores()) as pool:
        yield from pool.map(work, tasks)
