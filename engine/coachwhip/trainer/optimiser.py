"""AdamW."""

from coachwhip.native.kernel import inline_kernel
from coachwhip.native.layout import F32, Float, Span
from coachwhip.native.vectors import (
    F32_LANES,
    load_vector,
    max_lanes,
    min_lanes,
    rough_inverse_root,
    store_vector,
)

MOMENTUM, VARIANCE_MEMORY = 0.9, 0.999
# Gradients are sums over a batch. This damps the steps of inputs that are seldom seen.
EPSILON = 0.004
# Added to each gradient, so that an idle weight's averages never sink into slow denormal numbers.
GRADIENT_FLOOR = 1e-12
# A parameter and its two averages are kept side by side.
STATE = ("parameters", "means", "variances")


@inline_kernel
def adamw_step(
    state: Span[F32], gradient: Span[F32], rate: Float, decay: Float, limit: Float
) -> None:
    """One step. `state` is three times as long as `gradient`: see STATE."""
    count = len(gradient)
    for at in range(0, count, F32_LANES):
        slope = load_vector(gradient, at) + GRADIENT_FLOOR
        mean = load_vector(state, count + at) * MOMENTUM + slope * (1 - MOMENTUM)
        variance = load_vector(state, 2 * count + at) * VARIANCE_MEMORY
        variance += slope * slope * (1 - VARIANCE_MEMORY)
        value = load_vector(state, at) * (1 - rate * decay)
        value -= mean * rate * rough_inverse_root(variance + EPSILON * EPSILON)
        store_vector(state, at, min_lanes(max_lanes(value, -limit), limit))
        store_vector(state, count + at, mean)
        store_vector(state, 2 * count + at, variance)
