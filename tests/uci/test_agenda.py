from collections import deque

import pytest

from coachwhip.uci import agenda
from coachwhip.uci.commands import Word
from coachwhip.uci.parser import parse


class CountingQueue(deque):
    looks = 0

    def __iter__(self):
        for task in super().__iter__():
            CountingQueue.looks += 1
            yield task


@pytest.mark.parametrize(
    "lines", ["go depth 1", "go depth 1/isready", "go infinite/stop", "go ponder depth 1/ponderhit"]
)
def test_queued_searches_cost_the_same_each_however_many_wait(monkeypatch, lines):
    monkeypatch.setattr(agenda, "deque", CountingQueue)
    monkeypatch.setattr(CountingQueue, "looks", 0)
    count, answers = 500, []
    queue = agenda.Agenda(lambda: answers.append("readyok"))
    commands = [parse(line, print) for line in lines.split("/")]
    for command in commands * count:
        {Word.STOP: queue.stop, Word.PONDERHIT: queue.ponderhit}.get(
            command, lambda command=command: queue.add(command)
        )()
    for _ in range(count):
        assert queue.take().command is commands[0]
        queue.end_work()
    assert len(answers) == count * ("isready" in lines)
    assert CountingQueue.looks <= 4 * count
