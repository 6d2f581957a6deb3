"""Starts the engine of the checkout given, whichever version is installed."""

import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(sys.argv.pop(1), "engine"))
    runpy.run_module("coachwhip", run_name="__main__")
