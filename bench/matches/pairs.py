"""Plays pairs of games, several at once. A pair is one opening, played with both colours."""

import queue
import sys
import threading
from collections.abc import Generator, Iterable
from dataclasses import dataclass

import chess

from bench.matches.games import Contestant, PlayedGame, Seat, play_game

# While one thread writes up a game, another's engine is on the clock until that thread may read.
SWITCH_SECONDS = 0.0005


@dataclass(frozen=True)
class Pair:
    number: int
    """From 0."""
    opening: chess.Board
    first: Contestant
    """Has White in the first game. It is the same engine in every pair, as `second` is."""
    second: Contestant


Played = tuple[Pair, PlayedGame, PlayedGame]


def play_pairs(
    pairs: Iterable[Pair], concurrency: int, adjudicate: bool, restart: bool = False
) -> Generator[Played, None, None]:
    """In the order in which they end. Closing the generator drops the pairs that are under way."""
    sys.setswitchinterval(SWITCH_SECONDS)
    waiting, taking, is_over = iter(pairs), threading.Lock(), threading.Event()
    ended: queue.SimpleQueue[Played | BaseException | None] = queue.SimpleQueue()
    tables = [(Seat(), Seat()) for _ in range(concurrency)]

    def take() -> Pair | None:
        with taking:
            return next(waiting, None)

    def serve(seats: tuple[Seat, Seat]) -> None:
        try:
            while pair := take():
                sides, games = list(zip(seats, (pair.first, pair.second), strict=True)), []
                for white, black in (sides, sides[::-1]):
                    if is_over.is_set():
                        return
                    games.append(play_game(white, black, pair.opening, adjudicate))
                    for seat in seats if restart else ():
                        seat.vacate()
                ended.put((pair, games[0], games[1]))
        except BaseException as error:
            ended.put(error)
        finally:
            for seat in seats:
                seat.vacate()
            ended.put(None)

    threads = [threading.Thread(target=serve, args=[seats], daemon=True) for seats in tables]
    for thread in threads:
        thread.start()
    try:
        for _ in threads:
            while news := ended.get():
                if isinstance(news, BaseException):
                    raise news
                yield news
    finally:
        is_over.set()
        for seats in tables:
            for seat in seats:
                seat.vacate(by_force=True)
        for thread in threads:
            thread.join()
