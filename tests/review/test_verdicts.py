from dataclasses import replace

import chess
import pytest

from coachwhip.driver.reports import Line, Score
from coachwhip.pgn.games import Ply
from coachwhip.review.accuracy import SCORE_SCALE, human_chances, move_accuracy, scaled
from coachwhip.review.findings import finding_from
from coachwhip.review.judgements import Judgement
from coachwhip.review.verdicts import Slip
from tests.review.support import choice, finding

AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
BACK_RANK = "6k1/5ppp/8/8/8/8/r4PPP/3R2K1 w - - 0 1"


@pytest.mark.parametrize(
    ("centipawns", "chances"), [(0, 50), (100, 59.1), (-300, 24.9), (5000, 97.5)]
)
def test_chances_follow_the_published_curve(centipawns, chances):
    assert human_chances(centipawns) == pytest.approx(chances, abs=0.05)


@pytest.mark.parametrize(("lost", "accuracy"), [(0, 100), (10, 64.6), (40, 15.9), (100, 0)])
def test_a_moves_accuracy_follows_the_published_formula(lost, accuracy):
    assert move_accuracy(lost) == pytest.approx(accuracy, abs=0.05)


def ours(score):
    """The score that stands for one of Lichess's, however the network's are scaled."""
    slope, bend = SCORE_SCALE
    return score if isinstance(score, str) else round(score / (slope - bend * abs(score) / 1000))


@pytest.mark.parametrize("centipawns", [0, 100, -300, 1200])
def test_every_lead_up_to_a_decisive_one_is_within_our_scale(centipawns):
    assert scaled(ours(centipawns)) == pytest.approx(centipawns, abs=2)


def negated(score):
    return f"#{-int(score[1:])}" if isinstance(score, str) else -score


@pytest.mark.parametrize(
    ("before", "after", "slip"),
    [
        (0, -20, None),
        (0, 300, None),
        (-140, -800, Slip.BLUNDER),
        (1200, 960, None),
        (1000, 640, Slip.INACCURACY),
        ("#1", 1200, Slip.INACCURACY),
        ("#1", "#3", Slip.INACCURACY),
        ("#2", "#4", None),
        ("#3", 760, Slip.MISTAKE),
        ("#3", 300, Slip.BLUNDER),
        ("#3", "#-3", Slip.BLUNDER),
        ("#14", 1200, None),
        (-1200, "#-1", Slip.INACCURACY),
        ("#-6", "#-1", Slip.INACCURACY),
        ("#-6", "#-3", None),
        (-760, "#-4", Slip.MISTAKE),
        (-200, "#-9", Slip.BLUNDER),
    ],
)
def test_a_move_is_graded_alike_for_both_sides(before, after, slip):
    before, after = ours(before), ours(after)
    assert choice(chess.STARTING_FEN, "e4", "a3", (before, after)).slip is slip
    assert choice(AFTER_E4, "e5", "a6", (negated(before), negated(after))).slip is slip


def test_each_verdict_starts_at_its_published_loss():
    choices = [choice(chess.STARTING_FEN, "e4", "a3", (0, -fall)) for fall in range(300)]
    for slip, least in zip(Slip, (5, 10, 15), strict=True):
        assert least <= min(each.loss for each in choices if each.slip is slip) < least + 0.3


def test_the_engines_own_move_and_a_checkmate_are_never_slips():
    assert choice(chess.STARTING_FEN, "e4", "e4", (0, -900)).slip is None
    assert choice(BACK_RANK, "h3", "Rd8#", ("#1", "#0")).slip is None


def judged(fen, better, played, scores, others):
    each = choice(fen, better, played, scores)
    others = tuple(finding(each.board, score, move) for move, score in others.items())
    each = replace(each, before=replace(each.before, others=others))
    return Judgement(Ply(each.move, 1, each.side, played), each, is_theory=False)


@pytest.mark.parametrize(
    ("fen", "move", "runner_up", "is_only"),
    [
        ("6k1/5ppp/8/8/8/8/r4PPP/6K1 w - - 0 1", "h3", {"f3": -400}, True),
        ("6k1/5ppp/8/8/8/8/r4PPP/6K1 w - - 0 1", "h3", {"g3": -10}, False),
        ("6k1/5ppp/8/8/8/8/r4PPP/R5K1 w - - 0 1", "Rxa2", {"h3": -400}, False),
        ("6k1/5ppp/8/8/8/8/r4PPP/3R2K1 w - - 0 1", "Rd8#", {"h3": -400}, False),
    ],
)
def test_an_only_move_has_no_rival_and_is_not_obvious(fen, move, runner_up, is_only):
    assert judged(fen, move, move, (0, 0), runner_up).is_only_move == is_only


@pytest.mark.parametrize(("rival", "has_one"), [(-400, True), (-10, False)])
def test_a_puzzle_needs_every_other_move_to_be_a_mistake(rival, has_one):
    others = {"d4": rival, "a3": -500}
    assert judged(chess.STARTING_FEN, "e4", "a3", (0, -500), others).has_one_answer == has_one


def test_findings_are_from_whites_side():
    assert finding_from(Line((), Score(80), 1, 1, (0, 0, 0)), chess.BLACK).score == Score(-80)
