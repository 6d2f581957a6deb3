"""Counts any number of plays in a fixed amount of memory."""

import os
from typing import IO

from coachwhip.book.plays import Play
from coachwhip.book.program import BOOKS
from coachwhip.book.streams import (
    BLOCK_RECORDS,
    LEAST_BLOCK_RECORDS,
    TALLY_BYTES,
    Blocks,
    merged,
    read_from,
    whole_positions,
)
from coachwhip.book.tallies import Tallies, add_plays, close_ranks, empty_table, move_tallies
from coachwhip.errors import SettingError
from coachwhip.native.layout import size_of
from coachwhip.native.memory import reserve, span_of

GROWTH = 4
FIRST_TABLE_SLOTS = 1 << 16  # At least this many, and less than GROWTH times as many.
# What a merge holds for each run, in blocks: they double in size from one round to the next.
BLOCKS_A_RUN = 16


class PlayCounter:
    """The table grows to fit `memory_bytes`. From then on, when full, it goes to `spill`."""

    def __init__(self, memory_bytes: int, spill: IO[bytes]) -> None:
        self._memory_bytes, self._spill = memory_bytes, spill
        self._runs: list[tuple[int, int]] = []
        # While it grows, the smaller table is in memory too.
        self._sizes = [memory_bytes * GROWTH // (GROWTH + 1) // TALLY_BYTES]
        while self._sizes[-1] >= GROWTH * FIRST_TABLE_SLOTS:
            self._sizes.append(self._sizes[-1] // GROWTH)
        self._start_table()

    def add(self, plays: memoryview) -> None:
        while plays := plays[BOOKS[add_plays](self._table, span_of(plays)) * size_of(Play) :]:
            if self._sizes:
                self._grow_table()
            else:
                self._spill_table()

    def finish(self) -> Blocks:
        """Everything that was added, in order."""
        if not self._runs:
            table = self._sorted_table()
            return whole_positions(
                lambda start, size: bytearray(table[start : start + size]),
                0,
                len(table),
                TALLY_BYTES,
            )
        self._spill_table()
        del self._table, self._memory
        share = self._memory_bytes // (len(self._runs) * BLOCKS_A_RUN * TALLY_BYTES)
        records = max(LEAST_BLOCK_RECORDS, min(share, BLOCK_RECORDS))
        read = read_from(self._spill)
        return merged([whole_positions(read, *run, TALLY_BYTES, records) for run in self._runs])

    def _start_table(self) -> None:
        try:
            self._memory = reserve(self._sizes.pop() * TALLY_BYTES)
        except (OSError, OverflowError) as error:
            raise SettingError(f"{self._memory_bytes >> 20} MB of memory is too much") from error
        self._table = Tallies(slots=span_of(self._memory))

    def _grow_table(self) -> None:
        smaller = self._table
        self._start_table()
        BOOKS[move_tallies](smaller, self._table)

    def _sorted_table(self) -> memoryview:
        BOOKS[close_ranks](self._table)
        return self._memory[: self._table.count * TALLY_BYTES]

    def _spill_table(self) -> None:
        start = self._spill.seek(0, os.SEEK_END)
        self._runs.append((start, start + self._spill.write(self._sorted_table())))
        BOOKS[empty_table](self._table)
