import random
import sys
from collections import Counter

import chess
import chess.polyglot
import pytest
from chess.polyglot import zobrist_hash

from coachwhip.book.book_moves import Book, key_of
from coachwhip.book.polyglot import ENTRY
from coachwhip.book.program import BOOKS
from coachwhip.errors import FileError
from tests.book.support import code_of, write_book
from tests.games import random_game
from tests.reference import gnu_chess_book, reference_path

START_KEY = 0x463B96181691FC9C  # From the format's description.
E4, D4, C4 = (code_of(chess.Board(), chess.Move.from_uci(uci)) for uci in ("e2e4", "d2d4", "c2c4"))


def test_keys_equal_python_chess_s():
    for seed in range(12):
        for board in random_game(seed):
            assert key_of(board, BOOKS) == zobrist_hash(board), board.fen()


def test_a_pinned_pawn_is_enough_for_en_passant_to_count():
    board = chess.Board("4r2k/8/8/3pP3/8/8/8/4K3 w - d6 0 2")
    assert key_of(board, BOOKS) == zobrist_hash(board) != key_of(chess.Board(board.fen()), BOOKS)


@pytest.mark.parametrize(
    ("fen", "chess960", "stored", "played"),
    [
        ("4k3/8/8/8/8/8/8/R3K2R w KQ -", False, "e1h1", "e1g1"),
        ("4k3/8/8/8/8/8/8/R3K2R w KQ -", False, "e1a1", "e1c1"),
        ("4k3/8/8/8/8/8/8/R3K2R w KQ -", False, "e1g1", "e1g1"),
        ("4k3/8/8/8/8/8/8/R3K2R w KQ -", True, "e1h1", "e1h1"),
        ("4k3/8/8/8/8/8/8/R3K2R w - -", False, "e1h1", None),
        ("3k4/8/8/8/8/8/8/K3R3 w - -", False, "e1h1", "e1h1"),
        ("7k/P7/8/8/8/8/8/K7 w - -", False, "a7a8n", "a7a8n"),
        ("7k/P7/8/8/8/8/8/K7 w - -", False, "a7a8", None),
        ("7k/P7/8/8/8/8/8/K7 w - -", False, "a1a1", None),
        ("7k/P7/8/8/8/8/8/K7 w - -", False, "h8h7", None),
    ],
)
def test_a_move_is_decoded_or_skipped(tmp_path, fen, chess960, stored, played):
    board = chess.Board(fen, chess960=chess960)
    code = chess.parse_square(stored[2:4]) | chess.parse_square(stored[:2]) << 6
    entry = (zobrist_hash(board), code | stored.endswith("n") << 12, 7)
    with Book(write_book(tmp_path / "b.bin", [entry]), BOOKS) as book:
        assert book.weights(board) == ({chess.Move.from_uci(played): 7} if played else {})


def test_choices_follow_the_weights_and_the_allowed_moves(tmp_path):
    entries = [(START_KEY, E4, 30), (START_KEY, D4, 10), (START_KEY, C4, 0)]
    board, chooser = chess.Board(), random.Random(1)
    with Book(write_book(tmp_path / "b.bin", entries), BOOKS) as book:

        def choose(names, selection):
            move = book.choose(board, list(map(board.parse_san, names.split())), selection, chooser)
            return move and board.san(move)

        chosen = Counter(choose("e4 d4 c4", "weighted") for _ in range(400))
        assert chosen.keys() == {"e4", "d4"}
        assert 265 < chosen["e4"] < 335
        assert choose("c4 d4 e4", "best") == "e4"
        assert choose("c4 d4", "best") == "d4"
        assert choose("c4 a3", "best") is None


def test_moves_and_weights_equal_python_chess_s_in_a_real_book():
    path = gnu_chess_book()
    board, chooser = chess.Board(), random.Random(1)
    with Book(path, BOOKS) as book, chess.polyglot.open_reader(path) as oracle:
        for _ in range(1000):
            expected = {entry.move: entry.weight for entry in oracle.find_all(board)}
            assert book.weights(board) == expected
            if expected:
                board.push(chooser.choice(list(expected)))
            else:
                board.reset()


def test_the_lasker_trap_underpromotes():
    board = chess.Board("rnbqk1nr/ppp2ppp/8/4P3/1BP5/8/PP2KpPP/RN1Q1BNR b kq - 1 7")
    with Book(reference_path("polyglot/lasker-trap.bin"), BOOKS) as book:
        assert list(map(board.san, book.weights(board))) == ["fxg1=N+"]


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (None, "No such file"),
        (b"", "is empty"),
        (ENTRY.pack(START_KEY, E4, 1, 0) * 2 + b"\x99", "is truncated"),
        (b'[Event "A game"]', "not a Polyglot book"),
        (random.Random(1).randbytes(1600), "not a Polyglot book"),
        (bytes(1600), "not a Polyglot book"),
    ],
    ids=["missing", "empty", "truncated", "text", "noise", "zeros"],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, contents, cause):
    if contents is not None:
        (tmp_path / "bad.bin").write_bytes(contents)
    with pytest.raises(FileError, match=cause) as raised:
        Book(tmp_path / "bad.bin", BOOKS)
    assert "bad.bin" in str(raised.value)


@pytest.mark.skipif(sys.platform == "win32", reason="needs sparse files, cut while mapped")
def test_a_book_of_gigabytes_is_probed_and_may_shrink_while_open(tmp_path):
    path = tmp_path / "huge.bin"
    with path.open("wb") as file:
        file.seek(5 << 30)
        file.write(ENTRY.pack(START_KEY, E4, 3, 0))
    with Book(path, BOOKS) as book:
        assert book.weights(chess.Board()) == {chess.Move.from_uci("e2e4"): 3}
        path.write_bytes(b"")
        assert book.weights(chess.Board()) == {}
