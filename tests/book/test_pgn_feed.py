import io

import chess
import chess.pgn
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from coachwhip.files import texts
from tests.book.support import expected_entries, pgn_of
from tests.games import random_game

TAGS = '[Event "Test"]\n[Result "1/2-1/2"]\n\n'
MOVES = "1. e4 Nf6 2. e5 d5 3. exd6 Nc6 4. dxc7 Bg4 5. cxd8=Q+ Kxd8 6. Nf3 e6 7. Be2 Nb4 8. O-O"
CLEAN = f"{TAGS}{MOVES} 1/2-1/2\n\n"
OTHER = '[Event "Other"]\n[Result "1-0"]\n\n1. d4 {Good} d5 2. c4 1-0\n\n'


def read_by_python_chess(pgn):
    stream = io.StringIO(pgn)
    return expected_entries(iter(lambda: chess.pgn.read_game(stream), None))


def test_random_games_of_chess_and_chess960_agree_with_python_chess(make):
    games = [chess.pgn.Game.from_board(list(random_game(seed, 250))[-1]) for seed in range(30)]
    assert make(pgn_of(games), "--depth", 1000) == (expected_entries(games), "")


RESPELLINGS = {
    "comments": ("e5", "e5 {a (b; [%clk 0:01] 1-0\n\n[%eval 1]} ; e4 {\n% e4 (\n"),
    "game in a comment": ("e5", 'e5 {As in\n[Event "Old"]\n\n1. d4 1-0}'),
    "variations": ("e5", "e5 (2. d3 {)} (2. Qq9 1-0)\n\n2... e5)2..."),
    "glyphs": ("Nf6", "Nf6!? $1$14 +- +/= = ± ∞ N [#]"),
    "zeros": ("O-O", "0-0"),
    "lower case": ("O-O", "o-o"),
    "king moves": ("O-O", "e1g1"),
    "king takes rook": ("O-O", "e1h1"),
    "e.p.": ("exd6", "exd6 e.p."),
    "joined e.p.": ("exd6", "exd6e.p."),
    "ep": ("exd6", "exd6ep"),
    "bare promotion": ("=Q+", "Q"),
    "coordinates": ("cxd8=Q+", "c7d8q"),
    "long": ("Nf3", "Ng1-f3"),
    "colon": ("Kxd8", "K:d8"),
    "figurine": ("Nf3", "♘f3"),
    "tight": (". ", "."),
    "black's number": (" Nf6", "\n1. ... Nf6"),
    "ellipsis": (" Nf6", "\n1… Nf6"),
    "hard spaces": (" ", "\u00a0"),
    "dashes": ("-", "\u2013"),
    "halves": ("1/2", "½"),
    "no last result": (" 1/2-1/2\n", "\n"),
    "no result at all": ("1/2-1/2", ""),
    "unfinished": ("1/2-1/2", "*"),
    "no tags": (TAGS, ""),
    "no blank lines": ("\n\n", "\n"),
    "no line breaks": ("\n", ""),
    "blank lines": (" ", "\n\n "),
    "title": (TAGS, f"My games (2024)\n\n{TAGS}"),
    "afterword": ("2\n\n", "2 {Agreed}\n\n"),
    "quotes in a tag": ("Test", 'The "Big" \\"] {one'),
    "backslash ends a tag": ("Test", "C:\\"),
    "standard": ("[Result", '[Variant "Standard"]\n[FEN ""]\n[Result'),
    "a game of tags": (TAGS, f'[Event "Bye"]\n[FEN "k7/8/K7/8/8/8/8/8 w - -"]\n\n{TAGS}'),
    "detached ep": ("exd6", "exd6 ep"),
    "double check": ("Q+", "Q++"),
    "no-break hyphen": ("O-O", "O\u2011O"),
    "pawn's colon": ("exd6", "e:d6"),
    "signs": ("Nf6", "Nf6□ <> Δ"),
    "draw offer": ("Nf6", "Nf6 (=)"),
    "underscore in a tag": ("[Result", '[Event_ID "77"]\n[Result'),
    "unquoted tag": ('"Test"', "Test"),
    "curly quotes": ('"1/2-1/2"', "“1/2-1/2”"),
    "null move": ("O-O", "O-O -- 9. d4"),
}


