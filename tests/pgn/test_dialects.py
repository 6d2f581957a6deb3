"""Games as clubs, arbiters, GUIs and other countries write them."""

import chess
import pytest

from coachwhip.errors import PositionError
from coachwhip.pgn.games import read_game
from coachwhip.pgn.passages import split_games
from tests.games import random_game
from tests.support import games_in

# Either side could castle next.
ITALIAN = "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5"
LETTERS = {
    "German": "KDTLS",
    "French": "RDTFC",
    "Spanish or Italian": "RDTAC",
    "Dutch": "KDTLP",
    "Portuguese": "RDTBC",
    "Polish": "KHWGS",
}


def moves_of(text):
    """As Coachwhip reads them. python-chess must find the same in what is written back."""
    game = read_game(text)
    (written,) = games_in(game.text())
    assert not written.errors
    assert list(written.mainline_moves()) == [ply.move for ply in game.plies]
    assert read_game(game.text()).text() == game.text()
    return [ply.san for ply in game.plies]


@pytest.mark.parametrize("moves", [ITALIAN, f"{ITALIAN} 4. d3"])
@pytest.mark.parametrize(
    ("written", "result"),
    [
        *(
            (each, "*")
            for each in [
                "0-0",
                "0:0",
                "0 - 0",
                "-:-",
                "--",
                "0F-0F",
                "0\u20130",
                "-/-",
                "1/2-0",
                "0-½",
            ]
        ),
        *((each, "1/2-1/2") for each in ["0.5-0.5", "0,5 : 0,5", ".5-.5", "=-=", "1-1"]),
        *((each, "1-0") for each in ["1.0-0.0", "+:-", "1F-0F", "+/-", "3-0"]),
        *((each, "0-1") for each in ["0,0-1,0", "-:+", "-/+", "0-2"]),
    ],
)
def test_a_result_is_never_a_move(moves, written, result):
    text = f'[Result "{written}"]\n\n{moves} {written}'
    assert moves_of(text) == moves_of(moves)
    assert (read_game(text).result, read_game(text).remarks) == (result, [])


@pytest.mark.parametrize(
    ("text", "last"),
    [
        (f"{ITALIAN} 0-0", "Bc5"),
        (f'[Result "*"] {ITALIAN} 0-0', "Bc5"),
        ("1. e4 e5 2. Nf3 0-0", "Nf3"),
        (f"{ITALIAN} 4. 0-0", "O-O"),
        (f"{ITALIAN} 4. d3 0-0", "O-O"),
        (f'[Result "0-0"] {ITALIAN} 4. 0-0', "O-O"),
        (f'[Result "0-0"] {ITALIAN} 4. d3 0-0 0-0', "O-O"),
        ("e4 e5 Nf3 Nf6 Bc4 Bc5 0-0", "O-O"),
        ('[FEN "4k3/8/8/8/8/8/8/4K2R w K - 0 1"] 1.0-0', "O-O"),
    ],
)
def test_zeros_are_castling_only_where_a_move_is_meant(text, last):
    assert moves_of(text)[-1] == last
    assert last == "O-O" or "{ 0-0 }" in read_game(text).text()


def test_a_note_in_the_result_tag_does_not_make_a_forfeit_into_castling():
    assert moves_of(f'[Result "0-0 ff"] {ITALIAN} 4. d3 0-0')[-1] == "d3"


@pytest.mark.parametrize(
    "words",
    [
        "White movetime 2.417 secs",
        "4. resigns",
        "Weiß überschreitet die Zeit (2 s)",
        "Illegal move: e1e8",
        "3-fold repetition",
        "Lc0 resigns",
        "on time",
    ],
)
@pytest.mark.parametrize("result", ["0-1", ""])
def test_words_after_the_last_move_become_a_comment(words, result):
    text = f'[Result "0-1"]\n\n{ITALIAN}\n{words}\n{result}'
    assert moves_of(text) == moves_of(ITALIAN)
    game = read_game(text)
    assert (game.plies[-1].notes, game.result) == ([[f"{{ {words} }}"]], "0-1")
    assert len(game.remarks) == 1


