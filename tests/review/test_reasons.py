"""The engine is asked here, in positions that any network judges alike."""

import csv
import random
import re

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coachwhip import Engine, Limits
from coachwhip.pgn.games import read_game
from coachwhip.pool import Analyst
from coachwhip.review.coach import Coach
from coachwhip.review.examination import Examiner
from coachwhip.review.findings import lengthened
from coachwhip.review.judgements import positions_of
from coachwhip.review.material import haul_of, held_gain
from coachwhip.review.motifs import tactics_in
from coachwhip.review.searches import DEFAULT_LIMITS
from tests.reference import reference_path
from tests.review.support import finding, random_line

PAWNS = {"p": 1, "n": 3, "b": 3, "r": 5, "q": 9, "k": 0}
MOVE = r"(?:[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8](?:=[QRBN])?|O-O(?:-O)?)[+#]?"
FORK = "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 w"
FREE_BISHOP = "1. e4 e5 2. Nf3 Nc6 3. Nc3 Bc5 4. Bb5 a6 5. Bxc6 dxc6 6. O-O Bd6 7. d4 exd4 8. Qxd4"
FREE_BISHOP += " Bxh2+ 9. Kxh2 Qd6+ 10. Kg1 Nf6 11. e5 Qxd4 12. Nxd4 Ng4 13. Re1 O-O 14. e6 fxe6"
FREE_BISHOP += " 15. Bf4 c5 16. Nxe6"
LONG_MATE = "k2rq2r/2p1n1pp/2p2p2/p1N5/1b1BP3/1Q5P/P4PP1/3R1RK1 w"

# The position, how the sentence starts, the cause, and a motif.
CASES = [
    ("3qk3/pp6/8/8/8/5N2/PP6/3QK3 b", "Qg5 leaves the queen hanging to Nxg5",
     "hanging_piece", "hangingPiece"),
    ("4k3/pp3ppp/8/3n4/8/8/PP3PPP/3RK3 b", "h6 ignores the threat, and leaves the knight on d5",
     "ignored_threat", "hangingPiece"),
    ("3rk3/pp3ppp/8/3n4/8/8/PP3PPP/3R1BK1 b",
     "Rc8 takes the rook away from the defence of the knight on d5", "defender_moved", None),
    ("1r2k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 b",
     "Ra8 allows Nc7+, which forks the king and the rook on a8", "allowed_tactic", "fork"),
    (FORK, "h3 misses Nc7+, which forks the king and the rook on a8", "missed_tactic", "fork"),
    ("6k1/8/8/8/R7/4K3/8/7r w", "Ke4 allows Rh4+, which skewers the king and the rook on a4",
     "allowed_tactic", "skewer"),
    ("1q4k1/5ppp/8/8/8/3B4/5PPP/3R2K1 b", "Qd6 allows Bxh7+, which uncovers an attack on the queen",
     "allowed_tactic", "discoveredAttack"),
    ("r5k1/5ppp/8/8/8/8/5PPP/3R2K1 b", "Ra2 allows a back-rank mate in 1 with Rd8#.",
     "allowed_mate", "backRankMate"),
    ("6rk/6pp/8/6N1/8/8/7P/7K w", "h3 misses a smothered mate in 1 with Nf7#.",
     "missed_mate", "smotheredMate"),
    ("7k/8/8/8/8/8/5Q2/K7 w", "Qf7 draws the game by stalemate.", "allowed_draw", None),
    ("r1b2rk1/1pp3pp/p1p1p3/8/3N1Bn1/2N5/PPP2PP1/R3R1K1 b",
     "c5 misses Rxf4, which takes the bishop on f4.", "missed_capture", "hangingPiece"),
    ("r4r1k/p3Np1p/6p1/4b3/R7/1Q1B1q2/1PP2P2/5RK1 w", "Nxg6+ gives up a knight for a pawn",
     "unsound_sacrifice", None),
    ("r2q1rk1/p2bppbp/2P3p1/3pN3/3P1n2/1QNB3P/1PP2PP1/R4RK1 b",
     "Nxh3+ gives up a knight for a pawn", "unsound_sacrifice", None),
    ("r1b2r2/ppp2p1k/8/4p1Q1/8/3P4/PqP2PPP/5RK1 w", "h3 misses a draw by perpetual check",
     "missed_perpetual", None),
    ("r7/1p6/4knQ1/6p1/P1Np2P1/1Pq2P2/1KP5/R7 w", "Ka2 allows a perpetual check",
     "allowed_perpetual", None),
    ("3rq2r/1kp1n1pp/2p2p2/p1N5/1b1BP3/1Q5P/P4PP1/3R1RK1 b", "Ka8 allows a forced mate",
     "allowed_mate", "mate"),
    (LONG_MATE, "a3 misses a forced mate", "missed_mate", "mate"),
    ("7k/pQ4p1/2p4p/4r3/3r1p1n/6N1/PP2R1PP/6K1 b", "fxg3 does not meet the threat of Qb8+",
     "ignored_threat", "fork"),
    ("r4rk1/1p3pp1/p2p1q1p/2PP4/4Pn2/P1NB4/3Q1PbP/R3R1K1 b",
     "Bh3 misses Qg5, which threatens mate, winning material.", "missed_material", None),
]  # fmt: skip


