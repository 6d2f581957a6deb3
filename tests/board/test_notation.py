import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coachwhip.board.continuation import board_reached
from coachwhip.board.notation import read_move, read_position
from coachwhip.errors import PositionError
from coachwhip.pgn.games import read_game
from coachwhip.play.typed_moves import understand
from coachwhip.suites.problems import read_puzzle
from tests.games import KIWIPETE, random_game


@pytest.mark.parametrize("seed", range(6))
def test_what_python_chess_writes_is_read_back(seed):
    for board in random_game(seed, 60):
        for fen in (board.fen(), board.shredder_fen()):
            assert read_position(fen, board.chess960) == board
        assert read_position(board.shredder_fen()).shredder_fen() == board.shredder_fen()
        for move in [*list(board.legal_moves)[:3], *board.generate_castling_moves()]:
            for text in (board.san(move), board.uci(move), board.uci(move, chess960=True)):
                assert read_move(board, text) == move


@pytest.mark.parametrize(
    ("fen", "chess960", "rights"),
    [
        (KIWIPETE.replace("KQkq", "HAha"), False, "HAha"),
        ("bbqnnrkr/8/8/8/8/8/8/BBQNNRKR w KQkq -", True, "HFhf"),
        ("qbnrbknr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq -", True, "HFhd"),
        ("r3k2r/8/8/8/8/8/8/R4K1R w KQkq -", False, "ha"),
        ("4k3/8/8/8/8/8/8/4KR2 w F -", True, "F"),
        ("4k3/8/8/8/8/8/8/4KR2 w K -", False, "-"),
        ("r4rk1/8/8/8/8/8/8/R4RK1 w KQkq -", False, "-"),
    ],
)
def test_chess960_is_told_from_stale_rights(fen, chess960, rights):
    board = read_position(fen)
    assert (board.chess960, board.castling_shredder_fen()) == (chess960, rights)


def test_an_ambiguous_move_is_named_as_such():
    with pytest.raises(PositionError, match="several moves"):
        read_move(chess.Board("4k3/8/8/8/8/8/4K3/R6R w - - 0 1"), "Rd1")


@given(st.integers(0, len(KIWIPETE)), st.integers(0, 3), st.text(max_size=3))
def test_mangled_text_is_read_or_refused_in_one_line(place, lost, noise):
    try:
        board = read_position(KIWIPETE[:place] + noise + KIWIPETE[place + lost :])
        assert board.is_legal(read_move(board, "e1g1"[:lost] + noise))
    except PositionError as error:
        assert str(error).isprintable()


@pytest.mark.parametrize("tail", ["hmvc 98; fmvn 70;", 'bm Ra2; fmvn 70; id "x"; hmvc 98;'])
def test_the_counters_of_an_epd_line_are_read(tail):
    text = f"4k3/8/8/8/8/8/8/R3K3 w - - {tail}"
    assert read_position(text).fen() == chess.Board.from_epd(text)[0].fen()


def test_a_capital_b_is_a_bishop_before_it_is_a_file():
    board = chess.Board("4k3/8/8/8/8/2B5/8/1NB1K3 w - - 0 1")
    assert [read_move(board, text).uci() for text in ("B1d2", "b1d2", "B1D2", "B1a3")] == [
        *("c1d2", "b1d2", "b1d2", "c1a3")
    ]


def test_a_fen_from_a_word_processor_is_read():
    assert read_position(f"\u201c{KIWIPETE}\u201d".replace("-", "\u2013")).fen() == KIWIPETE


@pytest.mark.parametrize(
    ("text", "uci"),
    [
        *((text, "e5d6") for text in ("e:d6", "exd6 e.p.", "exd6ep", "exd6 (e.p.)", "e5:d6")),
        *((text, "e1g1") for text in ("o-o", "0\u20110", "OO")),
        *((text, "b1c3") for text in ("♘c3", "Nb1\u2013c3", "B1-C3", "1. Nc3 !")),
        *((text, "a7a8n") for text in ("a8N", "a8/N")),
        ("Bb5++", "c4b5"),
    ],
)
def test_a_dialect_is_the_same_move_wherever_it_is_written(text, uci):
    fen = "4k3/P7/8/3pP3/2B5/8/8/1N2K2R w K d6"
    moves = [
        board_reached(f"{fen} moves {text}").peek(),
        understand(read_position(fen), text),
        *read_puzzle(f"{fen} bm {text};").best,
        *(ply.move for ply in read_game(f'[FEN "{fen}"] {text}').plies),
    ]
    assert moves == 4 * [chess.Move.from_uci(uci)]
