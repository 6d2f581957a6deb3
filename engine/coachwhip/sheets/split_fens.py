"""A FEN whose cell has only the placement of the pieces, with the rest in other columns."""

import re

NO_SIDE = "the FEN has no side to move: put w or b in it, or in a column headed 'turn'"

_PLACEMENT = re.compile(r"""[\s"']*(\w{1,9}(?:/\w{1,9}){7})/?[\s"';]*""", re.ASCII)
_LATER_FIELDS = re.compile(r"[wb] (-|[KQA-Hkqa-h]{1,4})( (-|[a-h][36])( \d+( \d+)?)?)?(?!\S)")
_SIDES = {"w": "w", "white": "w", "b": "b", "black": "b"}
# The headings of each later field, and its value if there is none. A column headed "colour" or
# "side" will not do, as it is just as often the side that has moved.
_SIDE_HEADING = re.compile(r"turn|stm|(side|colou?r|player)?tomove|active(colou?r|side|player)?")
_OTHER_HEADINGS = [
    (re.compile(r"castling(rights|availability)?|castle"), "-"),
    (re.compile(r"(ep|enpassant)(square|target)?"), "-"),
    (re.compile(r"halfmoveclock|hmvc|rule50"), "0"),
    (re.compile(r"fullmoves?(number)?|fmvn"), "1"),
]


def is_placement(cell: str) -> bool:
    return bool(_PLACEMENT.fullmatch(cell))


def joined_fen(cells: list[str], column: int, heading: list[str]) -> str | None:
    """The whole FEN of a row whose cell is a placement. None if the row names no side to move."""
    placement = _PLACEMENT.sub(r"\1", cells[column])
    named = {
        re.sub(r"[\W_]", "", name.lower()): cell.strip()
        for name, cell in zip(heading, cells, strict=False)
    }

    def field(pattern: re.Pattern[str]) -> str:
        return next((cell for name, cell in named.items() if pattern.fullmatch(name)), "")

    if side := _SIDES.get(field(_SIDE_HEADING).lower()):
        others = [field(pattern) or default for pattern, default in _OTHER_HEADINGS]
        return " ".join([placement, side, *others])
    following = " ".join(cell.strip() for cell in cells[column + 1 : column + 6])
    found = _LATER_FIELDS.match(following)
    return f"{placement} {found[0]}" if found else None
