"""The positions of `bench`, searched with no help from Python."""

from typing import Annotated

from coachwhip.benchmark import POSITIONS
from coachwhip.board.position import Position
from coachwhip.datagen.self_play import SelfPlay, search_position
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import U8, Array, Int, Record
from coachwhip.native.program import Program


class Bench(Record):
    games: SelfPlay
    positions: Annotated[Array[Position], len(POSITIONS)]
    table: Annotated[Array[U8], 1 << 20]


@kernel
def count_nodes(bench: Bench) -> Int:
    games, nodes = bench.games, 0
    games.nodes = 1500
    for index in range(len(bench.positions)):
        games.position = bench.positions[index]
        search_position(games)
        nodes += games.worker.nodes
    return nodes


BARE_SEARCH = Program("bare-search", count_nodes)
