"""Lets a process notice that the one which started it has gone, even if that one was killed."""

import ctypes
import os
import select
import sys
import time
from contextlib import suppress

POLL_SECONDS = 0.1
SYNCHRONIZE, FOR_EVER = 0x0010_0000, -1


def wait_for_exit(parent: int) -> None:
    """Reads no pipe: on Windows, importing numpy can hang while another thread does that."""
    if sys.platform == "win32":
        system = ctypes.WinDLL("kernel32")
        system.OpenProcess.restype = ctypes.c_void_p
        if handle := system.OpenProcess(SYNCHRONIZE, False, parent):
            system.WaitForSingleObject(ctypes.c_void_p(handle), FOR_EVER)
        return
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):  # Before Linux 5.3.
            select.select([os.pidfd_open(parent)], [], [])
            return
    while os.getppid() == parent:
        time.sleep(POLL_SECONDS)