@pytest.fixture(scope="module")
def analyst():
    with Engine() as engine:
        yield Analyst(engine)


def reason_for(analyst, board, move):
    coach = Coach(analyst)
    return coach.reason(coach.choice(board, board.parse_san(move)))


@pytest.mark.parametrize(("fen", "start", "cause", "motif"), CASES)
def test_a_slip_is_explained(analyst, fen, start, cause, motif):
    reason = reason_for(analyst, chess.Board(fen), start.split()[0])
    assert (reason.sentence[: len(start)], reason.cause) == (start, cause)
    assert not motif or motif in reason.motifs


@pytest.mark.parametrize(
    ("fen", "move"),
    [
        # The better move gives up the exchange too.
        ("r2q1rk1/p3ppbp/2P3p1/3pN3/3P4/1QNB3b/1PP2P2/R4RK1 w", "Ne2"),
        # Nothing forces White to give up the pawn on e4.
        ("r1bqkbnr/1pp2ppp/p1np4/4p3/4P3/2N2N1P/PPPP1PP1/R1BQKB1R w KQkq", "Nd5"),
        # The pawn that Black wins is not why the queens should stay on.
        ("r3r1k1/p4ppp/N1p5/3p4/1B6/1B1K1Q2/P1P3PP/4q3 b", "Qe4+"),
        # The queen that is lost is the price of the one that was taken.
        ("r3k2r/p4ppp/2p1b3/2nq4/Q7/B1N5/PP3PPP/R3R1K1 w kq", "Nxd5"),
        # The knight that takes back forks the queen and a rook.
        ("2b2rk1/5pb1/p3qn1p/1rp1B1p1/3pP3/1P1P1N1P/P2QNPP1/2R2RK1 w", "Bxd4"),
    ],
)
def test_material_is_not_blamed_if_it_goes_anyway_or_can_be_saved(analyst, fen, move):
    reason = reason_for(analyst, chess.Board(fen), move)
    assert not re.search(r", winning|hanging|gives up", reason.sentence)


def test_a_rook_that_goes_for_another_is_not_hanging_even_when_all_is_lost(analyst):
    reason = reason_for(analyst, chess.Board("2k5/R1R5/8/1pr5/7P/8/6P1/6K1 b"), "Kb8")
    assert not re.search("hanging|winning a rook", reason.sentence)


def test_a_slip_gets_the_same_reason_in_a_game_and_alone(analyst):
    game = read_game(FREE_BISHOP)
    (findings,) = Examiner([analyst], DEFAULT_LIMITS).examine([game])
    moments = zip(positions_of(game), game.plies, findings, strict=False)
    slips = [(board, ply, each.reason) for board, ply, each in moments if each.reason]
    assert "c5 misses Rxf4, which takes the bishop on f4." in [each.sentence for *_, each in slips]
    for board, ply, reason in slips:
        assert reason_for(analyst, chess.Board(board.fen()), ply.san) == reason


def test_a_threat_is_what_would_follow_a_pass(analyst):
    threat = Coach(analyst).threat(chess.Board(FORK.replace(" w", " b")))
    assert threat.sentence.startswith("White threatens Nc7+, which forks the king and the rook")
    assert Coach(analyst).threat(chess.Board()) is None


