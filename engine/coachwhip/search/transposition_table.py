"""The transposition table: what earlier searches found, shared by all threads without a lock.

An entry is one word, and a 16-bit check that mixes the key with that word. If two threads write
at once and the halves come from different positions, the check fails, as for any other miss.
"""

from typing import Annotated

from coachwhip.board.draws import FIFTY_MOVES
from coachwhip.board.moves import NO_MOVE, Move
from coachwhip.board.position import Position
from coachwhip.board.zobrist import Key
from coachwhip.native.intrinsics import clear, multiply_high, prefetch, signed, unsigned
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import U64, Array, AtomicU16, AtomicU64, Bool, Int, Record, Span
from coachwhip.search.scores import LEAST_MATE, LEAST_WIN, MATE, NO_VALUE, Value, is_decisive

NO_BOUND, UPPER_BOUND, LOWER_BOUND, EXACT = range(4)
SLOTS = 3
AGES = 32
# How much depth an entry is worth less for each search since it was written.
DEPTH_PER_AGE = 4
# A result for the same position is kept if it is this much deeper than the new one.
DEEPER_TO_KEEP = 4
CLOCK_STAGE_PLIES = 8


class Bucket(Record):
    """Half a cache line. A word is move, value, evaluation (16 bits each), depth + 1 (8),
    bound (2), whether the position has been on the principal variation (1), and age (5)."""

    words: Annotated[Array[AtomicU64], SLOTS]
    checks: Annotated[Array[AtomicU16], SLOTS]


class TranspositionTable(Record):
    buckets: Span[Bucket]
    age: Int
    # Only a table that one thread has to itself has room here: see `undo_writes`.
    written_keys: Span[Key]
    writes: Int


class Entry(Record):
    """An entry unpacked. After a miss it has no move, no values and NO_BOUND."""

    move: Move
    value: Value
    evaluation: Value
    depth: Int
    bound: Int
    tt_pv: Bool


@inline_kernel
def table_key(position: Position) -> Key:
    """A lead is worth less as the fifty-move rule nears, so each stage of the clock has its own
    entry. Only the check changes, which lets the bucket be fetched before the clock is known."""
    stage = max(position.halfmove_clock // CLOCK_STAGE_PLIES - 1, 0)
    return position.key ^ stage


@kernel
def bucket_of(table: TranspositionTable, key: Key) -> Bucket:
    return table.buckets[multiply_high(key, len(table.buckets))]


@kernel
def check_of(key: Key, word: U64) -> Int:
    return signed((key ^ (unsigned(word * 0x9E37_79B9_7F4A_7C15) >> 48)) & 0xFFFF)


@kernel
def depth_of(word: U64) -> Int:
    return signed(word >> 48 & 255) - 1


@kernel
def searches_since(table: TranspositionTable, word: U64) -> Int:
    return (table.age - signed(word >> 59)) & (AGES - 1)


@kernel
def prefetch_bucket(table: TranspositionTable, key: Key) -> None:
    prefetch(bucket_of(table, key))


@kernel
def value_from_root(stored: Value, ply: Int, halfmove_clock: Int) -> Value:
    """Mates are stored as distances from their own position, which any path can use."""
    if stored == NO_VALUE or not is_decisive(stored):
        return stored
    sign = 1 if stored > 0 else -1
    if abs(stored) >= LEAST_MATE and MATE - abs(stored) > FIFTY_MOVES - halfmove_clock:
        return sign * (LEAST_WIN - 1)  # On this path, the fifty-move rule may come first.
    return stored - sign * ply


@kernel
def is_proof(entry: Entry) -> Bool:
    """A win at least, or a loss at most, which holds at any depth."""
    return entry.bound & (LOWER_BOUND if entry.value > 0 else UPPER_BOUND) != 0 and is_decisive(
        entry.value
    )


@inline_kernel
def probe(table: TranspositionTable, key: Key, ply: Int, halfmove_clock: Int, entry: Entry) -> None:
    bucket = bucket_of(table, key)
    for slot in range(SLOTS):
        word = bucket.words[slot]
        if bucket.checks[slot] == check_of(key, word) and word:
            entry.move = word & 0xFFFF
            entry.value = value_from_root(signed(word << 32) >> 48, ply, halfmove_clock)
            entry.evaluation = signed(word << 16) >> 48
            entry.depth = depth_of(word)
            entry.bound = word >> 56 & 3
            entry.tt_pv = word >> 58 & 1 != 0
            return
    clear(entry)
    entry.value = entry.evaluation = NO_VALUE


@inline_kernel
def probe_tt(table: TranspositionTable, position: Position, ply: Int, entry: Entry) -> None:
    probe(table, table_key(position), ply, position.halfmove_clock, entry)


@inline_kernel
def store(table: TranspositionTable, key: Key, ply: Int, entry: Entry) -> None:
    """Replaces this position's entry, or else the bucket's oldest and shallowest."""
    bucket, move = bucket_of(table, key), entry.move
    victim, least_worth = 0, 256
    for slot in range(SLOTS):
        word = bucket.words[slot]
        if bucket.checks[slot] == check_of(key, word) and word:
            is_deeper = depth_of(word) >= entry.depth + DEEPER_TO_KEEP + 2 * entry.tt_pv
            is_vital = entry.bound == EXACT or is_proof(entry)
            if is_deeper and not is_vital and not searches_since(table, word):
                return
            victim, move = slot, signed(word & 0xFFFF) if move == NO_MOVE else move
            break
        worth = depth_of(word) - DEPTH_PER_AGE * searches_since(table, word) if word else -256
        if worth < least_worth:
            victim, least_worth = slot, worth

    value = entry.value
    if value != NO_VALUE and is_decisive(value):
        value += ply if value > 0 else -ply
    word = unsigned(move | (value & 0xFFFF) << 16 | (entry.evaluation & 0xFFFF) << 32)
    word |= (entry.depth + 1) << 48 | entry.bound << 56 | entry.tt_pv << 58
    word |= table.age << 59
    bucket.words[victim] = word
    bucket.checks[victim] = check_of(key, word)
    if table.writes < len(table.written_keys):
        table.written_keys[table.writes] = key
        table.writes += 1


@kernel
def proves(entry: Entry, beta: Value) -> Bool:
    """Whether the entry's bound settles which side of `beta` the position is on."""
    return entry.bound & (LOWER_BOUND if entry.value >= beta else UPPER_BOUND) != 0


@kernel
def fullness(table: TranspositionTable) -> Int:
    """Thousandths in use by this search, judged from the first thousand buckets."""
    used = 0
    for index in range(1000):
        for slot in range(SLOTS):
            word = table.buckets[index].words[slot]
            used += word != 0 and searches_since(table, word) == 0
    return used // SLOTS


@kernel
def begin_search(table: TranspositionTable) -> None:
    table.age = (table.age + 1) % AGES


@kernel
def undo_writes(table: TranspositionTable) -> None:
    """Empty the table. After a short search, that is a few of its buckets."""
    if table.writes == len(table.written_keys):
        clear(table.buckets)
    else:
        for index in range(table.writes):
            clear(bucket_of(table, table.written_keys[index]))
    table.age = table.writes = 0


@kernel
def clear_buckets(buckets: Span[Bucket]) -> None:
    clear(buckets)
