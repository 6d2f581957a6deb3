"""Says in one sentence why a move was a slip, and never more than the engine's lines bear out.

A sentence has no full stop or colon before its end, so its moves have no numbers: that is how it
is found again among the author's words in a comment.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import chess

from coachwhip.review.accuracy import DECISIVE_CENTIPAWNS
from coachwhip.review.causes.scores import with_lines
from coachwhip.review.material import (
    VALUES,
    Haul,
    boards_along,
    haul_of,
    is_recapture,
    value_at,
    victim_of,
    wins_the_same,
)
from coachwhip.review.motifs import (
    is_threatened,
    man_at,
    mate_themes,
    tactics_in,
    takes_hanging_man,
)
from coachwhip.review.phases import ending_of, phase_of
from coachwhip.review.reasons import UNEXPLAINED, Cause, Reason
from coachwhip.review.searches import Searcher
from coachwhip.review.verdicts import VISIBLE_MATE, Choice

# Material explains a slip only if the score fell by at least this much for each pawn of it, and a
# single pawn explains no great fall.
LEAST_CENTIPAWNS_A_PAWN, MOST_CENTIPAWNS_FOR_A_PAWN = 50, 450
DRAWN_CENTIPAWNS = 35
WINNING_CENTIPAWNS, BETTER_CENTIPAWNS = 350, 110
STANDINGS = ("lost", "worse", "about level", "better", "winning")
QUOTED_MATE_PLIES = 5
NEAR_PROMOTION_PLIES = 3
NUMBERS = {2: "two", 3: "three", 4: "four", 5: "five"}
MATE_NAMES = {"backRankMate": "a back-rank mate", "smotheredMate": "a smothered mate"}
HANGING = "leaving a piece hanging"
CAUSES = {
    HANGING: Cause.HANGING_PIECE,
    "allowing mate": Cause.ALLOWED_MATE,
    "missing mate": Cause.MISSED_MATE,
}
TACTIC_NAMES = {
    "discoveredAttack": "a discovered attack",
    "doubleCheck": "a double check",
    "trappedPiece": "the trapping of a piece",
}


@dataclass(frozen=True)
class _Said:
    sentence: str
    habit: str
    """The kind of slip, such as "allowing a fork", by which those that recur are counted."""
    motifs: tuple[str, ...] = ()
    better_plies: int = 0
    """How much of the better line the sentence rests on."""
    refutation_plies: int = 0


def explain(choice: Choice, _searcher: Searcher) -> Reason:
    played = choice.board.san(choice.move)
    if not choice.slip:
        sentence = f"{played} is {'the best' if choice.is_best else 'a good'} move."
        return with_lines(Reason(sentence, line=(choice.move,)), choice)
    said = _explain(choice)
    line = choice.before.line[: said.better_plies]
    line = line or (choice.move, *choice.after.line[: said.refutation_plies])
    cause = CAUSES.get(said.habit)
    return with_lines(Reason(said.sentence, cause, line, said.habit, said.motifs), choice)


def _explain(choice: Choice) -> _Said:
    """For a choice that is a slip. Its board should hold the move before, to tell a recapture."""
    mate = _allowed_mate(choice) or _missed_mate(choice)
    if mate and (choice.allowed_mate or choice.missed_mate or 0) <= VISIBLE_MATE:
        return mate
    material, ending = _material(choice), _spoilt_ending(choice)
    near = None if material and _is_distant_promotion(material) else material
    plainer = _allowed_draw(choice, near) or near or ending or material
    return plainer or mate or _what_is_known(choice)


def _is_distant_promotion(reason: _Said) -> bool:
    plies = max(reason.better_plies, reason.refutation_plies)
    return reason.motifs == ("promotion",) and plies > NEAR_PROMOTION_PLIES


def _allowed_mate(choice: Choice) -> _Said | None:
    if not (moves := choice.allowed_mate):
        return None
    board, line = choice.board_after, choice.after.line
    themes = mate_themes(board, line, moves)
    sentence = f"{_played(choice)} allows {_mate(board, line, moves, themes)}."
    return _Said(sentence, "allowing mate", tuple(themes), refutation_plies=len(line))


def _missed_mate(choice: Choice) -> _Said | None:
    if not (moves := choice.missed_mate):
        return None
    line = choice.before.line
    themes = mate_themes(choice.board, line, moves)
    sentence = f"{_played(choice)} misses {_mate(choice.board, line, moves, themes)}."
    return _Said(sentence, "missing mate", tuple(themes), better_plies=len(line))


def _mate(board: chess.Board, line: Sequence[chess.Move], moves: int, themes: list[str]) -> str:
    name = f"{MATE_NAMES.get(themes[-1], 'mate')} in {moves}"
    if len(line) <= QUOTED_MATE_PLIES:
        return f"{name} with {_moves(board, line)}" if line else name
    return f"{name}, starting with {board.san(line[0])}"


def _allowed_draw(choice: Choice, material: _Said | None) -> _Said | None:
    """A draw that is still to come must not hide the material that the move gave away."""
    if choice.after.score.centipawns != 0:
        return None
    board, line = choice.board_after, choice.after.line
    if draw := _draw_on(board, repetitions=3):
        return _Said(f"{_played(choice)} draws the game by {draw}.", "allowing a draw")
    for plies, move in enumerate(line, 1):
        board.push(move)
        # The engine ends a line at the first repeat, since either side could repeat again.
        if draw := _draw_on(board, repetitions=2 if plies == len(line) else 3):
            if material:
                sentence = f"{material.sentence.removesuffix('.')}, and allows a draw by {draw}."
                return replace(material, sentence=sentence, refutation_plies=plies)
            reply = choice.board_after.san(line[0])
            sentence = f"{_played(choice)} allows a draw by {draw}, starting with {reply}."
            return _Said(sentence, "allowing a draw", refutation_plies=plies)
    return None


def _draw_on(board: chess.Board, repetitions: int) -> str | None:
    draws = {
        "stalemate": board.is_stalemate(),
        "lack of mating material": board.is_insufficient_material(),
        "repetition": board.is_repetition(repetitions),
        "the fifty-move rule": board.is_fifty_moves(),
    }
    return next((name for name, holds in draws.items() if holds), None)


def _material(choice: Choice) -> _Said | None:
    """What the move loses, or else what it fails to win, if the better move does better."""
    board, side = choice.board, choice.side
    best, played = choice.before.line, (choice.move, *choice.after.line)
    could_win, could_lose = haul_of(board, best, side), haul_of(board, best, not side)
    wins, loses = haul_of(board, played, side), haul_of(board, played, not side)
    lost, missed = loses.value - could_lose.value, could_win.value - wins.value
    stake = max(lost, 0) + max(missed, 0)
    if not stake or (stake == 1 and choice.centipawn_loss > MOST_CENTIPAWNS_FOR_A_PAWN):
        return None
    if lost > 0 and (lost >= missed or lost > 1):
        haul = replace(loses, plies=loses.plies - 1)
        if _explains_loss(choice, haul, lost):
            return _lost(choice, haul)
    if victim_of(board, choice.move):  # It may have won something, and let a tactic win it back.
        after, line = choice.board_after, choice.after.line
        haul = haul_of(after, line, not side)
        takes_back = any(move.to_square == choice.move.to_square for move in line[: haul.plies])
        is_separate = haul.value >= stake and not takes_back
        is_point = is_separate or tactics_in(after, line[: haul.plies])
        if is_point and _explains_loss(choice, haul, stake):
            return _lost(choice, haul)
    line = best[: could_win.plies]
    if missed <= 0 or (not _takes_piece(board, line) and wins_the_same(board, line, played, side)):
        return None
    return _missed(choice, could_win) if _explains(choice, missed, board, line) else None


def _explains_loss(choice: Choice, haul: Haul, pawns: int) -> bool:
    after, line, best = choice.board_after, choice.after.line[: haul.plies], choice.before.line
    is_lost_anyway = wins_the_same(choice.board, (choice.move, *line), best, not choice.side)
    is_avoidable = _takes_piece(after, line) or not is_lost_anyway
    return is_avoidable and _explains(choice, pawns, after, line)


def _takes_piece(board: chess.Board, line: Sequence[chess.Move]) -> bool:
    """At once. That is a reason whatever becomes of the piece at the far end of another line."""
    return bool(line) and victim_of(board, line[0]) not in (None, chess.PAWN)


def _explains(choice: Choice, pawns: int, board: chess.Board, line: Sequence[chess.Move]) -> bool:
    """Whether the score fell by enough for the pawns that the line wins."""
    if DECISIVE_CENTIPAWNS in map(abs, choice.centipawns):  # It had little room to fall.
        return True
    # A tactic on the first move is what a player overlooked, though it may have a price.
    is_plain = any(tactic.ply == 0 for tactic in tactics_in(board, line))
    return choice.centipawn_loss >= LEAST_CENTIPAWNS_A_PAWN * pawns / (2 if is_plain else 1)


def _lost(choice: Choice, haul: Haul) -> _Said:
    board, line = choice.board_after, choice.after.line[: haul.plies]
    square = line[0].to_square
    hangs = f"{_played(choice)} leaves {man_at(board, square)} hanging to {board.san(line[0])}"
    if _is_free(board, choice.after.line, haul):
        if value_at(board, square) == VALUES[chess.PAWN]:
            return _Said(f"{hangs}.", "losing a pawn", (), 0, 1)
        return _Said(f"{hangs}.", HANGING, ("hangingPiece",), 0, len(line))
    story, tactic, motifs = _combination(board, line, haul)
    if not motifs and _takes_loose_piece(board, line[0], haul):
        # What the winner gives up after a quiet move is no price of this capture.
        has_price = haul.given and all(map(victim_of, boards_along(board, line)[::2], line[::2]))
        price = f", and gets only {_men(haul.given)} in return" if has_price else ""
        is_defended = board.is_attacked_by(choice.side, square)
        motifs = () if is_defended else ("hangingPiece",)
        return _Said(f"{hangs}{price}.", HANGING, motifs, 0, len(line))
    habit = f"allowing {tactic}" if tactic else f"losing {_gain(haul)}"
    if not tactic and haul.value > 1 and value_at(board, square) >= haul.value:
        habit = HANGING  # It had too few defenders.
    return _Said(f"{_played(choice)} allows {story}.", habit, motifs, refutation_plies=len(line))


def _missed(choice: Choice, haul: Haul) -> _Said:
    board, line = choice.board, choice.before.line[: haul.plies]
    played, best, square = _played(choice), board.san(line[0]), line[0].to_square
    if len(line) == 1 and square == choice.move.to_square:
        sentence = f"{played} takes on {chess.square_name(square)} the wrong way, and {best} wins"
        return _Said(f"{sentence} {_men(haul.taken)}.", "capturing the wrong way", (), 1)
    if len(line) == 1 and is_recapture(board, line[0]):
        return _Said(f"{played} fails to take back with {best}.", "not taking back", (), 1)
    if _is_free(board, choice.before.line, haul):
        sentence = f"{played} misses {best}, which takes {man_at(board, square)} for nothing."
        if value_at(board, square) == VALUES[chess.PAWN]:
            return _Said(sentence, "not winning a pawn", (), 1)
        return _Said(sentence, "missing a hanging piece", ("hangingPiece",), len(line))
    story, tactic, motifs = _combination(board, line, haul)
    habit = f"missing {tactic}" if tactic else f"not winning {_gain(haul)}"
    return _Said(f"{played} misses {story}.", habit, motifs, better_plies=len(line))


def _is_free(board: chess.Board, line: Sequence[chess.Move], haul: Haul) -> bool:
    """Whether the line's whole point is to take a man that nothing defends."""
    return takes_hanging_man(board, line) and haul.value == value_at(board, line[0].to_square)


