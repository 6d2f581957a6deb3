"""The causes that turn on fine judgement. What the engine would answer is made up."""

import pytest

from coachwhip.review.causes import activity, choices, initiative, king_safety, pawns, plans, trades
from coachwhip.review.causes.inquiry import Inquiry
from coachwhip.review.causes.purposes import unproved
from tests.review.support import choice

ITALIAN = "r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/2NP1N2/PPP2PPP/R1BQK2R w KQkq"
CASTLED = "r1bq1rk1/ppp2ppp/2np1n2/2b1p3/2B1P3/2NP1N2/PPP2PPP/R1BQ1RK1 w"

# The proof, the engine's answer that it rests on, the position, the better line, the played one.
CASES = {
    "Ke2 gives up the right to castle.": (
        king_safety.lost_castling, "is_own_fault", ITALIAN, "O-O d6", "Ke2 d6"),
    "f3 opens up the king to an attack, which starts with Qh4+.": (
        king_safety.opened_cover, "is_worse_than_passing",
        "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq", "Nf3 Nc6", "f3 Qh4+ Ke2 Bc5"),
    "Qd2 allows Bxf3 gxf3, which leaves White with doubled f-pawns.": (
        pawns.weakened_pawns, "is_cured_by_undoing",
        "r2q1rk1/ppp2ppp/2np1n2/2b1p3/2B1P1b1/2NP1N2/PPP2PPP/R1BQ1RK1 w", "h3 Bh5",
        "Qd2 Bxf3 gxf3 Nd4"),
    "Kf3 lets the a-pawn through, starting with a3.": (
        pawns.allowed_passed_pawn, "is_harmless_on", "6k1/8/8/8/p7/4K3/7P/8 w", "Kd3 Kg7 Kc3 Kg6",
        "Kf3 a3 Ke3 a2 Kd3 a1=Q"),
    "Rd1 allows Rxd1+ Kxd1, a trade of rooks, into a lost pawn ending.": (
        trades.bad_trade, "has_few_punishments", "3r2k1/pp3ppp/8/8/8/8/P4PPP/R3K3 w", "Rc1 Kf8",
        "Rd1 Rxd1+ Kxd1 Kf8"),
    "Ng5 loses time, as h6 attacks the knight, and it has to move again.": (
        activity.lost_time, "has_few_punishments", CASTLED, "h3 a6", "Ng5 h6 Nh3 a6"),
    "Nb1 takes the knight on c3 back to a passive square.": (
        activity.passive_retreat, "is_worse_than_passing",
        "6k1/5ppp/8/8/8/2N5/5PPP/6K1 w", "Kf1 Kf8", "Nb1 Kf8"),
    "Kd4 misses Ke5, which takes the opposition.": (
        activity.lost_opposition, "is_missed_chance", "8/4k3/8/8/4K3/8/4P3/8 w", "Ke5 Kd7",
        "Kd4 Kf6"),
    "a3 misses the pawn break d4, which strikes at the pawn on e5.": (
        pawns.missed_break, "is_missed_chance", CASTLED, "d4 exd4", "a3 a6"),
    "h5 allows axb2+, which opens up the king.": (
        plans.broken_cover, "has_few_punishments", "3q2k1/5ppp/8/8/7P/p7/PPP5/2K1Q3 w", "b3 h6",
        "h5 axb2+ Kxb2 h6"),
    "g4 allows the pawn break h5, which strikes at the pawn on g4.": (
        plans.invited_break, "is_worse_than_passing", "2k4r/8/7p/6p1/8/6PP/8/5RK1 w", "Kg2 Kd7",
        "g4 h5"),
    "a3 allows Ng4, which h3 would have prevented.": (
        initiative.allowed_plan, "has_few_punishments",
        "6k1/5ppp/5n2/8/8/8/P4PPP/2B3K1 w", "h3 Kf8", "a3 Ng4"),
}  # fmt: skip


def inquiry(fen, better, played, **answers):
    usual = dict.fromkeys(["is_own_fault", "reply_was_threatened", "is_worse_than_passing"], False)
    made_up = type("MadeUp", (Inquiry,), usual | answers)
    return made_up(choice(fen, better, played, (0, -500)), searcher=None)


@pytest.mark.parametrize(("sentence", "case"), CASES.items())
def test_a_cause_is_given_only_if_the_engine_bears_it_out(sentence, case):
    proof, question, *lines = case

    def reason_if(holds):
        is_method = callable(getattr(Inquiry, question))
        return proof(inquiry(*lines, **{question: (lambda *_: holds) if is_method else holds}))

    assert reason_if(True).sentence == sentence
    assert reason_if(False) is None


def test_two_captures_of_one_piece_differ_only_in_the_piece_that_takes():
    fen = "r1bqkb1r/pppp1ppp/5n2/4p3/4P3/2n2N2/PPPP1PPP/R1BQKB1R w KQkq"
    reason = choices.wrong_capture(inquiry(fen, "dxc3 d6", "bxc3 d6"))
    assert reason.sentence == "bxc3 takes with the wrong piece, where dxc3 was right."
    assert choices.wrong_capture(inquiry(fen, "dxc3 d6", "a3 d6")) is None


def test_where_nothing_is_proved_there_is_no_cause_and_the_better_move_is_described():
    reason = unproved(inquiry(ITALIAN, "O-O d6", "a3 d6"))
    assert reason.cause is None
    assert reason.sentence.endswith("while O-O takes the king to safety.")


def test_the_same_move_after_a_trade_is_a_fault_of_order():
    fen = "r1bq1rk1/p3ppbp/2pp1npB/8/4P3/2P2P2/PP1Q2PP/RN2KB1R b KQ"
    reason = plans.wrong_order(inquiry(fen, "Bxh6 Qxh6 Rb8", "Rb8 Bxg7 Kxg7"))
    assert reason.sentence == "Rb8 comes too soon, as Bxh6 Qxh6 should come first."
    assert plans.wrong_order(inquiry(fen, "Bxh6 Qxh6 Rb8", "Rb8 b3 Bxh6")) is None


def test_a_distant_mate_by_a_new_queen_is_put_down_to_the_pawn():
    lines = ("6k1/8/8/8/p7/4K3/8/8 w", "Kd3 Kg7", "Kf3 a3 Ke3 a2 Kd3 a1=Q")
    reason = pawns.mating_promotion(Inquiry(choice(*lines, (0, "#-12")), searcher=None))
    assert reason.sentence == "Kf3 lets the a-pawn through in the end, starting with a3."
    assert pawns.mating_promotion(inquiry(*lines)) is None
