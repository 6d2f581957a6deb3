import itertools

import chess
import chess.gaviota
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.tablebases import compare_with_gaviota, gaviota_value, in_gaviota_order, random_boards
from coachwhip.board.conversion import position_from
from coachwhip.board.pieces import BLACK, WHITE
from coachwhip.errors import SettingError
from coachwhip.native.memory import span_of
from coachwhip.tablebase.dtm import shelve, value_of
from coachwhip.tablebase.endings import all_endings, ending_named
from coachwhip.tablebase.folders import ON_DEMAND, shipped_tables
from coachwhip.tablebase.generator import solve
from coachwhip.tablebase.index import lineup_of
from coachwhip.tablebase.packed_table import pack, packed_size_range
from coachwhip.tablebase.program import TABLEBASE
from coachwhip.tablebase.statistics import contradiction_in, results_of
from coachwhip.tablebase.survey import find_contradiction
from coachwhip.tablebase.values import NO_VALUE
from tests.reference import reference_path


def test_the_generator_reproduces_the_shipped_tables(generated):
    shipped = shipped_tables(pytest.fail)
    assert sorted(map(str, shipped)) == ["KPK", "KQK", "KRK"]
    known = generated | shipped_tables(pytest.fail, ON_DEMAND)
    for ending in map(ending_named, ["KQKQ", "KQKB"]):  # KQKP leads to these.
        known[ending] = solve(ending, known)
    for ending in map(ending_named, ON_DEMAND):
        assert solve(ending, known) == known[ending]
    assert all(generated[ending] == packed for ending, packed in shipped.items())


@pytest.mark.parametrize(("name", "moves"), [("KQK", 10), ("KRK", 16), ("KPK", 28), ("KQKR", 35)])
def test_the_longest_mates_are_the_published_ones(generated, name, moves):
    assert results_of(ending_named(name), WHITE, generated).longest_mate == moves


def test_king_and_pawn_has_the_published_counts(generated):
    white, black = (results_of(ending_named("KPK"), side, generated) for side in (WHITE, BLACK))
    assert (white.wins, white.draws, white.losses) == (124_960, 38_368, 0)
    assert (black.wins, black.draws, black.losses) == (0, 70_420, 97_604)


@pytest.mark.parametrize("name", ["KQK", "KRK", "KPK", "KQKR"])
def test_distances_equal_gaviota(generated, name):
    boards = in_gaviota_order(
        itertools.islice(random_boards(name), 1000 if len(name) == 3 else 150)
    )
    ending, folder = ending_named(name), reference_path("gaviota")
    assert compare_with_gaviota(ending, generated, boards, folder) == (len(boards), [])


@pytest.mark.parametrize("name", ["KQK", "KRK", "KPK"])
def test_every_value_is_that_of_the_best_move(generated, name):
    assert contradiction_in(ending_named(name), generated) is None


def test_a_wrong_table_contradicts_itself(generated):
    rook, queen = ending_named("KRK"), ending_named("KQK")
    assert contradiction_in(rook, {rook: generated[queen]}) is not None


def test_en_passant_is_allowed_for(generated):
    """Blank tables, all draws, stand in for the four-piece ones that promotions lead to."""
    ending = ending_named("KPKP")
    blanks = {
        each: bytes(packed_size_range(2 * lineup_of(each).side_size).start)
        for each in ending.successors()
    }
    tables = blanks | generated
    tables[ending] = solve(ending, tables)
    shelf = shelve(tables)
    offered = chess.Board("8/8/8/8/Pp6/8/7K/1k6 b - a3 0 1")
    gone = chess.Board("8/8/8/8/Pp6/8/7K/1k6 b - - 0 1")
    with chess.gaviota.PythonTablebase() as gaviota:
        gaviota.add_directory(str(reference_path("gaviota")))
        expected = gaviota_value(gaviota, offered)
    assert TABLEBASE[value_of](shelf, position_from(offered, TABLEBASE)) == expected
    assert TABLEBASE[value_of](shelf, position_from(gone, TABLEBASE)) != expected
    lineup = lineup_of(ending)
    on_a2 = 64**3  # The positions with White's pawn there, which may leap past Black's.
    assert TABLEBASE[find_contradiction](shelf, lineup, 0, on_a2) == -1


def test_there_are_35_endings_each_after_its_dependencies():
    endings = all_endings()
    assert len(set(endings)) == 35
    assert all(each.dependencies() <= set(endings[:place]) for place, each in enumerate(endings))
    needed = sorted(map(str, ending_named("KRKP").dependencies()))
    assert needed == ["KPK", "KQK", "KQKR", "KRK", "KRKB", "KRKN", "KRKR"]


@pytest.mark.parametrize("name", ["KRKP", "krkp", "KRvKP", "KPKR"])
def test_an_ending_has_one_name_however_it_is_written(name):
    assert str(ending_named(name)) == "KRKP"


@pytest.mark.parametrize("name", ["", "KK", "KQRKR", "KXK", "QKK", "KQK\n", "../KQK"])
def test_other_names_are_refused(name):
    with pytest.raises(SettingError):
        ending_named(name)


@given(st.lists(st.sets(st.integers(0, 255), min_size=1, max_size=64), min_size=1, max_size=4))
def test_packing_keeps_every_legal_value(palettes):
    values = bytes(
        value for each in palettes for value in itertools.islice(itertools.cycle(each), 64)
    )
    packed = bytearray(packed_size_range(len(values)).stop)
    assert TABLEBASE[pack](span_of(values), span_of(packed)) in packed_size_range(len(values))
    for index, value in enumerate(values):
        if value != NO_VALUE:
            assert documented_read(packed, index) == value


def documented_read(packed, index):
    """The format, as docs/tablebases.md gives it."""
    row, square = divmod(index, 64)
    rest, width = divmod(int.from_bytes(packed[4 * row : 4 * row + 4], "little"), 8)
    if width == 0:
        return rest
    bitboards = [int.from_bytes(packed[rest + 8 * n :][:8], "little") for n in range(width)]
    place = sum((bitboard >> square & 1) << n for n, bitboard in enumerate(bitboards))
    return packed[rest + 8 * width + place]
