"""Runs first in the one-file executable.

That is two processes: a parent, which unpacks a temporary folder and later removes it, and the
engine. A host knows only the parent, so if it kills that one, the engine must tidy up and follow.
"""

import os
import shutil
import sys
import threading
from pathlib import Path

from coachwhip.native.parents import wait_for_exit
from coachwhip.resources import PACKAGE_FOLDER


def is_adopted(parent: int) -> bool:
    """Whether the real parent was killed so early that Linux has given us another."""
    ours, theirs = Path("/proc/self/exe"), Path(f"/proc/{parent}/exe")
    try:
        return sys.platform == "linux" and not ours.samefile(theirs)
    except OSError:
        return ours.exists()


def follow_parent() -> None:
    if not is_adopted(parent := os.getppid()):
        wait_for_exit(parent)
    shutil.rmtree(PACKAGE_FOLDER.parent, ignore_errors=True)
    os._exit(1)


if __name__ == "__main__" and PACKAGE_FOLDER.parent.name.startswith("_MEI"):
    threading.Thread(target=follow_parent, daemon=True).start()
