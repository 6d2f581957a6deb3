"""Waiting for a deadline, on a made-up system whose queues time out only as its timer ticks."""

import math
from queue import Empty, SimpleQueue

import pytest

from coachwhip.driver import threads

WINDOWS_TICK = 1 / 64


class CoarseSystem:
    def __init__(self, now):
        self.now = now

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds + 0.0005

    def get(self, block=True, timeout=None):
        if block:
            self.now = math.ceil((self.now + timeout) / WINDOWS_TICK) * WINDOWS_TICK
        raise Empty


@pytest.mark.parametrize("seconds", [0.001, 0.01, 0.02, 0.09, 0.25])
def test_a_wait_ends_in_time_whenever_the_timer_ticks(monkeypatch, seconds):
    for start in (WINDOWS_TICK * step / 20 for step in range(20)):
        monkeypatch.setattr(threads, "time", system := CoarseSystem(start))
        assert threads.next_within(system, seconds) is None
        assert seconds <= system.now - start + 1e-9 < seconds + 0.001


@pytest.mark.parametrize("seconds", [0, 0.005, 60])
def test_what_is_in_the_queue_is_returned(seconds):
    queue = SimpleQueue()
    queue.put("news")
    assert threads.next_within(queue, seconds) == "news"
