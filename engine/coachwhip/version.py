"""The release number, read by the build and shown in `id name`."""

__version__ = "1.0.0"
