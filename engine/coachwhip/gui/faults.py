"""What the page is told when a thread's work fails."""

import traceback

from coachwhip.errors import CoachwhipError


def message_for(error: Exception) -> str:
    """A fault of the program's own is also printed, for a report."""
    if isinstance(error, CoachwhipError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    traceback.print_exception(error)
    return f"Coachwhip has a fault, which its terminal shows: {error!r}"