def _takes_loose_piece(board: chess.Board, move: chess.Move, haul: Haul) -> bool:
    """One that has no defender or is dearer than its taker, and is the haul but for pawns."""
    pieces = [kind for kind in haul.taken if kind != chess.PAWN]
    is_haul = pieces == [victim_of(board, move)]
    return is_haul and is_threatened(board, move.from_square, move.to_square)


def _combination(
    board: chess.Board, line: Sequence[chess.Move], haul: Haul
) -> tuple[str, str | None, tuple[str, ...]]:
    """The line in words, the name of its first tactic, and all its themes."""
    tactics = tactics_in(board, line)
    themes = (*(tactic.theme for tactic in tactics), *["promotion"] * haul.promotes)
    if not tactics:
        quoted = line[: len(line) - haul.aftermath]
        return f"{_moves(board, quoted)}, {_spoils(haul)}", None, themes
    first = tactics[0]
    story = f"{_moves(board, line[: first.ply + 1])}, which {first.deed}, {_spoils(haul)}"
    return story, TACTIC_NAMES.get(first.theme, f"a {first.theme}"), themes


def _gain(haul: Haul) -> str:
    return "a pawn" if haul.taken == (chess.PAWN,) and not haul.promotes else "material"


def _spoils(haul: Haul) -> str:
    """Such as "winning the queen for a knight"."""
    if haul.taken == (chess.ROOK,) and haul.given in ((chess.KNIGHT,), (chess.BISHOP,)):
        gains = ["winning the exchange"]
    else:
        price = f" for {_men(haul.given)}" if haul.given else ""
        gains = [f"winning {_men(haul.taken)}{price}"] if haul.taken else []
    return " and ".join(gains + ["promoting a pawn"] * haul.promotes)


