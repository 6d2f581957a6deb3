import pytest
from hypothesis import given
from hypothesis import strategies as st

from coachwhip.native.memory import span_of
from coachwhip.native.program import Program
from coachwhip.search.scores import LEAST_WIN, MATE, MAX_DEPTH
from coachwhip.search.transposition_table import (
    EXACT,
    LOWER_BOUND,
    NO_BOUND,
    Entry,
    TranspositionTable,
    probe,
    store,
)

TABLE = Program("table-tests", probe, store)
KEYS = st.integers(0, 2**64 - 1)


def one_bucket():
    return TranspositionTable(buckets=span_of(bytearray(32)))


def put(table, key, ply=0, **fields):
    TABLE[store](table, key, ply, Entry(**{"bound": LOWER_BOUND, **fields}))


def get(table, key, ply=0, clock=0):
    entry = Entry()
    TABLE[probe](table, key, ply, clock, entry)
    return entry


@given(
    KEYS,
    st.integers(0, 31),
    st.fixed_dictionaries(
        {
            "move": st.integers(0, 65535),
            "value": st.integers(-20_000, 20_000),
            "evaluation": st.integers(-20_000, 20_000),
            "depth": st.integers(0, MAX_DEPTH),
            "bound": st.integers(1, 3),
            "tt_pv": st.booleans(),
        }
    ),
)
def test_every_field_comes_back_under_its_own_key_only(key, age, fields):
    table = one_bucket()
    table.age = age
    put(table, key, **fields)
    assert {name: getattr(get(table, key), name) for name in fields} == fields
    assert get(table, key ^ 1).bound == NO_BOUND


@pytest.mark.parametrize("sign", [1, -1])
def test_a_mate_keeps_its_distance_from_the_position(sign):
    table = one_bucket()
    put(table, 5, ply=10, value=sign * (MATE - 17))
    assert get(table, 5, ply=4).value == sign * (MATE - 11)
    assert get(table, 5, ply=4, clock=93).value == sign * (MATE - 11)
    assert 0 < sign * get(table, 5, ply=4, clock=94).value < LEAST_WIN


def test_the_shallowest_entry_is_replaced_unless_a_deeper_one_is_old():
    table = one_bucket()
    put(table, 1, depth=9)
    put(table, 2, depth=3)
    put(table, 3, depth=6)
    put(table, 4, depth=1)
    assert [bool(get(table, key).bound) for key in (1, 2, 3, 4)] == [True, False, True, True]
    table.age = 5
    put(table, 4, depth=1)
    put(table, 5, depth=1)
    assert [bool(get(table, key).bound) for key in (1, 3, 4, 5)] == [True, False, True, True]


def test_a_deep_result_outlasts_a_shallow_bound_and_its_move_outlasts_no_move():
    table = one_bucket()
    put(table, 1, depth=12, move=77)
    put(table, 1, depth=2, move=88)
    assert get(table, 1).depth == 12
    put(table, 1, depth=2, bound=EXACT)
    assert (get(table, 1).depth, get(table, 1).move) == (2, 77)


def test_an_entry_half_written_by_another_thread_is_a_miss():
    mine, theirs = bytearray(32), bytearray(32)
    table = TranspositionTable(buckets=span_of(mine))
    put(table, 1, value=50)
    put(TranspositionTable(buckets=span_of(theirs)), 2, value=-900)
    mine[:8] = theirs[:8]
    assert get(table, 1).bound == get(table, 2).bound == NO_BOUND
