import itertools
import os
import random
import shutil

import chess
import chess.syzygy
import pytest

from bench.tablebases import random_boards, syzygy_faults
from coachwhip.board.conversion import position_from
from coachwhip.tablebase.endings import pieces_named
from coachwhip.tablebase.outcomes import DRAWN, LOSING, MATING, UNKNOWN, WINNING
from coachwhip.tablebase.syzygy.header import read_header
from coachwhip.tablebase.syzygy.table_files import MAGICS, SyzygyFiles
from coachwhip.tablebase.syzygy.wdl_probe import NO_RESULT, result_of
from tests.reference import reference_path
from tests.tablebase.support import (
    PROBING,
    endgames_with,
    probed,
    syzygy_index,
    verdict_of,
)

BISHOP_AND_KNIGHT = "8/2K5/4B3/3N4/8/8/4k3/8 b - - {} 1"  # Mated in 54 plies.


@pytest.fixture(autouse=True)
def without_our_tables_of_four_pieces(monkeypatch):
    monkeypatch.setattr("coachwhip.tablebase.endgames.ON_DEMAND", ())


@pytest.fixture(scope="module")
def folder():
    return reference_path("syzygy")


@pytest.fixture(scope="module")
def oracle(folder):
    with chess.syzygy.open_tablebase(str(folder)) as tablebase:
        yield tablebase


@pytest.fixture(scope="module")
def endgames(folder):
    return endgames_with(syzygy_path=folder)


def test_results_equal_python_chess(folder, oracle):
    files = SyzygyFiles(str(folder), PROBING, lambda _: None)
    assert len(files.wdl) == len(files.dtz) == 35
    for name in files.wdl:
        assert not syzygy_faults(PROBING, files, oracle, name, 600 if name == "KPvKP" else 60)


def blank_table(name, chooser):
    """A file in which every position has one value, with its groups in a random order."""
    white, black = name.split("v")
    codes = [" PNBRQK".index(letter) for letter in white]
    codes += [" PNBRQK".index(letter) + 8 for letter in black]
    pawns = sorted({code for code in codes if code & 7 == 1}, key=lambda c: (codes.count(c), c))
    sides, files = 1 if white == black else 2, 4 if pawns else 1

    def nibbles():
        others = chooser.sample(sorted(set(codes) - set(pawns)), len(set(codes)) - len(pawns))
        single = [code for code in others if codes.count(code) == 1][: 0 if pawns else 3]
        rest = [code for code in others if code not in single]
        places = chooser.sample(range(max(len(pawns), 1) + len(rest)), max(len(pawns), 1))
        return places + [code for code in pawns + single + rest for _ in range(codes.count(code))]

    header = MAGICS[".rtbw"] + bytes([(sides == 2) + 2 * bool(pawns)])
    for _ in range(files):
        header += bytes(low | high << 4 for low, high in zip(nibbles(), nibbles(), strict=True))
    header += bytes(len(header) % 2) + b"\x80\x02" * (sides * files)
    return header + bytes(-len(header) % 64 + 16)


@pytest.mark.parametrize(
    "name",
    [
        *["KRPvKR", "KPPvKP", "KNNNvK", "KBBvKN", "KRRvKRR", "KPPvKPP", "KQRvKBN", "KPPPPvK"],
        *["KPPPvKPP", "KQRBvKNP", "KRRRvKNN", "KQRBNvKQ", "KPPPPPvK", "KRPPvKRP", "KNNvKPPP"],
    ],
)
def test_up_to_seven_pieces_are_numbered_as_python_chess_numbers_them(name, tmp_path):
    """Real files of this size are too large to keep, so the index is caught before it is used."""
    name = chess.syzygy.normalize_tablename(name)
    (tmp_path / f"{name}.rtbw").write_bytes(blank_table(name, random.Random(name)))
    files = SyzygyFiles(str(tmp_path), PROBING, lambda _: None)
    assert name in files.wdl
    with chess.syzygy.open_tablebase(str(tmp_path)) as theirs:
        table = (getattr(theirs, "wdl", None) or theirs._wdl)[name]
        table.decompress_pairs = lambda _pairs, index: index + 2
        for number, board in enumerate(itertools.islice(random_boards(name), 200)):
            seen = board.mirror() if number % 2 else board
            ours = PROBING[syzygy_index](files.tables, position_from(seen, PROBING))
            assert ours == table.probe_wdl_table(seen), seen.fen()


