"""Variations, repertoires, kept analysis and ranked lessons. Any network judges these alike."""

import json
import os
import re
from pathlib import Path

import pytest

from coachwhip.cli.commands import run_command
from coachwhip.pool import Analyst
from coachwhip.review.reasons import Cause
from tests.support import SCHOLAR, comment_of, games_in

LINES = """[Event "Lines"]

1. e4 e5 (1... c5 {sharp} 2. Nf3 (2. Qg4 d6 3. a3 $1 {mine} Bxg4) 2... d6) 2. Nf3 Nc6
(2... d6 3. d4 Bg4 4. Nxe5 Bxd1) (2... d6 3. d4 Bg4 4. Nxe5) 3. Bc4 Bc5 *
"""
MISSED_MATE = '[Black "B"]\n[FEN "r5k1/5ppp/8/8/8/8/1R3PPP/6K1 b - - 0 {}"]\n\nKf8 *\n'
MISSED_QUEEN = '[White "B"]\n\n1. e4 e5 2. Nf3 Qg5 3. a3 *\n'


@pytest.fixture
def analyse(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def analyse(games, flags=""):
        Path("games.pgn").write_text(games)
        assert run_command(f"analyse games.pgn --nodes 1500 --jobs 1 {flags}".split()) == 0
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in flags else printed

    return analyse


@pytest.fixture
def searched(monkeypatch):
    """The positions, with the limits."""
    searches, search = [], Analyst.search

    def noted(analyst, board, limits, *rest):
        searches.append((board.epd(), limits, analyst.engine.settings.multipv))
        return search(analyst, board, limits, *rest)

    monkeypatch.setattr(Analyst, "search", noted)
    return searches


def annotated():
    return Path("games.annotated.pgn").read_text(encoding="utf-8")


def test_variations_are_said_to_be_left_out_unless_they_are_asked_for(analyse):
    assert "4 variations not reviewed" in analyse(LINES)
    variations = analyse(LINES, "--json")["games"][0]["variations"]
    assert variations == {"count": 4, "reviewed": False, "slips": []}


def test_a_book_says_that_it_leaves_variations_out(analyse, capsys):
    with_null_move = LINES.replace("Bc5 *", "-- *")  # Which the kernels leave to Python.
    Path("lines.pgn").write_text("\n".join([LINES, with_null_move, SCHOLAR]))
    assert run_command(["book", "make", "lines.pgn", "-o", "book.bin", "--min-games", "1"]) == 0
    assert "The variations in 2 of them were not used" in capsys.readouterr().out


def test_a_slip_in_a_variation_is_searched_and_listed_once_and_marked_everywhere(analyse, searched):
    analyse(LINES)
    searched.clear()
    slips = analyse(LINES, "--variations --json")["games"][0]["variations"]["slips"]
    assert len(set(searched)) == len(searched)
    (hung,) = [slip for slip in slips if slip["move"] == "4. Nxe5"]
    assert (hung["after"], hung["kind"]) == ("1. e4 e5 2. Nf3 d6 3. d4 Bg4", "blunder")

    (game,) = games_in(annotated())
    ends = [line.variations[0].variations[0].next() for line in game[0][0][0].variations[1:3]]
    assert [(node.san(), node.nags) for node in ends] == [("Nxe5", {4})] * 2
    own = game[0][1][1].next().next()
    assert (own.nags, comment_of(own).split()[0]) == ({1}, "mine")
    assert "Blunder: a3" in comment_of(own)


def test_reviewing_variations_again_changes_nothing(analyse):
    analyse(LINES, "--variations")
    first = annotated()
    analyse(first, "--variations")
    assert annotated() == first


def test_more_flags_or_games_search_nothing_twice(analyse, searched):
    analyse(SCHOLAR)
    first, earlier = annotated(), set(searched)
    searched.clear()
    run = analyse(SCHOLAR, "--html --player B --puzzles p.pgn --elo 900 --json")
    assert (searched, run["kept"], annotated()) == ([], 1, first)
    assert analyse(f"{SCHOLAR}\n{MISSED_MATE.format(1)}", "--json")["kept"] == 1
    assert searched
    assert not earlier & set(searched)


def test_other_limits_or_a_damaged_entry_are_searched_afresh(analyse):
    analyse(SCHOLAR)
    assert analyse(SCHOLAR, "--json --nodes 1400")["kept"] == 0
    for entry in Path(os.environ["COACHWHIP_ANALYSIS"]).iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    assert [analyse(SCHOLAR, "--json")["kept"] for _ in range(2)] == [0, 1]


def test_a_cache_that_cannot_be_written_costs_only_the_searches(analyse, monkeypatch):
    monkeypatch.setenv("COACHWHIP_ANALYSIS", str(Path("games.pgn", "folder").absolute()))
    assert analyse(SCHOLAR, "--json")["annotated"] == 1


def test_the_rating_comes_from_the_tags_or_the_flag(analyse):
    def last_slip(flags):
        return analyse(f'[WhiteElo "2100"]\n{MISSED_QUEEN}', flags)["games"][0]["slips"][-1]

    tagged, given = last_slip("--json"), last_slip("--json --elo 500")
    assert (tagged["cause"], tagged["rating"], given["rating"]) == ("missed_capture", 2100, 500)
    assert 0 < given["findable"] < tagged["findable"] <= 1


def test_a_repertoire_shows_who_left_it_and_what_it_lacks(analyse):
    Path("lines.pgn").write_text(LINES)
    games = ["e4 e6 d4", "e4 e5 Bc4", "Nf3 Nc6 e4 e5 Bc4 Nf6", "e4 e6", "e4 e5 Nf3"]
    games += ["e4 c5 Nf3 d6 d4"]
    text = "".join(f'[White "A"]\n\n{moves} *\n\n' for moves in games)
    report = analyse(text, "--player A --repertoire lines.pgn --json")["player"]["repertoire"]
    keys = ("game", "move", "left_by", "expected")
    assert [[each[key] for key in keys] for each in report["departures"]] == [
        [1, "1... e6", "opponent", ["e5", "c5"]],
        [2, "2. Bc4", "player", ["Nf3"]],
        [3, "3... Nf6", "opponent", ["Bc5"]],
        [4, "1... e6", "opponent", ["e5", "c5"]],
        [6, "3. d4", None, []],
    ]
    assert [(each["move"], each["games"]) for each in report["uncovered"]] == [
        ("1... e6", [1, 4]),
        ("3... Nf6", [3]),
    ]
    assert "   2  1... e6, after 1. e4" in analyse(text, "--player A --repertoire lines.pgn")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--repertoire games.pgn", "--player"),
        ("--player A --repertoire none.pgn", "none.pgn"),
        ("--player A --repertoire empty.pgn", "no moves in the repertoire"),
        ("--player A --repertoire lines.pgn --puzzles lines.pgn --force", "is an input"),
    ],
)
def test_a_bad_repertoire_is_refused(analyse, capsys, flags, cause):
    for name, text in [("games", SCHOLAR), ("lines", LINES), ("empty", '[Event "?"]\n\n*')]:
        Path(f"{name}.pgn").write_text(text)
    assert run_command(f"analyse games.pgn {flags}".split())
    assert cause in capsys.readouterr().err


