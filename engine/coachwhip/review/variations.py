"""The moves of an author's variations, each with the position that it is played in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import chess

from coachwhip.pgn.games import Game, Note, Ply
from coachwhip.review.marks import authors_notes

REPETITION_PLIES = 100


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    """A move of the main line or of a variation."""

    board: chess.Board
    ply: Ply
    earlier: "Step | None"
    is_main: bool

    @property
    def key(self) -> tuple[str, chess.Move]:
        """The same for each place at which the game has this move, by any order of moves."""
        return self.board.epd(), self.ply.move

    def board_after(self) -> chess.Board:
        board = self.board.copy()
        board.push(self.ply.move)
        return with_recent_moves(board)

    def path(self) -> list[Ply]:
        """From the start of the game, up to and with this move."""
        plies, step = [self.ply], self
        while step.earlier:
            step = step.earlier
            plies.append(step.ply)
        return plies[::-1]


def with_recent_moves(board: chess.Board) -> chess.Board:
    """A copy that holds its last moves, and all that could repeat. A passed turn ends them."""
    has_passed = bool(board.move_stack) and not board.peek()
    return board.copy(stack=0 if has_passed else min(board.halfmove_clock + 2, REPETITION_PLIES))


def is_move(token: str) -> bool:
    return not token.startswith(("(", ")", "$", "{", ";", "%"))


def variations_in(notes: Sequence[Note]) -> list[Note]:
    """The author's, and not those that an earlier review added."""
    return [note for note in authors_notes(notes) if note[0] == "("]


def count_variations(game: Game) -> int:
    return sum(note.count("(") for ply in game.plies for note in variations_in(ply.notes))


def steps_of(game: Game) -> Iterator[Step]:
    """Every move of every line, in the order that they are written."""
    main: Step | None = None
    for ply in game.plies:
        main = Step(main.board_after() if main else game.start.copy(), ply, main, is_main=True)
        yield main
        # For each line that is open, its last move. A new line has the one before its first.
        lines: list[Step | None] = [main]
        for token in (token for note in variations_in(ply.notes) for token in note):
            last = lines[-1]
            if token == "(":
                lines.append(last and last.earlier)
            elif token == ")":
                lines.pop()
            elif is_move(token):
                board, san = last.board_after() if last else game.start.copy(), token.split()[-1]
                played = Ply(board.parse_san(san), board.fullmove_number, board.turn, san)
                lines[-1] = step = Step(board, played, last, is_main=False)
                yield step


def side_steps_of(game: Game) -> list[Step]:
    """Those of the variations that the main line does not have. Each comes once."""
    if not count_variations(game):
        return []
    steps = list(steps_of(game))
    seen, distinct = {step.key for step in steps if step.is_main}, []
    for step in steps:
        if step.key not in seen:
            seen.add(step.key)
            distinct.append(step)
    return distinct