def test_the_search_gets_results_only_when_the_count_is_zero(endgames):
    assert probed(endgames.tables, chess.Board(BISHOP_AND_KNIGHT.format(0))) == (LOSING, 0)
    assert probed(endgames.tables, chess.Board(BISHOP_AND_KNIGHT.format(1))) == (UNKNOWN, 0)


def test_our_own_mates_come_first(endgames):
    board = chess.Board("k7/8/2K5/8/8/8/8/7R w - - 0 1")
    assert probed(endgames.tables, board) == (MATING, 3)
    assert verdict_of(endgames, board).mates[0].plies == 3


def test_syzygy_decides_where_our_own_mate_may_not_fit(endgames):
    verdict = verdict_of(endgames, chess.Board("8/8/8/1k6/8/8/K5P1/8 w - - 95 1"))
    assert verdict.outcome == DRAWN and verdict.moves == (chess.Move.from_uci("a2b3"),)


def test_the_probe_limit_is_obeyed(folder):
    endgames = endgames_with(syzygy_path=folder, syzygy_probe_limit=3)
    board = chess.Board(BISHOP_AND_KNIGHT.format(0))
    assert verdict_of(endgames, board) is None and probed(endgames.tables, board) == (UNKNOWN, 0)


def test_the_fifty_move_rule_can_be_ignored(folder, endgames):
    assert verdict_of(endgames, chess.Board(BISHOP_AND_KNIGHT.format(46))).outcome == LOSING
    late = chess.Board(BISHOP_AND_KNIGHT.format(48))
    assert verdict_of(endgames, late).outcome == DRAWN
    ignoring = endgames_with(syzygy_path=folder, syzygy_fifty_move_rule=False)
    assert verdict_of(ignoring, late).outcome == LOSING


@pytest.mark.parametrize("fen", ["8/8/8/3k4/8/8/3P4/3K2N1 w - - 0 1", BISHOP_AND_KNIGHT.format(44)])
def test_any_of_the_moves_kept_wins_in_time(endgames, oracle, fen):
    """The winner picks at random, and the loser puts each zeroing move off."""
    board, chooser = chess.Board(fen), random.Random(0)

    def distance_after(move):
        child = board.copy(stack=False)
        child.push(move)
        return oracle.probe_dtz(child) if child.halfmove_clock else 0

    while not board.is_checkmate():
        assert board.halfmove_clock < 100 and not board.is_repetition()
        if oracle.probe_wdl(board) == 2:
            verdict = verdict_of(endgames, board)
            assert verdict.outcome == WINNING
            board.push(chooser.choice(verdict.moves))
        else:
            assert oracle.probe_wdl(board) == -2
            board.push(max(board.legal_moves, key=distance_after))


def test_when_stopped_the_moves_still_keep_the_result(endgames, oracle):
    board = chess.Board("8/8/8/3k4/1r6/8/8/Q3K3 w - - 30 1")
    verdict = verdict_of(endgames, board, should_stop=lambda: True)
    winning = set()
    for move in list(board.legal_moves):
        board.push(move)
        winning |= {move} if oracle.probe_wdl(board) == -2 else set()
        board.pop()
    assert set(verdict.moves) == winning and 1 < len(winning) < board.legal_moves.count()
    assert verdict.outcome == UNKNOWN and verdict.tables.syzygy_pieces == 4


def copy_of(folder, target, *patterns):
    target.mkdir(exist_ok=True)
    for path in (path for pattern in patterns for path in folder.glob(pattern)):
        shutil.copyfile(path, target / path.name)
    return target


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda _: b"", "is empty"),
        (lambda sound: sound[:-5], "is truncated"),
        (lambda sound: sound[:-64], "is truncated"),
        (lambda sound: sound[:16], "is truncated"),
        (lambda sound: bytes(len(sound)), "is not a Syzygy table"),
        (lambda sound: sound[:6] + b"\x33" + sound[7:], "does not hold the ending of its name"),
    ],
)
def test_a_bad_file_is_named_and_left_out(folder, tmp_path, damage, cause):
    path = copy_of(folder, tmp_path, "K?vK.*", "KQvKR.*") / "KQvKR.rtbw"
    path.write_bytes(damage(path.read_bytes()))
    notices = []
    endgames = endgames_with(notices, syzygy_path=tmp_path)
    assert notices[0].startswith(f"{path} {cause}") and endgames.tables.syzygy_pieces == 3


