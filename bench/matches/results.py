"""A match's result, from the line that every runner prints for a finished game."""

import math
import re
import statistics
from collections import Counter, defaultdict

FINISHED = re.compile(r"Finished game (\d+) \((.*) vs (.*)\): (\S+) \{(.*)\}")
POINTS_FOR_WHITE = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
FAULTS = {
    "crashes": "disconnect",
    "stalls": "stall",
    "illegal moves": "illegal move",
    "time losses": "on time|timeout",
}
# cutechess-cli names nobody when the other side has too little material to win.
UNNAMED = "either engine, in drawn games"


def elo_of(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


class MatchScore:
    """From the first engine's side."""

    def __init__(self, engine: str, opponent: str) -> None:
        self.engine, self.opponent = engine, opponent
        self.points: dict[int, float] = {}
        self.faults: dict[str, Counter[str]] = {engine: Counter(), opponent: Counter()}

    def read(self, line: str) -> None:
        if not (finished := FINISHED.search(line)):
            return
        number, white, black, result, reason = finished.groups()
        if (points := POINTS_FOR_WHITE.get(result)) is not None:
            self.points[int(number)] = points if white == self.engine else 1 - points
        culprit = white if "White" in reason else black if "Black" in reason else UNNAMED
        for kind, pattern in FAULTS.items():
            if re.search(pattern, reason):
                self.faults.setdefault(culprit, Counter())[kind] += 1

    @property
    def is_faultless(self) -> bool:
        return not self.faults[self.engine] and UNNAMED not in self.faults

    def elo(self) -> tuple[float, float]:
        """With its 95% margin, from pairs of games: two on one opening are not independent."""
        scores = self._scores_of_pairs()
        score = statistics.mean(self.points.values())
        if len(set(scores)) < 2:
            return elo_of(score), math.inf
        margin = 1.96 * statistics.stdev(scores) / math.sqrt(len(scores))
        return elo_of(score), (elo_of(score + margin) - elo_of(score - margin)) / 2

    def log_likelihood_ratio(self, elo0: float, elo1: float) -> float:
        """Of `elo1` against `elo0`, taking the mean score of the pairs to be normal."""
        # A won and a lost pair are added, so that a few like results do not pass for no variance.
        scores = self._scores_of_pairs()
        mean, padded = statistics.fmean(scores), [*scores, 0, 1]
        variance = statistics.fmean((score - mean) ** 2 for score in padded)
        low, high = score_of(elo0), score_of(elo1)
        return len(scores) * (high - low) * (2 * mean - low - high) / (2 * variance)

    def _scores_of_pairs(self) -> list[float]:
        pairs = defaultdict(list)
        for number, points in self.points.items():
            pairs[(number - 1) // 2].append(points)
        return [statistics.fmean(pair) for pair in pairs.values()]

    def __str__(self) -> str:
        counts = Counter(self.points.values())
        elo, margin = self.elo()
        lines = [
            f"{self.engine} against {self.opponent}: +{counts[1]} ={counts[0.5]} -{counts[0]}, "
            f"{statistics.mean(self.points.values()):.1%}, Elo {elo:+.0f} +/- {margin:.0f}"
        ]
        for name, faults in self.faults.items():
            lines.append(f"{name}: " + ", ".join(f"{faults[kind]} {kind}" for kind in FAULTS))
        return "\n".join(lines)