def _men(kinds: Sequence[chess.PieceType]) -> str:
    names = [
        f"{NUMBERS.get(count, count)} {chess.piece_name(kind)}s"
        if count > 1
        else f"{'the' if kind == chess.QUEEN else 'a'} {chess.piece_name(kind)}"
        for kind, count in Counter(kinds).items()
    ]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _spoilt_ending(choice: Choice) -> _Said | None:
    board, (was, now) = choice.board_after, choice.centipawns
    if phase_of(board) != "endgame":
        return None
    name, theme = ending_of(board)
    if was >= WINNING_CENTIPAWNS and abs(now) <= DRAWN_CENTIPAWNS:
        change = f"turns a winning position into a drawn {name}"
    elif was > -BETTER_CENTIPAWNS and now <= -WINNING_CENTIPAWNS:
        change = f"leaves a lost {name}, where {choice.board.san(choice.before.line[0])} holds"
    else:
        return None
    return _Said(f"{_played(choice)} {change}.", "spoiling an ending", (theme,))


def _what_is_known(choice: Choice) -> _Said:
    side = chess.COLOR_NAMES[choice.side].capitalize()
    was, now = map(_standing, choice.centipawns)
    if was == now:
        change = f"{side}'s chances fall from {choice.chances[0]:.0f}% to {choice.chances[1]:.0f}%"
    else:
        change = f"{side} goes from {was} to {now}"
    reply = (
        f" and the reply {choice.board_after.san(choice.after.line[0])}"
        if choice.after.line
        else ""
    )
    return _Said(f"After {_played(choice)}{reply}, {change}.", UNEXPLAINED)


def _standing(centipawns: int) -> str:
    steps = sum(abs(centipawns) >= least for least in (BETTER_CENTIPAWNS, WINNING_CENTIPAWNS))
    return STANDINGS[2 + (steps if centipawns > 0 else -steps)]


def _played(choice: Choice) -> str:
    return choice.board.san(choice.move)


def _moves(board: chess.Board, line: Sequence[chess.Move]) -> str:
    board = board.copy(stack=False)
    return " ".join(map(board.san_and_push, line))
