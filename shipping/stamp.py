"""Records in a build which commit it was made from."""

import shutil
import subprocess
from pathlib import Path

from coachwhip.build_name import STAMP, STAMP_FORMAT


def write_stamp(root: Path, folder: Path) -> Path:
    """A stamp in `folder` for the sources in `root`. An archive of them has its own already."""
    stamp = folder / STAMP.name
    folder.mkdir(parents=True, exist_ok=True)
    if (root / ".git").exists() and shutil.which("git"):
        command = ["git", "log", "-1", f"--format={STAMP_FORMAT}"]
        stamp.write_bytes(subprocess.check_output(command, cwd=root))
    else:
        shutil.copyfile(STAMP, stamp)
    return stamp
