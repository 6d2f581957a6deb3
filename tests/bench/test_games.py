import io
import shlex
import subprocess
import sys
from pathlib import Path

import chess
import chess.pgn
import pytest

from bench.matches.clocks import Clock, MatchControl, go_command
from bench.matches.engines import EngineCommand
from bench.matches.games import Contestant, Seat, play_game
from bench.matches.openings import Openings
from bench.matches.pairs import Pair, play_pairs
from bench.matches.results import MatchScore

PUPPET = [sys.executable, str(Path(__file__).with_name("puppet.py"))]


def puppet(name, limit="nodes=1", **options):
    settings = {"Vice": "none", "Score": "0", **options}
    return Contestant(EngineCommand(name, PUPPET), MatchControl.parse(limit), settings)


@pytest.fixture(scope="module")
def play():
    seats = Seat(), Seat()
    yield lambda fen, white, black, adjudicate=False: play_game(
        (seats[0], white), (seats[1], black), chess.Board(fen), adjudicate
    )
    for seat in seats:
        seat.vacate()


@pytest.mark.parametrize(
    ("fen", "result", "reason"),
    [
        ("7k/8/5KQ1/8/8/8/8/8 b - - 0 1", "1/2-1/2", "stalemate"),
        ("7k/6Q1/5K2/8/8/8/8/8 b - - 100 80", "1-0", "Black is checkmated"),
        ("7k/8/8/8/8/8/r7/K7 w - - 0 1", "1/2-1/2", "insufficient"),
        ("7k/8/8/8/8/8/8/R6K w - - 98 80", "1/2-1/2", "fifty"),
        ("7k/8/8/8/8/p7/P7/K7 w - - 0 1", "1/2-1/2", "repetition"),
    ],
)
def test_the_rules_end_a_game_and_its_pgn_replays(play, fen, result, reason):
    game = play(fen, puppet('a "b"'), puppet("c"))
    assert game.result == result and reason in game.reason
    read = chess.pgn.read_game(io.StringIO(game.pgn("1")))
    assert read.end().board().result(claim_draw=True) == read.headers["Result"] == result


@pytest.mark.parametrize(
    ("vice", "kind"),
    [
        ("crash", "crashes"),
        ("illegal", "illegal moves"),
        ("slow", "time losses"),
        ("hang", "stalls"),
    ],
)
def test_a_fault_loses_and_is_counted(play, monkeypatch, vice, kind):
    monkeypatch.setattr("bench.matches.games.STALL_SECONDS", 0.2 if vice == "hang" else 5)
    limit = "0.1" if vice in ("slow", "hang") else "depth=1"
    game = play(chess.STARTING_FEN, puppet("us"), puppet("them", limit, Vice=vice))
    tally = MatchScore("us", "them")
    tally.read(game.announcement(1))
    assert tally.points == {1: 1} and tally.faults == {"us": {}, "them": {kind: 1}}


def test_a_bare_king_does_not_win_on_time(play):
    game = play("7k/8/8/8/8/8/8/R6K w - - 0 1", puppet("a", "0.1", Vice="slow"), puppet("b"))
    assert game.result == "1/2-1/2" and game.is_forfeit


@pytest.mark.parametrize(
    ("white", "black", "result"), [(700, -700, "1-0"), (-900, 900, "0-1"), (900, 900, None)]
)
def test_adjudication_needs_both_to_agree(play, white, black, result):
    sides = puppet("a", Score=str(white)), puppet("b", Score=str(black))
    game = play(chess.STARTING_FEN, *sides, adjudicate=True)
    assert (game.result if "wins by adjudication" in game.reason else None) == result
    assert (len(game.turns) == 8) == bool(result)


def test_a_period_of_the_clock_starts_afresh():
    white, black = Clock(MatchControl.parse("2/1:00+0.5")), Clock(MatchControl.parse("nodes=9"))
    white.charge(10)
    assert go_command(white, white, black) == "go wtime 50500 winc 500 movestogo 1"
    white.charge(1)
    assert go_command(white, white, black) == "go wtime 110000 winc 500 movestogo 2"
    assert go_command(black, white, black) == "go nodes 9"


@pytest.mark.parametrize("text", ["", "0", "nodes=0", "fast", "1+", "-1", "0/1", "st=0"])
def test_a_bad_time_control_is_refused(text):
    with pytest.raises(ValueError, match="SECONDS"):
        MatchControl.parse(text)


def test_each_opening_is_played_with_both_colours(tmp_path):
    (path := tmp_path / "two.pgn").write_text("\ufeff1. e4 e5 *\r\n\r\n1. d4 *\r\n", "utf-8")
    openings = Openings(path, seed=1)
    pairs = [Pair(number, openings[number], puppet("a"), puppet("b")) for number in range(2)]
    played = [game for _, *both in play_pairs(pairs, 2, False) for game in both]
    starts = sorted((game.opening.peek().uci(), game.white) for game in played)
    assert starts == [("d2d4", "a"), ("d2d4", "b"), ("e7e5", "a"), ("e7e5", "b")]


@pytest.fixture
def match(tmp_path):
    """Gives the finished process, and the tags of every game in the file that it names."""
    (openings := tmp_path / "openings.epd").write_text("7k/8/8/8/8/p7/P7/K7 w - -\n")
    engine = shlex.join(PUPPET)

    def match(*words):
        command = [sys.executable, "-m", "bench.match", engine, "--engine", engine, "--tc=nodes=1"]
        command += ["--runner=built-in", "--openings", openings, *words]
        done = subprocess.run(command, capture_output=True, text=True)
        assert "Games: " in done.stdout, done.stderr
        with Path(done.stdout.split("Games: ")[1].strip()).open() as games:
            return done, list(iter(lambda: chess.pgn.read_headers(games), None))

    return match


@pytest.mark.parametrize(
    ("vice", "results", "status"), [("none", ["1/2-1/2"] * 2, 0), ("illegal", ["0-1", "1-0"], 1)]
)
def test_a_match_needs_no_other_runner(match, tmp_path, vice, results, status):
    done, games = match("--games=2", f"--option=Vice={vice}", "--pgn", tmp_path / "games.pgn")
    assert done.returncode == status, done.stderr
    assert [each["Result"] for each in games] == results


def test_a_match_goes_on_from_its_journal_with_its_faults(match, tmp_path):
    journal = tmp_path / "new" / "match.jsonl"
    words = ["--journal", journal, "--option=Vice=illegal"]
    match("--games=6", *words)
    # As a kill leaves it when two pairs are played at once, and the later one ends first.
    heading, first, second, third = journal.read_text().splitlines(keepends=True)
    journal.write_text(heading + first + third + second[:20])
    Path(f"{journal}.pgn").unlink()
    for _ in range(2):
        done, games = match("--games=8", *words)
        assert [each["Round"] for each in games] == ["2", "2", "4", "4"]
        assert "+0 =0 -8" in done.stdout and "8 illegal moves" in done.stdout
        assert done.returncode == 1


def test_a_journal_counts_no_game_of_other_settings(match, tmp_path):
    words = ["--games=2", "--journal", tmp_path / "match.jsonl"]
    for other in [], ["--opponent-tc=nodes=2"], ["--option=Score=5"]:
        done, games = match(*words, *other)
        assert "with 0 games" in done.stdout and len(games) == 2


def test_a_match_that_the_sprt_has_decided_stays_over(match, tmp_path):
    words = ["--journal", tmp_path / "match.jsonl", "--option=Vice=illegal", "--sprt", "0", "50"]
    for _ in range(2):
        done, games = match("--games=100", *words)
        assert "H0 was accepted" in done.stdout and len(games) == 20
