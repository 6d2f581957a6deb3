"""A score as `--json` gives it."""

from coachwhip.driver.reports import Score


def score_record(score: Score) -> dict[str, int | None]:
    return {"centipawns": score.centipawns, "mate": score.mate}
