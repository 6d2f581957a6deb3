"""`go mate` proves or refutes a short mate. A long one that is not there may take for ever."""

import chess
import pytest

from bench.processes.host import SearchOutput
from bench.tablebases import known_mates
from coachwhip.client import position_command
from coachwhip.driver.limits import Limits
from coachwhip.uci.agenda import Agenda
from coachwhip.uci.commands import Go
from tests.games import KIWIPETE
from tests.reference import reference_path
from tests.uci.helpers import board_after, search, wait_for

MATE_IN_TWO = "r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 1"
LADDER = "7k/8/8/8/8/8/R7/1R2K1N1 w - - {} 90"


@pytest.fixture
def agenda(monkeypatch):
    monkeypatch.setattr("coachwhip.uci.agenda.MATE_GRACE_SECONDS", 0)
    return Agenda(say_ready=lambda: None)


@pytest.mark.parametrize("move_on", [Agenda.end_input, lambda agenda: agenda.add(Go(Limits()))])
def test_it_is_given_up_once_the_host_has_moved_on(agenda, move_on):
    agenda.add(Go(Limits(mate=1)))
    control = agenda.take().control
    agenda.wait_until_empty(0.05)
    assert not control.is_stopped
    move_on(agenda)
    wait_for(lambda: control.is_stopped)


def test_one_with_another_limit_is_left_to_reach_it(agenda):
    agenda.add(Go(Limits(mate=1, depth=30)))
    agenda.end_input()
    control = agenda.take().control
    agenda.wait_until_empty(0.05)
    assert not control.is_stopped


def test_a_script_gets_its_mate(start):
    host = start()
    host.send(f"position fen {MATE_IN_TWO}", "go mate 2")
    host.close_input()
    assert SearchOutput(host.read_to_end()).check(chess.Board(MATE_IN_TWO)).best.mate == 2


def ask_for_mate(host, board, limits):
    """The mate that it shows, and whether it says that there is none."""
    answer = search(host, board, limits)
    return answer.best.mate, any("there is no mate in" in line for line in answer.lines)


def test_short_problems_are_solved_and_refuted_with_a_move_fewer(host):
    problems = known_mates(reference_path("mates/mates2000.epd"))
    for board, moves in [problem for problem in problems if abs(problem[1]) <= 3]:
        assert ask_for_mate(host, board, f"mate {abs(moves)}") == (moves, False), board.fen()
        if abs(moves) > 1:
            host.ask("ucinewgame")
            assert ask_for_mate(host, board, f"mate {abs(moves) - 1}")[1], board.fen()


@pytest.mark.parametrize(
    ("fen", "limits", "has_mate"),
    [
        (chess.STARTING_FEN, "mate 2", False),
        (chess.STARTING_FEN, "mate 2 movetime 900000", False),
        (MATE_IN_TWO, "mate 2 searchmoves e1g1 a2a3", False),
        ("7k/8/8/8/8/8/8/K7 w - - 0 1", "mate 30", False),
        ("7k/8/8/8/8/8/8/KR6 w - - 0 1", "mate 3", False),  # The tables know a longer one.
        (LADDER.format(97), "mate 2", True),
        (LADDER.format(98), "mate 2", False),
    ],
)
def test_it_ends_and_says_so_where_there_is_none(host, fen, limits, has_mate):
    mate, is_denied = ask_for_mate(host, board_after(fen), limits)
    assert is_denied != has_mate == (mate == 2)


def test_other_limits_still_hold(host):
    assert search(host, chess.Board(), "mate 5 nodes 30000").best.number("nodes") <= 30_100
    assert search(host, chess.Board(), "mate 1 depth 10").best.number("depth") == 10
    assert ask_for_mate(host, board_after(KIWIPETE), "mate 5 movetime 50") == (None, False)


def test_stop_ends_a_proof(host):
    host.send(position_command(board_after(KIWIPETE)), "go mate 5")
    host.read_until("info depth 6")
    said = host.ask("stop")
    assert said[-1].startswith("bestmove") and not any("no mate" in line for line in said)
