"""Users' text inside a one-line message."""

MAX_QUOTED_LENGTH = 100


def quoted(text: str) -> str:
    """In quotes, cut short if it is long, and with no character that could break the line."""
    return repr(text if len(text) <= MAX_QUOTED_LENGTH else text[:MAX_QUOTED_LENGTH] + "...")
