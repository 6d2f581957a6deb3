"""Kernels on blocks: tallies in order of key and move, with no position split between two."""

from coachwhip.book.polyglot import MAX_WEIGHT
from coachwhip.book.tallies import Tally, add_to, comes_before
from coachwhip.native.intrinsics import copy, local, part, swap_bytes, unsigned
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import U64, Bool, Int, Record, Span

OUT_OF_ORDER = -1


class Counts(Record):
    """How many tallies a merge has taken from each block, and how many it has made."""

    left: Int
    right: Int
    merged: Int


class Written(Record):
    positions: Int
    moves: Int


@kernel
def position_at(block: Span[Tally], start: Int) -> Span[Tally]:
    """The tallies from `start` on that have the same key."""
    end = start + 1
    while end < len(block) and block[end].key == block[start].key:
        end += 1
    return part(block, start, end - start)


@kernel
def insert(block: Span[Tally], count: Int, tally: Tally) -> Int:
    """Into the first `count` of the block, at or near their end. Returns the new count."""
    place = count
    while place > 0 and not comes_before(block[place - 1], tally.key, tally.move):
        place -= 1
    if place < count and block[place].key == tally.key and block[place].move == tally.move:
        add_to(block[place], tally.games, tally.weight)
        return count
    for later in range(count, place, -1):
        copy(block[later], block[later - 1])
    copy(block[place], tally)
    return count + 1


@kernel
def take_position(block: Span[Tally], start: Int, merged: Span[Tally], counts: Counts) -> Int:
    moves = position_at(block, start)
    for index in range(len(moves)):
        counts.merged = insert(merged, counts.merged, moves[index])
    return len(moves)


@kernel
def merge_blocks(
    left: Span[Tally], right: Span[Tally], prefers_left: Bool, merged: Span[Tally], counts: Counts
) -> None:
    """Until either runs out. A position in both is added up, or taken from the left alone."""
    while counts.left < len(left) and counts.right < len(right):
        left_key, right_key = left[counts.left].key, right[counts.right].key
        if left_key <= right_key:
            counts.left += take_position(left, counts.left, merged, counts)
        if left_key == right_key and prefers_left:
            counts.right += len(position_at(right, counts.right))
        elif right_key <= left_key:
            counts.right += take_position(right, counts.right, merged, counts)


@kernel
def read_entries(entries: Span[U64], block: Span[Tally]) -> Int:
    """Returns how many tallies the entries of a book make, or OUT_OF_ORDER."""
    tally, count = local(Tally), 0
    for index in range(len(entries) // 2):
        details = swap_bytes(entries[2 * index + 1])
        tally.key, tally.games = swap_bytes(entries[2 * index]), 1
        tally.move, tally.weight = details >> 48, details >> 32 & MAX_WEIGHT
        if count and tally.key < block[count - 1].key:
            return OUT_OF_ORDER
        if tally.key:  # Some programs keep a header under the key 0.
            count = insert(block, count, tally)
    return count


@kernel
def keep_proven(block: Span[Tally], least_games: Int) -> Int:
    """Drops the moves that were too rare or only lost. Returns how many are left."""
    count = 0
    for index in range(len(block)):
        if block[index].games >= least_games and block[index].weight:
            if count < index:
                copy(block[count], block[index])
            count += 1
    return count


@kernel
def scaled(weight: Int, heaviest: Int) -> Int:
    """To sixteen bits, if the heaviest needs more. A move that had some weight keeps some."""
    if heaviest <= MAX_WEIGHT or not weight:
        return weight
    return max(1, weight * MAX_WEIGHT // heaviest)


@kernel
def write_position(moves: Span[Tally], entries: Span[U64]) -> None:
    """Heaviest first, as the format's readers expect."""
    heaviest = 0
    for index in range(len(moves)):
        heaviest = max(heaviest, moves[index].weight)
    for index in range(len(moves)):
        tally, place = moves[index], 0
        for other in range(len(moves)):
            is_earlier_tie = moves[other].weight == tally.weight and other < index
            place += moves[other].weight > tally.weight or is_earlier_tie
        details = unsigned(tally.move) << 48 | scaled(tally.weight, heaviest) << 32
        entries[2 * place], entries[2 * place + 1] = swap_bytes(tally.key), swap_bytes(details)


@kernel
def write_entries(block: Span[Tally], entries: Span[U64], written: Written) -> None:
    start = 0
    while start < len(block):
        moves = position_at(block, start)
        write_position(moves, part(entries, 2 * start, 2 * len(moves)))
        start += len(moves)
        written.positions += 1
    written.moves += len(block)