@pytest.mark.parametrize("name", RESPELLINGS)
def test_pgn_as_people_write_it_reads_as_the_clean_file(make, name):
    old, new = RESPELLINGS[name]
    written = CLEAN.replace(old, new) if name != "blank lines" else TAGS + MOVES.replace(old, new)
    assert written != CLEAN
    expected = read_by_python_chess(CLEAN + CLEAN + OTHER)
    assert make(f"{written}{written}{OTHER}") == (expected, "")


@pytest.mark.parametrize("size", [1, 7])
def test_a_piece_of_the_file_may_end_anywhere(make, monkeypatch, size):
    pgn = "".join(CLEAN.replace(*change) + "\n" for change in RESPELLINGS.values())
    whole = make(pgn)
    monkeypatch.setattr(texts, "CHUNK_BYTES", size)
    assert make(pgn, "--encoding", "utf-8") == whole


def test_bare_lines_are_separate_games(make):
    assert make("1. e4 e5\n1. d4\n\n1. e4 c5")[0] == read_by_python_chess(
        "1. e4 e5 *\n\n1. d4 *\n\n1. e4 c5 *"
    )


def test_a_game_may_start_with_black_taking_en_passant(make):
    pgn = '[FEN "4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 1"]\n[Result "0-1"]\n\n1... dxe3 2. Ke2 0-1\n'
    assert make(pgn) == (read_by_python_chess(pgn), "")


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (CLEAN.replace("Nf3", "Nf4"), "'6. Nf4' cannot be played"),
        (CLEAN.replace("Nf3", "Sf3"), "'6. Sf3'"),
        (CLEAN.replace("Nf3", "\u041af3"), "f3'"),
        (CLEAN.replace("=Q", ""), "'5. cxd8+'"),
        (CLEAN.replace("=Q", "=K"), "'5. cxd8=K+'"),
        (CLEAN.replace("O-O", "O-O-O"), "'8. O-O-O'"),
        (f"{TAGS}1. Nf3 a6 2. d3 a5 3. Nd2 *\n", "'3. Nd2'"),
        (CLEAN.replace("Nf3", "{ Nf3"), "a comment is never closed"),
        (CLEAN.replace("Nf3", "( Nf3"), "a variation is never closed"),
        (CLEAN.replace("[Result", '[FEN "8/8/8/8/8/8/8/8 w - -"]\n[Result'), "no kings"),
    ],
)
def test_a_broken_game_is_named_and_the_rest_is_used(make, broken, cause):
    entries, warnings = make(OTHER + broken + OTHER, "--depth", 3)
    assert entries == read_by_python_chess(2 * OTHER)
    assert warnings.startswith("coachwhip: games.pgn: game 2 is skipped: ")
    assert cause in warnings
    assert warnings.count("\n") == 1


def test_other_variants_are_left_out_quietly(make):
    others = '[Variant "Atomic"]\n1. e4 1-0\n[Variant "Crazyhouse"]\n1. P@e4 1-0\n'
    assert make(others + OTHER) == (read_by_python_chess(OTHER), "")


@settings(
    max_examples=30, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.lists(st.sampled_from([*'[]{}()";%$.*\\ \n-=x10é', *CLEAN.split(), "[FEN "])))
def test_no_text_spoils_the_game_after_it(make, words):
    entries, _ = make(f'{"".join(words)}\n\n[Event "Spacer"]\n*\n\n{OTHER}')
    assert entries.items() >= read_by_python_chess(OTHER).items()


def test_a_fen_tag_is_followed_in_any_case(make):
    pgn = '[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]\n\n1. e4 Kd7 *\n'
    assert make(pgn.replace("FEN", "Fen")) == (read_by_python_chess(pgn), "")


def test_an_unknown_fen_is_the_usual_start_and_that_is_said(make):
    entries, warnings = make('[FEN "?"]\n' + OTHER)
    assert entries == read_by_python_chess(OTHER)
    assert "game 1: its FEN is '?'" in warnings
