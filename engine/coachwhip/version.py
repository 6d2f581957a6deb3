"""The number of the release. `build_name.py` adds the commit to it."""

__version__ = "2.0.0"
