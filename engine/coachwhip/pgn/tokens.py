"""The words of PGN, as programs write them and as people type them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from coachwhip.board.notation import PLAIN_LETTERS

# How far a comment may run on after a line in it that looks like a tag.
QUOTED_GAME_LENGTH = 8192

_IN_WORD = r"[^\s{}()\[\];$*.,!?]"
_TO = "[ ]?[-:][ ]?"
_HALF = "(?:1/2|½)"
# A bare 0-0 is left for a word, as it is mostly castling.
_SCORES = [
    *(f"1{_TO}0", f"0{_TO}1", f"0{_TO}{_HALF}", f"{_HALF}(?:{_TO}(?:{_HALF}|0))?"),
    *(
        f"0?[.,]5{_TO}0?[.,]5",
        f"1[.,]0{_TO}0[.,]0",
        f"0[.,]0{_TO}1[.,]0",
        "0(?:[ ]?:[ ]?|[ ]-[ ])0",
    ),
    f"[01]F{_TO}[01]F",
]
_PROMOTION = r"[a-h](?:[x:]?[a-h])?[18]\([A-Z]\)"
_NAME = r"\[[ \t]*(?P<name>\w[\w+#=:-]*)[ \t]*"
_LINE_WITH_TAG = r'[ \t]*\[[ \t]*\w+[ \t]*"'
# A brace that is never closed must not swallow the games after it.
_COMMENT_START = rf"\{{(?:[^}}\n]++|\n(?!{_LINE_WITH_TAG}))*+"
_KINDS = {
    # Many programs leave quotes in a value unescaped, so only `"]` or the line's end closes it.
    "tag": rf"""{_NAME}(?:"(?P<value>(?:\\.|[^\\\n]){{0,100000}}?)"[ \t]*\]|["“](?P<open_value>.*))
        |^\[(?P<bare_name>[A-Za-z]\w*)[ \t]+(?P<bare_value>[^\]\n]*)\]""",
    "comment": rf"{_COMMENT_START}(?:\n[^{{}}]{{0,{QUOTED_GAME_LENGTH}}}+)?\}}",
    "open_comment": _COMMENT_START,
    "line_comment": r";.*|^%.*",
    # As `[#]` asks for a diagram, and `(=)` offers a draw. Signs alone make no variation.
    "aside": r"\[[^\[\]{}\n]*\]|\((?![ ]*--)(?:[^\w(){}\[\];\n]|e\.?p)*+\)",
    "glyph": r"\$[0-9]+",
    "result": rf"(?:{'|'.join(_SCORES)})(?!{_IN_WORD})|\*",
    "number": rf"(?!0000)[0-9]++(?!{_IN_WORD})(?:[ ]?\.)*",
    "bracket": r"[()]",
    "filler": r"e\.p\.?|[.,$\[\]}]",
    "word": rf"(?:{_PROMOTION}|(?!e\.p){_IN_WORD})(?:(?!e\.p){_IN_WORD})*+[!?]*|[!?]+",
}
_TOKEN = re.compile(
    "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()),
    re.MULTILINE | re.VERBOSE,
)


class Token(NamedTuple):
    kind: str
    """One of the keys of `_KINDS`, but never a filler."""
    start: int
    end: int
    text: str
    """In plain letters, unless it is the author's prose. Of a tag, the value."""
    name: str = ""
    """A tag's."""


def tokens_of(text: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(text.translate(PLAIN_LETTERS)):
        kind, (start, end) = found.lastgroup or "", found.span()
        if kind == "tag":
            yield Token(
                kind, start, end, _value_of(found, text), found["name"] or found["bare_name"]
            )
        elif kind in ("comment", "line_comment", "aside"):
            yield Token(kind, start, end, text[start:end])
        elif kind != "filler":
            yield Token(kind, start, end, found[0])


def _value_of(tag: re.Match[str], text: str) -> str:
    group = next(name for name in ("value", "open_value", "bare_value") if tag[name] is not None)
    value = text[tag.start(group) : tag.end(group)]
    if group == "open_value":
        value = value.rstrip().removesuffix("]").rstrip('"”')
    return re.sub(r'\\(["\\])', r"\1", value)
