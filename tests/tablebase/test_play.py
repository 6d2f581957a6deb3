"""The tables at work in the real process. `search` checks each line, and each mate it claims."""

import itertools

import chess
import chess.gaviota
import pytest

from bench.processes.host import Host
from bench.tablebases import known_mates, random_boards
from coachwhip import Engine, Limits
from tests.reference import reference_path
from tests.support import result_between
from tests.tablebase.support import played
from tests.uci.helpers import search

QUEEN_AGAINST_ROOK = "8/8/2k5/2r5/8/8/8/2KQ4 w - - 0 1"  # The longest: mate in 35.
CASTLING_IS_QUICKEST = "6k1/8/8/8/8/8/8/4K2R w K - 0 1"
PAWN_MATES_IN_28 = "8/8/8/1k6/8/8/K5P1/8 w - - 0 1"


@pytest.fixture(scope="module")
def process():
    with Host() as host:
        yield host


@pytest.fixture
def host(process):
    settings = {"TablebasePath": "<empty>", "SyzygyPath": "<empty>", "MultiPV": 1}
    process.ask(*itertools.starmap(setting, settings.items()), "ucinewgame")
    return process


def setting(name, value):
    return f"setoption name {name} value {value}"


def test_depth_one_gives_the_exact_mate_with_no_option_set(host):
    for board, moves in itertools.islice(
        known_mates(reference_path("mates/KRvK1000.epd")), 0, None, 20
    ):
        best = search(host, board, "depth 1").best
        assert best.mate == moves and best.number("tbhits") > 0


