"""A network as kernels read it. shape.py says how large each array is, and what it holds."""

from typing import Annotated

from coachwhip.native.kernel import kernel
from coachwhip.native.layout import I8, I16, I32, U8, Array, Int, Record, Span

# The number of pieces chooses an output bucket: weights for all that follows the first layer.
OUTPUT_BUCKETS = 8
MAX_KING_BUCKETS = 32
MAX_WIDTH, WIDTH_STEP = 1024, 64
# Room for one side's sums. The spare ones keep the two sides in different sets of the cache, and a
# teacher has a use for them.
MAX_SUMS = MAX_WIDTH + WIDTH_STEP
MAX_LAYERS, MAX_NEURONS, NEURON_STEP = 3, 64, 16
# The built-in network's shape, for which the code is tuned.
USUAL_WIDTH, USUAL_NEURONS = 384, 32

# The first layer's sums are clipped to 0..FULL_SUM.
FULL_SUM = 255
# In the later layers, weights and activations have this many bits after the point.
FRACTION_BITS = 12
ONE = 1 << FRACTION_BITS
# These bring the product of two clipped sums to nearly ONE, or to 127 for a layer that reads bytes.
PRODUCT_SHIFT, BYTE_PRODUCT_SHIFT = 4, 9
# The sums of such a layer have so many bits more than ONE.
BYTE_LAYER_SHIFT = 1

# Scores are finer than centipawns: a pawn of the training labels is this many.
PAWN_SCORE = 200
MAX_EVALUATION = 20_000


class Layer(Record):
    inputs: Int
    neurons: Int
    biases: Span[I32]
    # One of these is empty.
    weights: Span[I16]
    byte_weights: Span[I8]


class Network(Record):
    width: Int
    # By the king's square, as its own side sees it.
    king_buckets: Annotated[Array[U8], 64]
    first_biases: Span[I16]
    piece_weights: Span[I16]
    threat_weights: Span[I8]  # Empty if the network knows no threats.
    layer_count: Int
    layers: Annotated[Array[Layer], MAX_LAYERS]
    output_biases: Span[I32]
    output_weights: Span[I16]
    # The output, divided by this, is a score.
    output_divisor: Int
    # The score that wins half of all games, which is shown as +1.00.
    even_chance: Int


@kernel
def output_bucket(pieces: Int) -> Int:
    return (pieces - 1) >> 2
