"""Standard input and output as bytes, with the habits of each operating system."""

import codecs
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import suppress

STDIN, STDOUT = 0, 1
READ_SIZE = 1 << 16


def take_input() -> int:
    """A private descriptor for standard input, which is itself pointed at nothing.

    On Windows a library looks at standard input as it loads, and hangs if a read is waiting there.
    """
    nothing = os.open(os.devnull, os.O_RDONLY)
    source = os.dup(STDIN)
    os.dup2(nothing, STDIN)
    for descriptor in (source, STDOUT):
        with suppress(OSError):
            if sys.platform == "win32":
                import msvcrt

                msvcrt.setmode(descriptor, os.O_BINARY)
            else:
                os.set_blocking(descriptor, True)
    return source


def read_batches(source: int, max_line_bytes: int) -> Iterator[list[bytes]]:
    """The lines that each read completes. One over the limit is cut off somewhere past it."""
    unfinished = b""
    with suppress(OSError):
        while chunk := os.read(source, READ_SIZE):
            lines = chunk.replace(b"\r", b"\n").split(b"\n")
            lines[0] = unfinished if len(unfinished) > max_line_bytes else unfinished + lines[0]
            unfinished = lines.pop()
            yield lines
    yield [unfinished]


def decode(line: bytes) -> str:
    """So that a path opens whether it came as UTF-8 or in the system's code page."""
    line = line.replace(b"\0", b"").removeprefix(codecs.BOM_UTF8).removeprefix(codecs.BOM_UTF16_LE)
    if sys.platform == "win32":
        try:
            return line.decode()
        except UnicodeDecodeError:
            return line.decode("mbcs", "replace")
    return os.fsdecode(line)


def write_all(descriptor: int, text: str) -> None:
    unwritten = text.encode(errors="backslashreplace")
    while unwritten:
        unwritten = unwritten[os.write(descriptor, unwritten) :]


def wait_for_output_to_close() -> bool:
    """True once nobody can read standard output, or False if there is no way to tell."""
    try:
        mode = os.fstat(STDOUT).st_mode
    except OSError:
        return True
    return (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)) and _wait_for_hang_up()


if sys.platform == "win32":

    def _wait_for_hang_up() -> bool:
        """Windows cannot wait for that, but tells a pipe's state when asked."""
        import ctypes
        import msvcrt

        pipe_local_information, state_field, closing_state = 24, 8, 4
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(STDOUT))
        status, fields = (ctypes.c_void_p * 2)(), (ctypes.c_ulong * 10)()
        query = ctypes.WinDLL("ntdll").NtQueryInformationFile
        while query(handle, status, fields, ctypes.sizeof(fields), pipe_local_information) == 0:
            if fields[state_field] == closing_state:
                return True
            time.sleep(0.25)
        return False

else:

    def _wait_for_hang_up() -> bool:
        import select

        watcher = select.poll()
        watcher.register(STDOUT, select.POLLERR | select.POLLHUP)
        return any(events & (select.POLLERR | select.POLLHUP) for _, events in watcher.poll())
