"""What the trainer makes small: the squared error of expected points."""

from coachwhip.datagen.samples import SIDE_LINE, Sample
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Float, Int

# The output is the log-odds of the game's points, and one unit of it is this many centipawns.
CENTIPAWNS_PER_LOGIT = 160
# Beyond so many logits the points hardly change. A slight slope keeps larger leads in their order.
TAIL_START, TAIL_SLOPE, HIGHEST_SCORE = 3.0, 0.02, 2500


@kernel
def logistic(logit: Float) -> Float:
    """Kernels have no `exp`: take the series at a 64th of the argument, and square six times."""
    x = -max(-20.0, min(logit, 20.0)) / 64
    power = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x / 120))))
    for _ in range(6):
        power *= power
    return 1 / (1 + power)


@kernel
def tail_of(logit: Float) -> Float:
    return TAIL_SLOPE * (logit - max(-TAIL_START, min(logit, TAIL_START)))


@kernel
def target_of(sample: Sample, result_share: Float) -> Float:
    logit = max(-HIGHEST_SCORE, min(sample.score, HIGHEST_SCORE)) / CENTIPAWNS_PER_LOGIT
    points = logistic(logit)
    if sample.result != SIDE_LINE:
        points += result_share * (sample.result / 2 - points)
    return points + tail_of(logit)


@kernel
def error_of(logit: Float, sample: Sample, result_share: Float) -> tuple[Float, Float]:
    """And how quickly it grows with the logit."""
    points, tail = logistic(logit), tail_of(logit)
    error = points + tail - target_of(sample, result_share)
    return error, points * (1 - points) + TAIL_SLOPE * (tail != 0)


@kernel
def decorrelated(error: Float, total: Float, count: Int, correlation: Float) -> Float:
    """Generalised least squares, for one of `count` errors of a chain that add up to `total`.

    What they have in common is one mistake, not several, so it counts for less. How they differ
    is what a search chooses its moves by, and counts for more.
    """
    common = total * correlation / (1 + (count - 1) * correlation)
    return (error - common) / (1 - correlation)
