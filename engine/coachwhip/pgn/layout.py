"""The lines of a game as it is written: its tags, and its tokens wrapped."""

from collections.abc import Iterable, Iterator

LINE_WIDTH = 79


def tag_line(name: str, value: str) -> str:
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'[{name} "{escaped}"]'


def _with_brackets_attached(tokens: Iterable[str]) -> list[str]:
    words = [""]
    for token in tokens:
        if token.startswith(";") and "}" not in token:  # Many programs see only this kind.
            token = f"{{ {token[1:].strip()} }}"
        needs_line_end = token.startswith((";", "%")) or words[-1].startswith((";", "%"))
        if not needs_line_end and (token == ")" or words[-1] in ("(", "")):
            words[-1] += token
        else:
            words.append(token)
    return words


def wrapped(tokens: Iterable[str]) -> Iterator[str]:
    """A comment is never broken up, however long it is."""
    line = ""
    for token in _with_brackets_attached(tokens):
        if line and (token.startswith("%") or len(line) + 1 + len(token) > LINE_WIDTH):
            yield line
            line = ""
        line = f"{line} {token}" if line else token
        if token.startswith((";", "%")):
            yield line
            line = ""
    yield line