@pytest.mark.parametrize(
    ("ending", "plies", "rest"),
    [("4. Ke4 Ke5", 6, "4. Ke4 Ke5"), ("4. d3 Kd5 5. Kxe4", 7, "Kd5 5. Kxe4")],
)
def test_kings_put_in_the_centre_of_a_live_board_are_no_moves(ending, plies, rest):
    game = read_game(f"{ITALIAN} {ending} 1-0")
    assert (len(moves_of(game.text())), game.plies[-1].notes) == (plies, [[f"{{ {rest} }}"]])
    assert game.remarks == [f"'{rest}' is no legal move, so it is kept as a comment at the end"]


@pytest.mark.parametrize(
    "ending",
    ["4. Ke4 d6", "4. Kg3", "4. Nxe", "4. BxN", "better 4. d3", "then d3 d6", "4. Kg3 resigns"],
)
def test_a_game_that_goes_on_after_a_bad_word_or_ends_in_a_bad_move_is_broken(ending):
    with pytest.raises(PositionError, match="cannot be played"):
        read_game(f"{ITALIAN} {ending} 1-0")


@pytest.mark.parametrize("language", LETTERS)
def test_random_games_are_read_in_each_language(language):
    translation = str.maketrans("KQRBN", LETTERS[language])
    for seed in range(0, 8, 2):
        end = list(random_game(seed, 200))[-1]
        start = end.root()
        text = start.variation_san(end.move_stack).translate(translation)
        game = read_game(f'[FEN "{start.shredder_fen()}"] {text}')
        assert game.start.variation_san(ply.move for ply in game.plies) == start.variation_san(
            end.move_stack
        )
        assert game.remarks == [f"its pieces are read by their letters in {language}"]


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        ("1. Sf3 {Sf3!} d5 (1... Sf6 2. Tg1) *", "1. Nf3 {Sf3!} 1... d5 (1... Nf6 2. Rg1) *"),
        ("1. e4 e5 2. Pf3 Pc6 *", "1. e4 e5 2. Nf3 Nc6 *"),
        ("1. Pe4 Pe5 2. Pf3 *", "1. e4 e5 2. f3 *"),
        ("1. e4 e5 2. Re2 *", "1. e4 e5 2. Ke2 *"),
        ('[FEN "8/P7/8/7k/8/8/7p/K7 w"] 1. a8(T) h1D+ *', "1. a8=R h1=Q+ *"),
    ],
)
def test_a_game_is_written_back_in_english(written, standard):
    (passage,) = split_games(iter([written.encode()]))
    assert read_game(passage).text().splitlines()[-1] == standard


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. Sf3 Sf6 2. Sf4", "'2. Sf4' cannot be played, if .* in German"),
        ("1. Nf3 Sf6", "'1... Sf6' cannot be played: no one language"),
        ("1. Jf3", "'1. Jf3' cannot be played: no one language"),
        ("1. \u041af3", "cannot be played: no one language"),
        ('[Variant "Odds Chess"] 1. e4', "needs a FEN"),
        ("e4 e5\n\nd4 d5\n\nc4 c5", "3 lines may be one game or 3"),
        ("e4 e5 Nf3 Nc6\nd4 d5 c4 e6", "2 lines may be one game or 2"),
    ],
)
def test_a_doubt_is_named(text, cause):
    (passage,) = split_games(iter([text.encode()]))
    with pytest.raises(PositionError, match=cause):
        read_game(passage)


@pytest.mark.parametrize("variant", ["Odds Chess", "Handicap", "Thematic", "Live Chess", "Daily"])
def test_chess_from_another_start_is_chess(variant):
    fen = chess.STARTING_FEN.replace("RNBQK", "RNB1K")
    assert moves_of(f'[FEN "{fen}"] 1. Kd1 *') == ["Kd1"]
    assert read_game(f'[Variant "{variant}"]\n[FEN "{fen}"] 1. Kd1 *').start.fen() == fen


@pytest.mark.parametrize(
    ("text", "lengths"),
    [("e4 e5 Nf3\nNc6\n\nd4 d5 c4\n\nNf3 d5", [4, 3, 2]), ("e4 e5\n\nNf3 Nc6\n\nBb5 a6", [6])],
)
def test_blank_lines_part_bare_games_but_not_the_moves_of_one(text, lengths):
    assert [len(moves_of(passage)) for passage in split_games(iter([text.encode()]))] == lengths
