"""The proof that a line wins material, whatever the defence, and the words for it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import chess

from coachwhip.review.accuracy import centipawns_for_chances
from coachwhip.review.findings import Finding
from coachwhip.review.material import (
    LASTING_PLIES,
    VALUES,
    Haul,
    after,
    boards_along,
    can_take_on,
    exchange_plies,
    haul_of,
    is_en_prise,
    is_forcing,
    itemised,
    least_gain,
    least_kept,
    most_of,
    settled_gain,
    value_at,
    victim_of,
)
from coachwhip.review.motifs import Motif, tactics_in
from coachwhip.review.phases import phase_of
from coachwhip.review.phrases import MOST_QUOTED_PLIES, piece_on, quoted, spoils
from coachwhip.review.reasons import Moves
from coachwhip.review.searches import Searcher

DEFENCES_TRIED = 3
PLAYABLE_CENTIPAWNS = 60
"""A defence that is worse than the best by more than this is no way out."""
PLAYABLE_SHARE = 0.25
"""Of the score, which is added to that: the larger a score, the less exact it is."""
NEAREST_MATE = 3
PUT_OFF_PLIES = 5
"""A piece that could be taken back at once, and is within so many plies, is the price."""
MOST_NAMED_PIECES, LONGEST_PAWN_PLIES = 3, 4


@dataclass(frozen=True)
class Gain:
    """Material that the side to move wins by force."""

    board: chess.Board
    line: Moves
    """Up to where the material is in hand."""
    haul: Haul
    pawns: int
    """The least that it is worth."""
    is_certain: bool = True
    """Whether every defence loses those very pieces, or as much."""
    is_clear: bool = True
    """False if it may be given back, or is a pawn that the score does not value as one. It is
    then not said to be won."""
    threatens_mate: bool = False
    """Whether the first move does, so that the defender has to give something up."""

    @property
    def is_capture(self) -> bool:
        """Whether it is simply taken at once, with any exchange on that square."""
        is_taken = bool(victim_of(self.board, self.line[0]))
        return is_taken and exchange_plies(self.line) == len(self.line)

    @property
    def is_short(self) -> bool:
        return len(self.line) <= MOST_QUOTED_PLIES + 1

    @property
    def is_quotable(self) -> bool:
        """Not if the defender just throws a piece away, as an engine does when all is lost."""
        boards = boards_along(self.board, self.line)
        return self.is_short and not any(
            self.line[ply + 1].to_square == self.line[ply].to_square
            and not boards[ply].is_check()
            and self.line[ply].to_square != self.line[ply - 1].to_square
            and not is_en_prise(boards[ply], self.line[ply].from_square)
            and value_at(boards[ply], self.line[ply].from_square)
            > value_at(boards[ply], self.line[ply].to_square) + 1
            and exchange_plies(self.line[ply:]) == 2
            for ply in range(1, len(self.line) - 1, 2)
        )

    @property
    def tactics(self) -> list[Motif]:
        return tactics_in(self.board, self.line)

    @property
    def motifs(self) -> tuple[str, ...]:
        themes = (each.theme for each in self.tactics if each.theme)
        return (*themes, *["promotion"] * self.haul.promotes)

    @property
    def kind(self) -> str:
        """For counting: the tactic, or else what is won."""
        if tactics := self.tactics:
            return tactics[0].name
        return "a pawn" if self.pawns == 1 and self.haul.value == 1 else "material"

    @property
    def prize(self) -> str:
        """Such as "winning a rook". The end of a long or tangled line is not named."""
        is_plain = len(self.haul.taken + self.haul.given) <= MOST_NAMED_PIECES
        is_forced = self.is_short if self.tactics else self.is_quotable and not self.threatens_mate
        is_named = self.is_certain and is_forced and is_plain
        return spoils(self.haul) if is_named else "winning material"

    def story(self) -> str:
        """Such as "Nc7+, which forks the king and the rook on a8, winning a rook"."""
        first, prize = self.board.san(self.line[0]), f", {self.prize}" * self.is_clear
        if tactics := self.tactics:
            moves = quoted(self.board, self.line[: tactics[0].ply + 1])
            return f"{moves}, which {tactics[0].deed}{prize}"
        if self.threatens_mate:
            return f"{first}, which threatens mate{prize}"
        square = self.line[0].to_square
        is_bare = self.is_capture and len(self.line) < 3 and not self.is_certain
        is_bare |= not self.is_clear and (self.is_capture or not self.is_quotable)
        if is_bare and self.board.piece_at(square):
            return f"{first}, which captures {piece_on(self.board, square)}{prize}"
        if not self.is_quotable:
            return f"a combination that starts with {first}{prize}"
        return quoted(self.board, self.line if len(self.line) % 2 else self.line[:-1]) + prize


def capture_in(board: chess.Board, line: Moves) -> Gain | None:
    """What the first move takes, if the exchange on that square ends in its favour."""
    if not line or not victim_of(board, line[0]):
        return None
    line, rest = line[: exchange_plies(line)], line[exchange_plies(line) :]
    haul = itemised(board, line, board.turn)
    square, taker = line[0].to_square, board.piece_type_at(line[0].from_square) or chess.PAWN
    touching = (
        move for move in rest[:PUT_OFF_PLIES] if square in (move.from_square, move.to_square)
    )
    is_put_off = len(line) == 1 and can_take_on(after(board, *line), square)
    if is_put_off and (move := next(touching, None)) and move.to_square == square:
        haul = replace(haul, value=haul.value - VALUES[taker], given=(taker,))
    is_gain = haul.value > 0 and haul.taken and len(line) <= MOST_QUOTED_PLIES
    return Gain(board, line, haul, haul.value) if is_gain else None


def is_kept(board: chess.Board, line: Moves, plies: int, pawns: int, searcher: Searcher) -> bool:
    """Whether whoever is ahead after so many plies keeps most of `pawns`, against any defence."""
    start = line[:plies]
    side = board.turn if itemised(board, start, board.turn).value > 0 else not board.turn
    later = after(board, *start)
    defences = _playable_moves(later, searcher, _margin_for(pawns))
    lines = [line, *((*start, *each.line) for each in defences)]
    kept = min(least_gain(board, each, side, plies, plies + LASTING_PLIES) for each in lines)
    return kept >= most_of(pawns)


def forced_gain(
    board: chess.Board, line: Moves, side: chess.Color, searcher: Searcher
) -> Gain | None:
    """What `side` wins in the line, if no other defence on the way would have saved it.

    If the line starts with the other side's move, what that takes counts against the gain.
    """
    haul = haul_of(board, line, side)
    first = int(board.turn != side)
    if haul.plies <= first:
        return None
    start, moves = after(board, *line[:first]), line[first : haul.plies]
    is_slow_ending = len(moves) > MOST_QUOTED_PLIES + 1 and phase_of(board) == "endgame"
    if (haul.value == 1 or is_slow_ending) and not _is_plain(start, moves):
        return None
    if haul.value == 1 and len(moves) > LONGEST_PAWN_PLIES and not tactics_in(start, moves):
        return None
    least = haul.value
    for gain in _gains_against_defences(board, line, haul, side, searcher):
        if (least := min(least, gain)) <= 0:
            return None
    is_certain = least >= least_kept(haul.value)
    threatens_mate = _threatens_mate(start, moves, searcher)
    return Gain(start, moves, haul, least, is_certain, threatens_mate=threatens_mate)


def _threatens_mate(board: chess.Board, line: Moves, searcher: Searcher) -> bool:
    threat = None if is_forcing(board, line[0]) else searcher.if_passed(after(board, line[0]))
    return bool(threat and 0 < (threat.score_for(board.turn).mate or 0) <= NEAREST_MATE)


def _gains_against_defences(
    board: chess.Board, line: Moves, haul: Haul, side: chess.Color, searcher: Searcher
) -> Iterator[int]:
    """In pawns, for the line and for each other defence on the way to its haul. Cheapest first."""
    plies, margin = haul.plies, _margin_for(haul.value)

    def gain_in(*moves: chess.Move) -> int:
        return settled_gain(board, moves, side, plies + LASTING_PLIES)

    yield gain_in(*line)
    # Of a larger gain, what is given back for a while only keeps its pieces from being named.
    soon = least_gain(board, line, side, plies, plies + LASTING_PLIES)
    yield soon if haul.value == 1 else max(soon, 1)
    turns = range(int(board.turn != side) + 1, plies + 1, 2)
    for ply in turns:
        for defence in _playable_moves(after(board, *line[:ply]), searcher, margin):
            if defence.line[:1] == line[ply : ply + 1] and ply < plies - 1:
                continue
            if (gain := gain_in(*line[:ply], *defence.line)) <= 0:
                # Its search was shared with other moves, so it gets one of its own.
                later = after(board, *line[:ply], defence.line[0])
                answer = searcher.with_line(later, searcher.glance(later))
                gain = gain_in(*line[:ply], defence.line[0], *answer.line)
            yield gain
    deeper = searcher.finding(after(board, *line[: turns[0]]))
    if deeper.score.mate is None:
        yield gain_in(*line[: turns[0]], *deeper.line)


def _is_plain(board: chess.Board, line: Moves) -> bool:
    """For one pawn, or in an ending, where a defender has many ways to give something up.

    It must fall to a tactic, or to checks and captures.
    """
    if tactics_in(board, line):
        return True
    boards = boards_along(board, line)
    if any(
        line[ply].to_square == line[ply + 1].to_square and not boards[ply].is_capture(line[ply])
        for ply in range(1, len(line) - 1, 2)
    ):
        return False
    return all(map(is_forcing, boards[::2], line[::2]))


def _margin_for(pawns: int) -> int:
    """A defender who can save a single pawn at all has a choice, and is not forced."""
    return PLAYABLE_CENTIPAWNS * (2 if pawns == 1 else 1)


def _playable_moves(board: chess.Board, searcher: Searcher, margin: int) -> list[Finding]:
    """The best few. One that is mated saves nothing."""

    def worth(finding: Finding) -> float:
        return centipawns_for_chances(finding.chances_for(board.turn, board.turn))

    lines = [each for each in searcher.lines(board, searcher.quick, DEFENCES_TRIED) if each.line]
    best = max(map(worth, lines), default=0)
    return [
        searcher.with_line(board, each)
        for each in lines
        if best - worth(each) <= margin + PLAYABLE_SHARE * abs(best)
        and (each.score_for(board.turn).mate or 0) >= 0
    ]