def test_folders_add_up_and_missing_files_are_named(folder, tmp_path):
    first = copy_of(folder, tmp_path / "één", "KBNvK.rtbw", "KBvK.*")
    second = copy_of(folder, tmp_path / "two words", "KNvK.*")
    notices = []
    folders = os.pathsep.join(map(str, [first, tmp_path / "absent", second]))
    endgames = endgames_with(notices, syzygy_path=folders)
    assert "absent" in notices[0] and notices[-1] == "missing Syzygy files: KBNvK.rtbz"
    assert verdict_of(endgames, chess.Board(BISHOP_AND_KNIGHT.format(0))).outcome == LOSING


def with_symbol_made_of_itself(sound):
    (section,) = read_header(sound, pieces_named("KBN", "K"), has_distances=True)
    return sound[: section.stream.pairs] + bytes(3) + sound[section.stream.pairs + 3 :]


@pytest.mark.parametrize(
    "damage",
    [
        lambda sound: sound[:-64],
        lambda sound: sound[:6] + b"\5" + sound[7:],  # A queen, which python-chess seeks for ever.
        with_symbol_made_of_itself,
    ],
)
def test_a_damaged_file_of_distances_is_named_once(folder, tmp_path, damage):
    path = copy_of(folder, tmp_path, "K?vK.*", "KBNvK.*") / "KBNvK.rtbz"
    path.write_bytes(damage(path.read_bytes()))
    notices = []
    endgames = endgames_with(notices, syzygy_path=tmp_path)
    for _ in range(2):
        assert verdict_of(endgames, chess.Board(BISHOP_AND_KNIGHT.format(0))).outcome == LOSING
    assert sum(str(path) in notice for notice in notices) == 1


def test_a_file_of_distances_that_vanishes_is_named_once(folder, tmp_path):
    path = copy_of(folder, tmp_path, "K?vK.*", "KBNvK.*") / "KBNvK.rtbz"
    notices = []
    endgames = endgames_with(notices, syzygy_path=tmp_path)
    path.unlink()
    for _ in range(2):
        assert verdict_of(endgames, chess.Board(BISHOP_AND_KNIGHT.format(0))).outcome == LOSING
    assert sum(str(path) in notice for notice in notices) == 1


@pytest.mark.parametrize("name", ["KPvK", "KBBvK", "KPvKP"])
def test_noise_anywhere_is_refused_or_read_within_bounds(folder, tmp_path, name):
    """The `checked` variant tests every index; any variant would crash on a wild one."""
    chooser, sound = random.Random(name), (folder / f"{name}.rtbw").read_bytes()
    boards = itertools.islice(random_boards(name), 100)
    positions = [position_from(board, PROBING) for board in boards]
    loaded = set()
    for trial in range(60):
        noisy = bytearray(sound)
        for _ in range(chooser.choice([1, 3, 100])):
            reach = min(len(noisy), chooser.choice([64, 1000, len(noisy)]))
            noisy[chooser.randrange(4, reach)] = chooser.randrange(256)
        (tmp_path / str(trial)).mkdir()
        (tmp_path / str(trial) / f"{name}.rtbw").write_bytes(noisy)
        files = SyzygyFiles(str(tmp_path / str(trial)), PROBING, lambda _: None)
        loaded.add(name in files.wdl)
        assert all(-2 <= PROBING[result_of](files.tables, each) <= NO_RESULT for each in positions)
    assert loaded == {True, False}


def test_every_line_that_is_shown_has_its_true_result(endgames, oracle):
    board = chess.Board("8/5P2/8/8/8/7k/4r3/6K1 b - - 2 60")
    verdict = verdict_of(endgames, board, line_count=board.legal_moves.count())
    for move, outcome in verdict.outcomes.items():
        board.push(move)
        assert outcome == {2: LOSING, 0: DRAWN, -2: WINNING}[oracle.probe_wdl(board)], move
        board.pop()
    assert LOSING in verdict.outcomes.values()
