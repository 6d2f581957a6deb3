"""The positions of people's games that a growing book should answer, sound or not."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import chess

from coachwhip.errors import FileError
from coachwhip.files.texts import Warn
from coachwhip.grower.analysis import name_of
from coachwhip.pgn.games import games_in_file

MOST_GAMES = 20_000  # Of each file.
# By ply: each position's name, and its interest.
Seeds = Sequence[dict[str, float]]


def seeds_in(paths: Sequence[Path], depth: int, encoding: str | None, warn: Warn) -> Seeds:
    """Interest is the square root of the share of a file's games, so rare lines get some too."""
    seeds: list[dict[str, float]] = [{} for _ in range(depth)]
    for path in paths:
        counts = _count_positions(path, depth, encoding, warn)
        if not (games := counts[0, name_of(chess.Board())]):
            raise FileError(f"{path} has no game from the usual start")
        for (ply, name), count in counts.items():
            seeds[ply][name] = max(seeds[ply].get(name, 0), (count / games) ** 0.5)
    return seeds


def _count_positions(
    path: Path, depth: int, encoding: str | None, warn: Warn
) -> Counter[tuple[int, str]]:
    counts: Counter[tuple[int, str]] = Counter()
    games = games_in_file(path, encoding, warn)
    for game in islice(games, MOST_GAMES):
        if (board := game.start) == chess.Board():
            counts[0, name_of(board)] += 1
            for ply, played in enumerate(game.plies[: depth - 1], 1):
                board.push(played.move)
                counts[ply, name_of(board)] += 1
    if next(games, None):
        warn(f"{path}: only the first {MOST_GAMES:,} games are used")
    return counts
