import json
import re
import subprocess

import chess
import pytest
import zstandard

from coachwhip.book.polyglot import ENTRY
from tests.book.support import entries_in, expected_entries, pgn_of, rated_games, write_book
from tests.reference import peer_program, reference_path

GAMES = list(rated_games(150, plies=10))


def test_weights_are_twice_the_wins_plus_the_draws(make):
    assert make(pgn_of(GAMES)) == (expected_entries(GAMES), "")


def test_depth_games_and_colour_filter_the_moves(make):
    entries, _ = make(pgn_of(GAMES), "--depth", 5, "--min-games", 3, "--colour", "black")
    assert entries == expected_entries(GAMES, depth=5, least_games=3, colours=[chess.BLACK])


def test_both_players_need_the_rating(book_command, tmp_path):
    (tmp_path / "g.zst").write_bytes(zstandard.compress(pgn_of(GAMES).encode()))
    strong = [
        game
        for game in GAMES
        if all("2200" <= game.headers[tag] < "9" for tag in ("WhiteElo", "BlackElo"))
    ]
    _, output, _ = book_command("make", "g.zst", "-o", "b.bin", "--min-rating", 2200, "--json")
    assert entries_in(tmp_path / "b.bin") == expected_entries(strong)
    assert json.loads(output)["games"]["below_rating"] == len(GAMES) - len(strong)


def test_weights_are_scaled_to_sixteen_bits_in_each_position(make):
    entries, _ = make("1. e4 1-0\n" * 90_000 + "1. d4 1-0\n" * 30_000 + "1. c4 e5 *\n")
    assert sorted(entries.values()) == [1, 1, 21845, 65535]


def repeats_no_move(game):
    """polyglot counts a move again each time that its position comes round in one game."""
    moves = re.findall(r"[NBRQK]\S+", game.rpartition("]")[2])
    return len(set(moves)) == len(moves)


@pytest.mark.parametrize("megabytes", [1, 256])
def test_the_book_equals_polyglot_s_in_any_memory(book_command, tmp_path, megabytes):
    pgn, polyglot = reference_path("openings/8moves_v3.pgn"), peer_program("polyglot")
    games = re.split(r"(?=\[Event)", pgn.read_text())[:10_000]
    (tmp_path / "g.pgn").write_text("".join(filter(repeats_no_move, games)))
    book_command("make", "g.pgn", "-o", "ours.bin", "--memory", megabytes)
    subprocess.run(
        [polyglot, "make-book", "-pgn", "g.pgn", "-bin", "theirs.bin", "-min-game", "1"], check=True
    )
    ours, theirs = ((tmp_path / name).read_bytes() for name in ("ours.bin", "theirs.bin"))
    assert len(ours) // ENTRY.size > 50_000  # More than a megabyte can count at once.
    assert sorted(ENTRY.iter_unpack(ours)) == sorted(ENTRY.iter_unpack(theirs))


def test_polyglot_reads_our_book(make, tmp_path):
    make("1. e4 c5 2. Nf3 *\n1. d4 *")
    command = [peer_program("polyglot"), "dump-book", "-bin", "book.bin", "-color", "white"]
    subprocess.run([*command, "-out", "lines.txt"], check=True)
    assert "1. e4{50%} c5 2. Nf3{100%}" in (tmp_path / "lines.txt").read_text()


def test_merging_books_equals_making_one_from_all_their_games(make, book_command, tmp_path):
    for part in range(3):
        make(pgn_of(GAMES[part::3]))
        (tmp_path / "book.bin").rename(tmp_path / f"{part}.bin")
    book_command("merge", "0.bin", "1.bin", "2.bin", "-o", "0.bin", "--force")
    assert entries_in(tmp_path / "0.bin") == expected_entries(GAMES)


def test_large_books_merge_with_the_first_preferred(book_command, tmp_path):
    first = {(key, move): move for key in range(2, 20_000, 2) for move in range(3)}
    second = {(key, 9): 5 for key in range(3, 60_000, 3)}
    for name, entries in [("1.bin", first), ("2.bin", second)]:
        write_book(tmp_path / name, [(*play, weight) for play, weight in entries.items()])
    book_command("merge", "1.bin", "2.bin", "-o", "b.bin", "--prefer-first")
    new = {play: weight for play, weight in second.items() if (play[0], 0) not in first}
    assert entries_in(tmp_path / "b.bin") == first | new


def out_of_order():
    return b"".join(ENTRY.pack(1 if key == 900 else key, 1, 1, 0) for key in range(1, 9000))


@pytest.mark.parametrize(
    ("action", "contents", "cause"),
    [
        ("make", None, "cannot read input"),
        ("make", b"", "no PGN games in input"),
        ("make", b"Dear sir,\nthis is a letter.", "no PGN games in input"),
        ("make", out_of_order(), "input: it is not text"),
        ("make", zstandard.compress(pgn_of(GAMES).encode())[:-9], "input: the file is truncated"),
        ("make", b"1. e4 0-1", "no move scored"),
        ("make", zstandard.compress(b"1. e4 {" + b" " * (9 << 20)), "a game of over 8 MB"),
        ("merge", None, "cannot read the book input"),
        ("merge", b"1. e4 e5 2. Nf3 Nc6 1-0", "input is not a Polyglot book"),
        ("merge", out_of_order(), "input is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line_and_loses_nothing(book_command, tmp_path, action, contents, cause):
    old = write_book(tmp_path / "b.bin", [(1, 2, 3)]).read_bytes()
    if contents is not None:
        (tmp_path / "input").write_bytes(contents)
    status, output, errors = book_command(action, "input", "-o", "b.bin", "--force")
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert cause in errors
    assert (tmp_path / "b.bin").read_bytes() == old
    assert {path.name for path in tmp_path.iterdir()} <= {"b.bin", "input"}
