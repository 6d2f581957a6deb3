"""Where the build reads and writes."""

import sys
from pathlib import Path

SYSTEM = "windows" if sys.platform == "win32" else sys.platform
SUFFIX = ".exe" if sys.platform == "win32" else ""

SCRIPTS = Path(__file__).resolve().parent
ROOT = SCRIPTS.parent
WORK = ROOT / "build" / f"executable-{SYSTEM}"
DOCUMENTS = WORK / "documents"