def test_a_free_piece_is_more_findable_than_a_long_mate_and_more_so_for_the_stronger(analyst):
    def odds(fen, move, rating):
        coach, board = Coach(analyst), chess.Board(fen)
        return coach.odds(coach.choice(board, board.parse_san(move)), rating)

    free_queen = "rnb1kbnr/pppp1ppp/8/4p1q1/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq"
    weak, strong = (odds(free_queen, "a3", rating) for rating in (600, 2000))
    assert strong.findable > max(weak.findable, 0.8) > odds(LONG_MATE, "a3", 2000).findable
    assert sum(strong.shares.values()) == pytest.approx(1)
    assert strong.played <= 1 - strong.findable + 0.001


def material(board, side):
    pieces = board.piece_map().values()
    return sum(
        PAWNS[piece.symbol().lower()] * (1 if piece.color == side else -1) for piece in pieces
    )


@settings(max_examples=120)
@given(st.integers(0, 10**6))
def test_any_move_gets_one_sentence_with_legal_lines_and_five_plies_at_most(analyst, seed):
    chooser, board = random.Random(seed), chess.Board.from_chess960_pos(seed % 960)
    for move in random_line(board, chooser, chooser.randrange(90)):
        board.push(move)
    if not (line := random_line(board, chooser, 12)):
        return
    coach = Coach(analyst, Limits(nodes=300))
    reason = coach.reason(coach.choice(board, line[0]))
    assert re.fullmatch(r"[^.:{}]{10,400}\.", reason.sentence)
    assert not re.search(rf"({MOVE} ){{5}}{MOVE}", reason.sentence)
    for moves in (reason.line, reason.better, (line[0], *reason.refutation)):
        assert board.variation_san(moves)

    haul, end = haul_of(board, line, board.turn), board.copy()
    for move in line[: haul.plies]:
        end.push(move)
    assert material(end, board.turn) - material(board, board.turn) == haul.value


@pytest.mark.parametrize("theme", ["fork", "skewer", "discoveredAttack"])
def test_the_tactics_in_lichesss_own_solutions_are_named_as_it_names_them(theme):
    with reference_path("tactics/lichess-puzzles.csv").open(encoding="utf-8") as stream:
        puzzles = [each for each in csv.DictReader(stream) if "mate" not in each["Themes"].split()]
    named = []
    for puzzle in puzzles[::2]:
        board = chess.Board(puzzle["FEN"])
        mistake, *solution = map(chess.Move.from_uci, puzzle["Moves"].split())
        board.push(mistake)
        if any(each.theme == theme for each in tactics_in(board, solution)):
            named.append(theme in puzzle["Themes"].split())
    assert len(named) >= 10
    assert sum(named) >= 0.8 * len(named)


@pytest.mark.parametrize(("piece", "themes"), [("B", ["fork"]), ("R", [])])
def test_a_piece_that_can_trade_itself_for_the_attacker_is_not_forked(piece, themes):
    board = chess.Board(f"5k2/8/8/8/8/8/pr3P1P/{piece}5K1 b")
    line = finding(board, 0, "Rb1+ Kg2 Rxa1").line
    assert [each.theme for each in tactics_in(board, line)] == themes


@pytest.mark.parametrize(
    ("line", "pawns"),
    [("dxc4 e3 Nf6 Nf3 e6 Nc3 a6", 1), ("dxc4 e3 Nf6 Nf3 e6 Bxc4 a6", 0)],
)
def test_a_pawn_that_is_only_lent_is_not_held(line, pawns):
    board = chess.Board("rnbqkbnr/ppp1pppp/8/3p4/2PP4/8/PP2PPPP/RNBQKBNR b KQkq")
    assert held_gain(board, finding(board, 0, line).line, chess.BLACK, range(1, 4), 8) == pawns


@pytest.mark.parametrize(("score", "expected"), [(400, "Nc7+ Kd7 Nxa8"), (0, "Nc7+")])
def test_a_line_that_was_cut_short_is_continued_unless_it_is_a_draw(score, expected):
    board = chess.Board("r3k3/p7/8/3N4/8/8/P7/4K3 w")
    short = finding(board, score, "Nc7+")
    whole = lengthened(short, board, lambda end: finding(end, 1, "Kd7 Nxa8"))
    assert whole == finding(board, score, expected)
