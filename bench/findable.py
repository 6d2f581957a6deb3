"""Compares `findable` with how often people did find a good move, in five bands.

FOLDER holds rated-1250.pgn and rated-1800.pgn. `judge` takes the one game in five that is kept out
of every fit, and exits with status 1 if a band misses its bar. `fit` takes the others, and writes
review/fitted.json. Run it when the network or the model of people changes.

examples:
  python -m bench.findable judge DATA/human
  python -m bench.findable fit DATA/human --positions 3000
"""

import argparse
import json
import math
import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import chess
import chess.pgn

from bench.human.choices import games_in
from coachwhip import Engine
from coachwhip.cli.arguments import whole_number
from coachwhip.opponent.model import FITTED_RATINGS
from coachwhip.pool import Analyst
from coachwhip.review.accuracy import FITTED
from coachwhip.review.coach import Coach
from coachwhip.review.odds import CALIBRATION, calibrated, log_odds, odds_of, rating_in
from coachwhip.review.verdicts import Choice

BANDS, MOST_GAP = 5, 0.1
FIRST_PLY = 10
# Most positions are easy. By how findable one looks at a glance, only one in so many is searched.
SEARCHED_ONE_IN = {0.85: 10, 0.6: 2, 0: 1}
FIT_STEPS = 2000


@dataclass(frozen=True)
class Trial:
    findable: float
    """Before calibration. It owes nothing to the move that was played."""
    was_found: bool
    weight: int


def trials_in(
    game: chess.pgn.Game, engine: Engine, chooser: random.Random
) -> Iterator[Trial | None]:
    """One for each position with a choice. None if it is passed over."""
    coach = Coach(Analyst(engine))
    for node in islice(game.mainline(), FIRST_PLY, None):
        board = node.parent.board()
        if board.legal_moves.count() == 1:
            continue
        rating, survey = rating_in(game.headers, board.turn), coach.searcher.survey(board)
        best, *others = survey.lines
        rough = replace(best, others=tuple(others), opinions=tuple(survey.opinions))
        glance = odds_of(Choice(board, best.line[0], rough, best), rating, (1, 0))
        weight = next(step for least, step in SEARCHED_ONE_IN.items() if glance.findable >= least)
        if chooser.randrange(weight):
            yield None
            continue
        played = coach.choice(board, node.move)
        finding = coach.searcher.finding(board)
        unplayed = coach.surveyed(Choice(board, finding.line[0], finding, finding))
        yield Trial(odds_of(unplayed, rating, (1, 0)).findable, not played.slip, weight)


def trials_of(folder: Path, held_out: bool, positions: int) -> list[Trial]:
    chooser, trials = random.Random(1), list[Trial]()
    with Engine() as engine:
        for rating in FITTED_RATINGS:
            games = games_in(folder / f"rated-{rating}.pgn", held_out)
            met = (trial for game in games for trial in trials_in(game, engine, chooser))
            trials += filter(None, islice(met, positions // len(FITTED_RATINGS)))
    return trials


def fitted_calibration(trials: Sequence[Trial]) -> tuple[float, float]:
    """A logistic regression on the model's log odds, by gradient descent."""
    slope, offset, total = 1.0, 0.0, sum(trial.weight for trial in trials)
    for _ in range(FIT_STEPS):
        errors = [
            (calibrated(each.findable, (slope, offset)) - each.was_found) * each.weight / total
            for each in trials
        ]
        slope -= sum(e * log_odds(each.findable) for e, each in zip(errors, trials, strict=True))
        offset -= sum(errors)
    return round(slope, 2), round(offset, 2)


def widest_gap(trials: Sequence[Trial], calibration: tuple[float, float]) -> float:
    bands: list[list[tuple[float, Trial]]] = [[] for _ in range(BANDS)]
    for trial in trials:
        findable = calibrated(trial.findable, calibration)
        bands[min(int(findable * BANDS), BANDS - 1)].append((findable, trial))
    print("band       searched  findable  found")
    gaps = []
    for number, band in enumerate(bands):
        if not band:
            continue
        total = sum(trial.weight for _, trial in band)
        said = sum(findable * trial.weight for findable, trial in band) / total
        found = sum(trial.was_found * trial.weight for _, trial in band) / total
        spread = math.sqrt(said * (1 - said) * sum(trial.weight**2 for _, trial in band)) / total
        name = f"{number / BANDS:.1f} to {(number + 1) / BANDS:.1f}"
        print(f"{name} {len(band):>8} {said:>9.1%} {found:>6.1%} ± {2 * spread:.1%}")
        gaps.append(abs(said - found))
    return max(gaps)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["judge", "fit"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--positions", type=whole_number(2), default=5000, help="default: 5000")
    options = parser.parse_args()
    trials = trials_of(options.folder, options.action == "judge", options.positions)
    if options.action == "judge":
        sys.exit(widest_gap(trials, CALIBRATION) > MOST_GAP)
    calibration = fitted_calibration(trials)
    widest_gap(trials, calibration)
    fitted = json.loads(FITTED.read_bytes()) | {"findable": calibration}
    FITTED.write_text(json.dumps(fitted) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
