"""Reads a suite of test positions in EPD."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import chess

from coachwhip.board.notation import move_words, read_move, read_position
from coachwhip.errors import FileError, PositionError
from coachwhip.files.quotations import quoted
from coachwhip.files.texts import Warn, open_text

MAX_LINES = 200_000
MAX_LINE_LENGTH = 10_000
REMARK_MARKS = ("#", "%", "//", ";")

_POSITION = re.compile(r"(?:[^\s;]+\s*){1,4}(?:[0-9]+\b\s*){0,2}")
_OPERATION = re.compile(r'([A-Za-z]\w*)((?:"(?:\\.|[^"\\])*"|[^;])*)')
_MATE = re.compile(r"[#M]?([+-]?[0-9]{1,4})")
_MOVE_POINTS = re.compile(r"([^\s,]+?)\s*=\s*([0-9]{1,6})\b[\s,]*")


@dataclass(frozen=True)
class Puzzle:
    """A position, and what an engine should find in it."""

    line_number: int
    name: str
    board: chess.Board
    best: tuple[chess.Move, ...]
    avoid: tuple[chess.Move, ...]
    mate: int | None
    """In moves, and negative if the side to move is mated."""
    points: Mapping[chess.Move, int]

    def accepts(self, move: chess.Move | None) -> bool:
        if move is None:
            return False
        if self.best:
            return move in self.best and move not in self.avoid
        if self.points:
            return move in self.points and self.points[move] == max(self.points.values())
        return move not in self.avoid

    def demand(self) -> str:
        """In the words of EPD."""
        best = self.best or tuple(filter(self.accepts, self.points))
        parts = [
            " ".join([code, *map(self.board.san, moves)])
            for code, moves in [("bm", best), ("am", self.avoid)]
            if moves
        ]
        return "; ".join(parts if self.mate is None else [*parts, f"#{self.mate}"])


def read_suite(
    path: Path,
    on_broken: Callable[[str], None],
    encoding: str | None = None,
    chess960: bool = False,
) -> list[Puzzle]:
    """Broken lines are named and skipped, unless there is nothing else."""
    with open_text(path, encoding=encoding, warn=on_broken) as stream:
        lines = [line.strip()[: MAX_LINE_LENGTH + 1] for line in islice(stream, MAX_LINES + 1)]
    if len(lines) > MAX_LINES:
        raise FileError(f"{path} has over {MAX_LINES:,} lines: split it")
    puzzles, faults = [], []

    def warn(remark: str) -> None:
        on_broken(f"{path}: line {number}: {remark}; --chess960 keeps them")

    for number, line in enumerate(lines, 1):
        if line and not line.startswith(REMARK_MARKS):
            try:
                puzzles.append(read_puzzle(line, number, chess960, warn))
            except PositionError as error:
                faults.append(f"line {number}: {error}")
    if not puzzles:
        raise FileError(f"{path} has no test positions" + (f" ({faults[0]})" if faults else ""))
    for fault in faults:
        on_broken(f"{path}: skipped {fault}")
    return puzzles


def read_puzzle(
    line: str, number: int = 1, chess960: bool = False, warn: Warn | None = None
) -> Puzzle:
    if len(line) > MAX_LINE_LENGTH:
        raise PositionError(f"it is over {MAX_LINE_LENGTH:,} characters long")
    board = read_position(line, chess960 or None, warn)
    tail = _POSITION.sub("", line, count=1).translate({ord("“"): '"', ord("”"): '"'})
    operations: dict[str, str] = {}
    for code, value in _OPERATION.findall(tail):
        earlier = operations.get(code.lower(), "") if code.lower() in ("am", "bm") else ""
        operations[code.lower()] = f"{earlier} {_unquoted(value)}" if earlier else _unquoted(value)
    if re.fullmatch("[0-9]{1,4}", clock := operations.get("hmvc", "")):
        board.halfmove_clock = int(clock)

    best = move_words(operations.get("bm", ""))
    mates = move_words(operations.get("dm", "")) + [word for word in best if word.startswith("#")]
    puzzle = Puzzle(
        line_number=number,
        name=operations.get("id") or f"line {number}",
        board=board,
        best=tuple(read_move(board, word) for word in best if not word.startswith("#")),
        avoid=tuple(read_move(board, word) for word in move_words(operations.get("am", ""))),
        mate=_mate_length(mates[0]) if mates else None,
        points=_points(board, operations),
    )
    if not (puzzle.best or puzzle.avoid or puzzle.mate or puzzle.points):
        raise PositionError("it has no bm, am, dm or points")
    if not any(board.legal_moves):
        raise PositionError("the game is already over")
    return puzzle


def _unquoted(value: str) -> str:
    value = value.strip()
    if value.count('"') - value.count('\\"') == 2 and value[0] == value[-1] == '"':
        return re.sub(r'\\(["\\])', r"\1", value[1:-1])
    return value


def _mate_length(word: str) -> int:
    if not (found := _MATE.fullmatch(word)) or not int(found[1]):
        raise PositionError(f"{quoted(word)} is not the length of a mate")
    return int(found[1])


def _points(board: chess.Board, operations: Mapping[str, str]) -> dict[chess.Move, int]:
    """The Strategic Test Suite has `c0 "f5=10, Bf2=3"`, or points in c8 for the moves in c9 or c7.

    In other suites those fields are free comments.
    """
    moves = move_words(operations.get("c9") or operations.get("c7", ""))
    values = move_words(operations.get("c8", ""))
    comment = operations.get("c0", "")
    if (
        moves
        and len(moves) == len(values)
        and re.fullmatch(r"([0-9]{1,6} )+", " ".join(values) + " ")
    ):
        return {
            read_move(board, move): int(value) for move, value in zip(moves, values, strict=True)
        }
    if len(comment) < MAX_LINE_LENGTH // 10 and not _MOVE_POINTS.sub("", comment):
        pairs = _MOVE_POINTS.findall(comment)
        if all(re.search("[a-h][1-8]|[O0]-[O0]", move) for move, _ in pairs):
            return {read_move(board, move): int(value) for move, value in pairs}
    return {}