def test_both_sides_keep_to_the_schedule(host):
    board = chess.Board(PAWN_MATES_IN_28)
    for plies in range(55, 0, -1):
        answer = search(host, board, "depth 1")
        assert answer.best.mate == ((plies + 1) // 2 if plies % 2 else -plies // 2)
        board.push_uci(answer.move)
    assert board.is_checkmate()


@pytest.mark.parametrize(
    ("fen", "moves"), [(QUEEN_AGAINST_ROOK, 35), ("8/8/8/4k3/8/8/8/KBN5 w - - 0 1", 30)]
)
def test_the_hard_endings_of_four_pieces_need_no_option(host, fen, moves):
    with chess.gaviota.open_tablebase(reference_path("gaviota")) as oracle:
        assert oracle.probe_dtm(chess.Board(fen)) == 2 * moves - 1
    assert search(host, chess.Board(fen), "depth 1").best.mate == moves


@pytest.mark.parametrize(
    "fen",
    [
        "K7/2Q5/8/8/8/8/5kp1/8 w - - 0 1",
        "6K1/8/8/P7/4p3/5k2/8/8 w - - 0 1",
        "8/8/8/8/2nk4/6Q1/8/5K2 w - - 0 1",
    ],
)
def test_a_queen_wins_the_long_endings_against_a_pawn_or_a_knight(fen):
    with Engine() as winner, Engine(syzygy_path=reference_path("syzygy")) as defender:
        assert result_between(winner, defender, fen, Limits(nodes=30_000)) == "1-0"


def test_a_path_adds_tables_and_clearing_it_takes_them_away(host, generated_folder):
    board = chess.Board("8/8/2k5/3r4/8/8/1n6/2K3Q1 w - - 0 1")  # Once the knight is taken.
    assert "found 4 Coachwhip tables" in host.ask(setting("TablebasePath", generated_folder))[-1]
    assert search(host, board, "depth 1").best.mate > 15
    host.ask(setting("TablebasePath", "<empty>"), "ucinewgame")
    assert search(host, board, "depth 1").best.mate is None


@pytest.mark.parametrize(
    ("option", "name"), [("TablebasePath", "KRK.cwtb"), ("SyzygyPath", "KRvK.rtbw")]
)
def test_play_goes_on_after_a_bad_file(host, tmp_path, option, name):
    (tmp_path / name).write_bytes(b"junk")
    assert str(tmp_path / name) in host.ask(setting(option, tmp_path))[0]
    assert search(host, chess.Board("k7/8/2K5/8/8/8/8/7R w - - 0 1"), "depth 1").best.mate == 2


def test_the_tree_is_probed_and_the_line_goes_on_to_the_mate(host):
    best = search(host, chess.Board("8/8/8/3k4/8/8/8/R1n1K3 w - - 0 1"), "depth 4").best
    assert best.moves[0] == "a1c1" and best.mate > 8 and best.number("tbhits") > 0


def test_a_drawn_position_scores_zero_and_keeps_its_pawn(host):
    board = chess.Board("k7/8/8/P7/8/2K5/8/8 w - - 0 1")
    for _ in range(8):
        answer = search(host, board, "depth 12")
        assert " score cp 0 " in answer.best.text
        board.push_uci(answer.move)
        assert board.pawns


@pytest.mark.parametrize("name", ["KRK", "KPK"])
def test_no_mate_is_claimed_that_the_count_would_spoil(host, name):
    """Each position is first searched with a clear count, which leaves its mates in the hash."""
    claims = set()
    for number, board in enumerate(itertools.islice(random_boards(name), 30)):
        search(host, board, "depth 5")
        board.halfmove_clock = 70 + number
        claims.add(search(host, board, "depth 5").best.mate is None)
    assert claims == {True, False}


def test_a_rook_is_kept_though_the_mate_comes_too_late(host):
    board = chess.Board("8/8/8/4k3/3R4/8/8/4K3 w - - 92 1")
    answer = search(host, board, "depth 12")
    board.push_uci(answer.move)
    assert " score cp 0 " in answer.best.text and not any(board.generate_legal_captures())


def test_no_mate_is_claimed_that_a_repetition_would_spoil(host):
    board = played("1k6/8/1K6/8/8/8/8/7R w - - 0 1", "Kc6 Ka8 Kb6 Kb8 Kc6 Ka8")
    assert search(host, board).move == "c6c7"
    assert search(host, board, "depth 3 searchmoves c6b6").best.mate is None


def test_castling_is_searched_though_the_tables_leave_it_out(host):
    with_right = chess.Board(CASTLING_IS_QUICKEST)
    answer = search(host, with_right, "depth 5")
    with_right.castling_rights = 0
    assert answer.best.mate < search(host, with_right, "depth 5").best.mate


def test_several_lines_mix_wins_and_draws_in_order(host):
    host.ask(setting("MultiPV", 3))
    answer = search(host, chess.Board(PAWN_MATES_IN_28), "depth 4")
    first, *others = answer.variations[-3:]
    assert first.mate == 28 and all(" score cp 0 " in line.text for line in others)
    assert len({line.moves[0] for line in [first, *others]}) == 3


def test_syzygy_is_probed_at_the_root_and_in_the_tree(host):
    host.ask(setting("SyzygyPath", reference_path("syzygy")))
    root = search(host, chess.Board("8/2K5/4P3/3N4/8/8/4k3/8 b - - 0 1"), "depth 2").best
    assert root.number("cp") < -10_000 and root.number("tbhits") > 0
    tree = search(host, chess.Board("8/2K5/4B3/3N4/8/4r3/7k/8 w - - 0 1"), "depth 3").best
    assert tree.moves[0] == "d5e3" and tree.number("cp") > 10_000


def test_setting_the_same_syzygy_path_again_finds_new_files(host, tmp_path):
    assert "found 0" in host.ask(setting("SyzygyPath", tmp_path))[-1]
    for suffix in ("rtbw", "rtbz"):
        (tmp_path / f"KRvK.{suffix}").write_bytes(
            reference_path(f"syzygy/KRvK.{suffix}").read_bytes()
        )
    assert "found 1" in host.ask(setting("SyzygyPath", tmp_path))[-1]


@pytest.mark.parametrize(("limit", "is_rationed"), [(4, True), (5, False)])
def test_the_probe_depth_rations_only_the_largest_tables_allowed(limit, is_rationed):
    board = chess.Board("8/8/2k5/2r5/2R5/8/4P3/2K5 w - - 0 1")  # Any capture leaves four pieces.

    def hits(depth):
        reports = []
        settings = {"syzygy_probe_limit": limit, "syzygy_probe_depth": depth}
        with Engine(syzygy_path=reference_path("syzygy"), **settings) as engine:
            engine.search(board, Limits(depth=1, root_moves=(quiet,)), reports.append)
        return reports[-1].tablebase_hits

    quiet = chess.Move.from_uci("e2e3")  # Black takes the rook, and nothing can take back.
    assert hits(1) > 0
    assert (hits(50) == 0) == is_rationed


def test_the_probe_depth_leaves_our_own_tables_alone():
    board, reports = chess.Board("8/8/2k5/2r5/8/8/4P3/2K5 w - - 0 1"), []
    settings = {"syzygy_probe_limit": 3, "syzygy_probe_depth": 50}
    with Engine(syzygy_path=reference_path("syzygy"), **settings) as engine:
        engine.search(board, Limits(depth=8), reports.append)
    assert reports[-1].tablebase_hits > 0
