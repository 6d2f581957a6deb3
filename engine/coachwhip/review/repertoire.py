"""A player's prepared lines, and where that player's games left them."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import chess

from coachwhip.errors import FileError
from coachwhip.pgn.games import games_in_file
from coachwhip.review.annotations import numbered_line
from coachwhip.review.summary import Summary
from coachwhip.review.variations import steps_of

COMMONEST_GAPS = 10

Record = dict[str, Any]
Repertoire = dict[str, list[str]]
"""By EPD, the moves that it has there, in SAN. There are none where a line ends."""


def read_repertoire(path: Path, encoding: str | None, warn: Callable[[str], None]) -> Repertoire:
    """Every line of every game in the file."""
    lines: Repertoire = defaultdict(list)
    for game in games_in_file(path, encoding, warn):
        for step in (step for step in steps_of(game) if step.ply.move):
            if step.ply.san not in (moves := lines[step.board.epd()]):
                moves.append(step.ply.san)
            lines.setdefault(step.board_after().epd(), [])
    if not lines:
        raise FileError(f"there are no moves in the repertoire {path}")
    return dict(lines)


class RepertoireReport:
    def __init__(self, lines: Repertoire) -> None:
        self._lines = lines
        self._departures: list[Record] = []
        self._gaps: dict[tuple[str, chess.Move], Record] = {}

    def add(self, summary: Summary, number: int, side: chess.Color) -> None:
        """A game leaves the lines at the last position that they have, by any order of moves."""
        boards = [each.choice.board for each in summary.moves]
        boards += [each.choice.board_after for each in summary.moves[-1:]]
        known = [index for index, board in enumerate(boards) if board.epd() in self._lines]
        if not known or (index := known[-1]) == len(summary.moves):
            return
        each, board = summary.moves[index], boards[index]
        expected, mover = self._lines[board.epd()], "player" if board.turn == side else "opponent"
        place = {"side": chess.COLOR_NAMES[side], "move": each.label, "fen": board.fen()}
        self._departures.append(
            {
                "game": number,
                "ply": index + 1,
                **place,
                "opponent": summary.name_of(not side),
                "left_by": mover if expected else None,
                "expected": expected,
            }
        )
        if mover == "opponent":
            moves = [ply.move for ply in summary.game.plies[:index]]
            line = " ".join(numbered_line(summary.game.start, moves))
            gap = {**place, "after": line, "games": []}
            self._gaps.setdefault((board.epd(), each.ply.move), gap)["games"].append(number)

    def record(self) -> Record:
        gaps = sorted(self._gaps.values(), key=lambda gap: (-len(gap["games"]), len(gap["after"])))
        return {"departures": self._departures, "uncovered": gaps[:COMMONEST_GAPS]}