def test_puzzles_come_best_first_in_files_that_a_study_takes_whole(analyse):
    games = [*map(MISSED_MATE.format, [1] * 65), MISSED_QUEEN]
    run = analyse("\n".join(games), "--player B --puzzles p.pgn --json")
    assert run["puzzles"] == {"file": "p.pgn", "files": ["p.pgn", "p.2.pgn"], "count": 66}
    parts = [games_in(Path(name).read_text()) for name in run["puzzles"]["files"]]
    assert list(map(len, parts)) == [64, 2]
    worth = {slip["fen"]: slip["worth"] for game in run["games"] for slip in game["slips"]}
    ranks = [worth[puzzle.headers["FEN"]] for part in parts for puzzle in part]
    assert ranks == sorted(ranks, reverse=True) != sorted(ranks)
    assert run["player"]["lessons"][0]["worth"] == ranks[0]

    analyse(MISSED_QUEEN, "--player B --puzzles p.pgn")
    assert not Path("p.2.pgn").exists()
    for name in ("p.2.pgn", "p.pgn"):  # A file that was asked for by that name is no later part.
        analyse(MISSED_QUEEN, f"--player B --puzzles {name}")
    assert Path("p.2.pgn").exists()


def test_moves_in_a_decided_position_give_a_phase_no_accuracy(analyse):
    rout = '[White "A"]\n[FEN "7k/8/8/8/8/8/PPP5/KQ6 w - - 0 60"]\n\n60. Qg1 Kh7 61. a4 *'
    endgame = analyse(rout, "--player A --json")["player"]["phases"]["endgame"]
    assert (endgame["moves"], endgame["undecided_moves"], endgame["accuracy"]) == (2, 0, None)


def test_every_cause_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "review.md").read_text(encoding="utf-8")
    assert set(Cause) <= set(re.findall(r"`(\w+)`", manual))
