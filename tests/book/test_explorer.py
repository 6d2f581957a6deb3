import json

import chess
import pytest


def game(moves, result, white="?", black="?"):
    return (
        f'[Result "{result}"]\n[WhiteElo "{white}"]\n[BlackElo "{black}"]\n\n{moves} {result}\n\n'
    )


PGN = (
    game("1. e4 e5 2. Nf3 Nc6", "0-1", 2000, 2100)
    + game("1. Nf3 e5 2. e4 Nc6", "1/2-1/2", 2200, 2300)
    + game("1. e4 e5 2. Nf3 Nc6", "*")
    + game("1. e4 e5 2. Nf3 d6", "1-0", 2400, 1500)
    + game("1. e4 e5 2. Nf3 Nf6 3. Ng1 Ng8 4. Nf3 Nf6", "0-1")
    + game("1. d4 d5", "1-0")
)


@pytest.fixture(autouse=True)
def files(make):
    make(PGN)


def test_games_give_scores_and_ratings_for_the_side_to_move(book_command):
    _, output, _ = book_command("show", "games.pgn", "--moves", "1.e4 e5 2. Nf3")
    # 75% is worth 191 points on Elo's curve.
    assert output.splitlines()[1:] == [
        "Move  Games   Score  Rating  Performance  Weight  Probability",
        "Nc6       3   75.0%    2200         2291       4        66.7%",
        "Nf6       1  100.0%       -            -       2        33.3%",
        "d6        1    0.0%    1500         1600       0         0.0%",
    ]


def test_a_book_gives_weights_and_probabilities(book_command):
    fen = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"
    _, output, _ = book_command("show", "book.bin", "--fen", fen, "--moves", "g1f3", "--json")
    assert json.loads(output) == {
        "fen": "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2",
        "moves": [
            {"san": "Nc6", "uci": "b8c6", "weight": 4, "probability": 4 / 6},
            {"san": "Nf6", "uci": "g8f6", "weight": 2, "probability": 2 / 6},
        ],
    }


@pytest.mark.parametrize(
    "words",
    [
        ["e4", "e5", "g1f3"],
        ["1.", "e4", "e5", "2.Nf3"],
        ["1. e4 e5 2. Nf3" + " Nc6 Ng1 Nb8 Nf3" * 20],
        ["rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2", "Nf3"],
    ],
)
def test_a_position_needs_no_flag(book_command, words):
    _, output, _ = book_command("show", "book.bin", *words, "--json")
    assert [row["san"] for row in json.loads(output)["moves"]] == ["Nc6", "Nf6"]


def test_a_rating_filters_the_games(book_command):
    _, output, _ = book_command("show", "games.pgn", "--min-rating", 2200, "--json")
    assert [(row["san"], row["games"]) for row in json.loads(output)["moves"]] == [("Nf3", 1)]


@pytest.mark.parametrize("file", ["book.bin", "games.pgn"])
def test_an_unknown_position_is_no_error(book_command, file):
    status, output, _ = book_command("show", file, "--moves", "a3")
    assert (status, output.splitlines()[-1]) == (0, "No moves are known here.")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["book.bin", "--moves", "e5"], "'e5' is not a legal move"),
        (["book.bin", "--fen", "8/8"], "a FEN has 8 ranks"),
        (chess.STARTING_FEN.split(), "put the FEN in quotes"),
        (["absent.bin"], "cannot read the book absent.bin"),
        (["book.bin", "games.pgn"], "a book is shown alone"),
        (["book.bin", "--min-rating", 2000], "a book holds no ratings"),
    ],
)
def test_misuse_is_explained(book_command, arguments, cause):
    status, _, errors = book_command("show", *arguments)
    assert status != 0
    assert cause in errors
