"""The compiled reader against the one that UCI uses, which is built on python-chess."""

import chess
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from coachwhip.board.conversion import position_from
from coachwhip.board.fen import Setup, read_fens
from coachwhip.board.notation import read_position
from coachwhip.driver.program import ENGINE
from coachwhip.errors import PositionError
from coachwhip.native.memory import span_of
from tests.games import KIWIPETE, random_game

FENS = [board.fen(en_passant="fen") for seed in range(4) for board in random_game(seed, 90)]
ASCII = st.characters(min_codepoint=1, max_codepoint=127)
NOISE = st.text(st.sampled_from(" \t\n\x1f;/-+\"'0189wbKQkqHAahpPe36") | ASCII, max_size=3)
TAILS = ["0", "7", "-3", "+12", "123456789", "1234567890", "-", ";", "hmvc", "FMVN", "bm e4;", "5;"]


def assert_both_read_alike(text):
    setup = Setup()
    refused = ENGINE[read_fens](span_of(text.encode() + b"\0"), span_of(setup))
    try:
        board = read_position(text)
    except PositionError:
        assert (refused, setup.is_playable) == (1, False), text
    else:
        assert (refused, setup.is_playable, setup.is_chess960) == (0, True, board.chess960), text
        assert bytes(setup.position) == bytes(position_from(board, ENGINE)), text


@pytest.mark.parametrize("seed", range(6))
def test_the_positions_of_games(seed):
    for board in random_game(seed):
        for text in (board.fen(en_passant="fen"), board.shredder_fen(), f"{board.epd()} hmvc 9;"):
            assert_both_read_alike(text)


@pytest.mark.parametrize(
    "text",
    [
        *["", " ", ";", '""', "startpos", " 'StartPos' ", "startpos w", "startpos; hmvc 4"],
        *[f"{KIWIPETE.split()[0]}{end}" for end in ("", "/", "//", "/8", " B", "/ w;", ";w")],
        "4k3/44/1111112/8/8/8/8/4K3",
        "4k3/9/8/8/8/8/8/4K3",
        "4k3/08/8/8/8/8/8/4K3",
        "4k3/8/8/8/8/8/4K3",
        "4k3/8/8/8/8/8/8/4KK2",
        "4k2P/8/8/8/8/8/8/4K3",
        "4k3/8/8/8/8/8/8/3KR3 w",
        "8/8/8/8/8/8/8/3Kk3 w",
        "4k3/8/8/8/8/NNNNNNNN/NNNNNNNN/4K3 b",
        "4k3/8/8/8/8/1NNNNNNN/NNNNNNNN/4K3 b",
        "8/8/8/K2pP2r/8/8/8/4k3 w - d6",
        "qbnrbknr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq -",
    ],
)
def test_awkward_texts(text):
    assert_both_read_alike(text)


@settings(max_examples=600)
@given(st.sampled_from(FENS), st.integers(0, 90), st.integers(0, 2), NOISE)
def test_mangled_fens(fen, from_end, lost, noise):
    place = max(len(fen) - from_end, 0)
    assert_both_read_alike(fen[:place] + noise + fen[place + lost :])


@settings(max_examples=400)
@given(
    st.permutations("kr1r1r11"),
    st.permutations("KR1R1R11"),
    st.text("KQkqKQkqABEHabeh-", min_size=1, max_size=5),
)
@example("r111k11r", "R1111K1R", "KQkq")
def test_castling_rights(black, white, rights):
    ranks = "".join(black), "pppppppp/8/8/8/8/PPPPPPPP", "".join(white)
    assert_both_read_alike(f"{'/'.join(ranks)} w {rights} -")


@pytest.mark.parametrize("side", "wb")
def test_en_passant_squares(side):
    for square in chess.SQUARE_NAMES:
        assert_both_read_alike(f"4k3/1p6/6n1/PpPp1PpP/pPp1PpP1/8/4P3/4K3 {side} - {square.upper()}")


@settings(max_examples=400)
@given(st.lists(st.sampled_from(TAILS), max_size=6))
def test_counters_and_operations(words):
    assert_both_read_alike(f"4k3/8/8/8/8/8/8/R3K3 w Q - {' '.join(words)}")
