"""`go mate` with no other limit never ends by itself if there is no such mate."""

import chess
import pytest

from bench.host import Answer
from coachwhip.driver.limits import Limits
from coachwhip.uci.agenda import Agenda
from coachwhip.uci.commands import Go
from tests.uci.helpers import wait_for

MATE_IN_TWO = "r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 1"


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
    assert Answer(host.read_to_end()).check(chess.Board(MATE_IN_TWO)).best.mate == 2
