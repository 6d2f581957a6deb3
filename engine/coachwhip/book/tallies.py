"""Adds plays up, in a hash table that is always sorted.

Keys are evenly spread, so a key's top bits serve as its slot. A newcomer takes its place in order
and pushes its neighbours along, which leaves nothing to sort at the end.
"""

from coachwhip.board.zobrist import Key
from coachwhip.book.plays import Play
from coachwhip.book.tags import DRAW, UNFINISHED
from coachwhip.native.intrinsics import clear, copy, multiply_high, prefetch
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import U16, U32, Bool, Int, Record, Span

# No key maps to these last slots. They take what is pushed past the end.
SPARE_SLOTS = 1024
MAX_GAMES = 2**32 - 1
PREFETCH_DISTANCE = 12


class Tally(Record):
    """One move in one position. A slot with no games is empty."""

    key: Key
    move: U16
    games: U32
    weight: Int


class Tallies(Record):
    slots: Span[Tally]
    count: Int


@inline_kernel
def home_slot(table: Tallies, key: Key) -> Int:
    return multiply_high(key, len(table.slots) - SPARE_SLOTS)


@inline_kernel
def comes_before(tally: Tally, key: Key, move: Int) -> Bool:
    return tally.key < key or (tally.key == key and tally.move < move)


@inline_kernel
def add_to(tally: Tally, games: Int, weight: Int) -> None:
    tally.games = min(tally.games + games, MAX_GAMES)
    tally.weight += weight


@kernel
def is_full(table: Tallies) -> Bool:
    """Probes grow long past two thirds. An empty last slot is what ends every probe."""
    return 3 * table.count >= 2 * len(table.slots) or table.slots[len(table.slots) - 1].games > 0


@inline_kernel
def tally_for(table: Tallies, key: Key, move: Int) -> Tally:
    slots, slot = table.slots, home_slot(table, key)
    while slots[slot].games and comes_before(slots[slot], key, move):
        slot += 1
    tally = slots[slot]
    if not tally.games or tally.key != key or tally.move != move:
        gap = slot
        while slots[gap].games:
            gap += 1
        for later in range(gap, slot, -1):
            copy(slots[later], slots[later - 1])
        tally.key, tally.move, tally.games, tally.weight = key, move, 0, 0
        table.count += 1
    return tally


@kernel
def add_plays(table: Tallies, plays: Span[Play]) -> Int:
    """Returns how many were added before the table filled up."""
    for index in range(len(plays)):
        if is_full(table):
            return index
        upcoming = plays[min(index + PREFETCH_DISTANCE, len(plays) - 1)]
        prefetch(table.slots[home_slot(table, upcoming.key)])
        play = plays[index]
        weight = DRAW if play.result == UNFINISHED else play.result
        add_to(tally_for(table, play.key, play.move), 1, weight)
    return len(plays)


@kernel
def move_tallies(table: Tallies, larger: Tallies) -> None:
    for slot in range(len(table.slots)):
        tally = table.slots[slot]
        if tally.games:
            add_to(tally_for(larger, tally.key, tally.move), tally.games, tally.weight)


@kernel
def close_ranks(table: Tallies) -> None:
    """Leaves the first `count` slots in order with no gap. Only `empty_table` may follow."""
    count = 0
    for slot in range(len(table.slots)):
        if table.slots[slot].games:
            if count < slot:
                copy(table.slots[count], table.slots[slot])
            count += 1


@kernel
def empty_table(table: Tallies) -> None:
    clear(table.slots)
    table.count = 0
