"""Holds the compiled reader, which `book` uses, to the Python one, which `analyse` uses."""

import os
import random
import re

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coachwhip.book.builder import make_book
from coachwhip.book.pgn_feed import PgnFiles, Selection
from coachwhip.files.outputs import Output
from tests.book.support import entries_in, read_by_analyse
from tests.reference import reference_path

STARTS = [
    chess.STARTING_FEN,
    "r3k2r/1P4P1/8/2pP4/8/2N3N1/p6p/R3K2R w KQkq c6 0 1",
    "1r2k1r1/8/8/2B5/8/8/8/1RB1K1RN b GBgb - 0 1",
]
TAGS = [
    *('[Event "x"]', '[Event_ID "7"]', '[White "A "B" C"]', '[Site "C:\\"]', "[Round 3]", ""),
    *('[Result "1-0"]', '[result "0-1"]', '[Result "*"]', '[Result "½-½"]', '[Result "?"]'),
    *('[Result "0-0"]', '[Result "+:-"]', '[Variant "Odds Chess"]'),
    *('[FEN "?"]', '[FEN ""]', '[Variant "Standard"]', '[Variant "Atomic"]', '[Black "Réti"] '),
]
NOISE = [
    *(
        "{a}",
        "{ ( 1-0 }",
        '{\n[Event "q"]\n}',
        "{\n[%clk 0:01]}",
        "; x {\n",
        "\n% (\n",
        "\n",
        "\n\n",
    ),
    *(
        "(=)",
        "(1. d4)",
        "(Qq9 (* 1-0) {)})",
        "$14",
        "$",
        "!",
        "?!",
        "+-",
        "=",
        "N",
        "□",
        "e.p.",
        "ep",
    ),
    *("1.", "\n1.", "\n1...", "\n1. ...", "12.", "7", "05", "0000", "--", "Z0", "[#]", ",", "."),
    *("(", ")", "{", "}", "[", '[A "b"]', "1-0", "0-1", "1/2", "*", "word", "\n1. e4"),
    *("(e.p.)", "( = )", "()", "(--)", "TN", "1 - 0", "0:1", "1/2 - 1/2", "\n1. E2-E4"),
    *("0-0", "0.5-0.5", "1.0-0.0", "1/2-0", "+:-", "White resigns", "Ke5", "Pf3", "Sf6"),
]
SUFFIXES = ["+", "#", "!", "++", "=", "-", "/", "=Q", "=P", "=K", "q", "ep", "+/-", ":", "(Q)"]


def spelled(board, move, chooser):
    san, uci = board.san(move), board.uci(move)
    dialects = [uci, board.lan(move), san.lower(), san.replace("x", ":"), san.replace("O", "0")]
    slips = [san[1:], "P" + san, san.replace("=", ""), san[0] + uci, san[0] + uci[1:], uci[:4]]
    dialects += [uci.upper(), re.sub("=(.)", r"(\1)", san)]
    return chooser.choice([*dialects, *dialects, *slips, san + chooser.choice(SUFFIXES)])


def untidy_game(chooser):
    """With few blemishes, since the compiled reader gives a game up at the first that it knows."""
    fen = chooser.choice(STARTS)
    board = chess.Board(fen, chess960=fen == STARTS[2])
    tags = chooser.choices(TAGS, k=chooser.randrange(3))
    if fen != STARTS[0]:
        tags.append(f'[{chooser.choice(["FEN", "Fen"])} "{fen}"]')
    words = []
    for _ in range(chooser.randrange(7)):
        if moves := list(board.legal_moves):
            move = chooser.choice([*moves, *4 * list(board.generate_castling_moves())])
            words += [f"{board.fullmove_number}."] * board.turn
            words.append(
                spelled(board, move, chooser) if chooser.random() < 0.3 else board.san(move)
            )
            board.push(move)
    words.append(chooser.choice(["1-0", "0-1", "1/2-1/2", "*", "*", ""]))
    for noise in chooser.choices(NOISE, k=chooser.randrange(3)):
        words.insert(chooser.randint(0, len(words)), noise)
    moves = "".join(word + chooser.choice([*20 * " ", "\n", "\t", ""]) for word in words)
    return "\n".join([*tags, "", moves]) + chooser.choice(["\n\n", "\n", " "])


def assert_agreement(pgn, folder):
    (folder / "games.pgn").write_text(pgn, encoding="utf-8")
    games = PgnFiles([folder / "games.pgn"], Selection(depth=40), lambda _: None)
    make_book(games, Output(folder / "book.bin", "test", force=True), 1, 1 << 20)
    found = entries_in(folder / "book.bin"), games.counts.read, games.counts.used
    assert found == read_by_analyse(pgn)


@settings(max_examples=int(os.environ.get("COACHWHIP_PGN_EXAMPLES", 40)), deadline=None)
@given(st.integers(0, 2**32))
def test_untidy_pgn_has_the_same_games_and_moves_for_both(tmp_path_factory, seed):
    chooser = random.Random(seed)
    pgn = "1. a3 *\n" + "".join(untidy_game(chooser) for _ in range(20))
    assert_agreement(pgn, tmp_path_factory.getbasetemp())


@pytest.mark.parametrize("name", ["human/judged.pgn", "openings/8moves_v3.pgn"])
def test_published_games_need_no_help_and_are_the_same_for_both(tmp_path, monkeypatch, name):
    monkeypatch.delattr(PgnFiles, "_read_slowly")
    text = reference_path(name).read_text(encoding="utf-8")[:40_000]
    assert_agreement(text[: text.rindex("[Event ")], tmp_path)
