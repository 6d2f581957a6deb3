"""Turns the mistakes that had one clear answer into games of PGN, one puzzle each."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, BinaryIO

import chess

from coachwhip.pgn.layout import tag_line
from coachwhip.review.annotations import numbered_line
from coachwhip.review.judgements import Judgement
from coachwhip.review.reviewer import Review
from coachwhip.review.summary import SIDES, Summary

SOURCE_TAG = '[Source "Coachwhip puzzles"]'
STUDY_CHAPTERS = 64
"""A Lichess study drops any more than these, without a word."""


class Puzzles:
    """Of one player's mistakes, or of everybody's, with those most worth learning first.

    Their text waits in `spool`, so that it is never all in memory.
    """

    def __init__(self, reviews: Iterable[Review], player: str | None, spool: IO[bytes]) -> None:
        self._spool = spool
        self._places: list[tuple[float, int, int]] = []
        for review in reviews:
            if not (summary := review.summary):
                continue
            sides = SIDES if player is None else summary.sides_of(player)
            for each in summary.moves:
                if each.is_mistake and each.ply.colour in sides and each.has_one_answer:
                    lines = [*_header(summary, review.number, each), "", _movetext(each), "\n"]
                    place = spool.tell()
                    self._places.append(
                        (-each.worth, place, spool.write("\n".join(lines).encode()))
                    )
        self._places.sort()

    def __len__(self) -> int:
        return len(self._places)

    @property
    def parts(self) -> int:
        return max(1, math.ceil(len(self) / STUDY_CHAPTERS))

    def write(self, stream: BinaryIO, part: int) -> None:
        """Parts are counted from 1."""
        for _, place, size in self._places[(part - 1) * STUDY_CHAPTERS : part * STUDY_CHAPTERS]:
            self._spool.seek(place)
            stream.write(self._spool.read(size))


def path_of_part(first: Path, part: int) -> Path:
    """`puzzles.pgn`, then `puzzles.2.pgn` and so on."""
    return first if part == 1 else first.with_name(f"{first.stem}.{part}{first.suffix}")


def _header(summary: Summary, number: int, each: Judgement) -> Iterator[str]:
    source, board = summary.game.tags, each.choice.board
    tags = {
        "Event": f"Game {number}, move {each.ply.number}",
        "Site": source.get("Site", "?"),
        "Date": source.get("Date", "????.??.??"),
        **{name: source.get(name, "?") for name in ("Round", "White", "Black")},
        "Result": "*",
        **({"Variant": "Chess960"} if board.chess960 else {}),
        "SetUp": "1",
        "FEN": board.fen(),
        "Orientation": chess.COLOR_NAMES[board.turn],
    }
    yield from (tag_line(name, value) for name, value in tags.items())
    yield SOURCE_TAG


def _movetext(each: Judgement) -> str:
    """The answer, as far as the reason needs it, and the game's move as a variation."""
    board, reason = each.choice.board, each.reason
    plies = len(reason.line) if reason.line[:1] == each.better[:1] else 1
    answer = each.better[: plies if plies % 2 else plies - 1]  # It ends on the solver's move.
    after = board.copy(stack=False)
    after.push(answer[0])
    glyph = f"${each.slip.glyph}" if each.slip else ""
    played = [each.label, glyph, f"{{ {reason.sentence} }}"]
    played += numbered_line(each.choice.board_after, each.refutation)
    return "\n".join(
        [
            f"{{ {chess.COLOR_NAMES[board.turn].capitalize()} to play. Find the one good move. }}",
            f"{next(numbered_line(board, answer))} $1",
            f"({' '.join(played)})",
            " ".join([*numbered_line(after, answer[1:]), "*"]),
        ]
    )
