"""The one product of matrices that the small layers need, forwards and backwards."""

from typing import Annotated

from coachwhip.native.intrinsics import local
from coachwhip.native.kernel import inline_kernel
from coachwhip.native.layout import F32, Array, Bool, Int, Record, Span
from coachwhip.native.vectors import (
    F32_LANES,
    broadcast,
    load_vector,
    store_vector,
    vector_registers,
)

# Rows are summed together, in half of the registers: each number read from `right` serves them all.
MOST_ROWS_AT_ONCE = 16


class Totals(Record):
    by_row: Annotated[Array[Array[F32]], MOST_ROWS_AT_ONCE, F32_LANES]


@inline_kernel
def multiply(
    result: Span[F32],
    result_step: Int,
    left: Span[F32],
    left_step: Int,
    left_inner_step: Int,
    right: Span[F32],
    right_step: Int,
    rows: Int,
    inner: Int,
    columns: Int,
    adds: Bool,
) -> None:
    """Set `result` to `left` times `right`, or add that to it. A step is from one row to the next.

    Exchanging the two steps of `left` transposes it.
    """
    totals, at_once = local(Totals), min(vector_registers() // 2, MOST_ROWS_AT_ONCE)
    for first in range(0, rows, at_once):
        for column in range(0, columns, F32_LANES):
            for row in range(at_once):
                place = (first + row) * result_step + column
                start = load_vector(result, place) if adds else broadcast(F32, 0)
                store_vector(totals.by_row[row], 0, start)
            for index in range(inner):
                lanes = load_vector(right, index * right_step + column)
                for row in range(at_once):
                    product = lanes * left[(first + row) * left_step + index * left_inner_step]
                    store_vector(
                        totals.by_row[row], 0, load_vector(totals.by_row[row], 0) + product
                    )
            for row in range(at_once):
                place = (first + row) * result_step + column
                store_vector(result, place, load_vector(totals.by_row[row], 0))
