"""The executable's first script."""

import os
import sys

from coachwhip.cli.main import INTERRUPTED, main


def set_environment() -> None:
    from coachwhip.native.libraries import LIBRARY_FOLDER

    if sys.platform == "linux":
        # PyInstaller points this at our libraries, which are wrong for any engine that we start.
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # That engine may be a copy of this one.
    if (LIBRARY_FOLDER / "tune").is_dir():
        os.environ["COACHWHIP_VARIANT"] = "tune"


if __name__ == "__main__":
    try:
        set_environment()
    except KeyboardInterrupt:  # Its import is slow enough to be interrupted.
        sys.exit(INTERRUPTED)
    main()
