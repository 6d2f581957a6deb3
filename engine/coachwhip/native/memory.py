"""Memory that Python owns and kernels borrow."""

import ctypes
import mmap
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from coachwhip.native.layout import Record, Span, SpanFields, size_of

R = TypeVar("R", bound=Record)

HUGE_PAGE = 2 << 20
# Room for CPython's Py_buffer, whose first word is the address.
_BufferInfo = ctypes.c_void_p * 12


def reserve(size: int) -> memoryview:
    """Zeroed, page-aligned memory, in huge pages where the system offers them.

    A forked child gets its own copy. Raises OSError or OverflowError if the system refuses.
    """
    if sys.platform == "win32":
        return memoryview(mmap.mmap(-1, size))
    if sys.platform != "linux" or size < HUGE_PAGE // 2:
        return memoryview(mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE))
    pages = -(-size // HUGE_PAGE) + 1  # One spare, to start on a boundary.
    block = mmap.mmap(-1, pages * HUGE_PAGE, flags=mmap.MAP_PRIVATE)
    with suppress(OSError):
        block.madvise(mmap.MADV_HUGEPAGE)
    start = -address_of(block) % HUGE_PAGE
    return memoryview(block)[start : start + size]


def available_memory() -> int | None:
    """Bytes that could be used without swapping, on systems that grant more than they have.

    psutil would delay `readyok`, and does not see a container's limit.
    """
    limits = []
    with suppress(OSError, ValueError, IndexError):
        kilobytes = Path("/proc/meminfo").read_text().partition("MemAvailable:")[2].split()[0]
        limits.append(1024 * int(kilobytes))
    for container_limit in ["memory.max", "memory/memory.limit_in_bytes"]:
        with suppress(OSError, ValueError):
            limits.append(int(Path("/sys/fs/cgroup", container_limit).read_text()))
    if sys.platform != "win32":
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    return min(limits, default=None)


def allocate(record: type[R]) -> R:
    """A zeroed record that starts on a cache line. Plain `record()` does for small ones."""
    return cast(R, cast(Any, record).from_buffer(reserve(size_of(record))))


def clone(record: R) -> R:
    """Several times quicker than `copy.copy`. It keeps no span's buffer alive."""
    return cast(R, cast(Any, type(record)).from_buffer_copy(record))


def address_of(buffer: Any) -> int:
    """ctypes alone gives the address of writable buffers only; a mapped file is not one."""
    info = _BufferInfo()
    ctypes.pythonapi.PyObject_GetBuffer(ctypes.py_object(buffer), info, 0)
    address: int | None = info[0]
    ctypes.pythonapi.PyBuffer_Release(info)
    return address or 0


def span_of(buffer: Any) -> Span[Any]:
    """Lend a contiguous buffer (bytes, a mapped file, a numpy array, a record) to kernels.

    The span keeps the buffer alive, and so does any record that it is assigned to.
    """
    view = memoryview(buffer)
    return cast(Span[Any], SpanFields(address_of(view), view.nbytes, view))
