"""Where the benchmarks and the tests find other people's data."""

import os
from pathlib import Path

DATA = Path(os.environ.get("COACHWHIP_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
