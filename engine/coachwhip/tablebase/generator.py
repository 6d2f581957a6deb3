"""Makes tables: each on one thread, and as many at once as their dependencies allow."""

import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter
from pathlib import Path

from coachwhip.board.bitboards import rank_of, seen_by
from coachwhip.board.pieces import colour_of
from coachwhip.errors import FileError
from coachwhip.files.outputs import Output
from coachwhip.native.memory import reserve, span_of
from coachwhip.tablebase.dtm import shelve
from coachwhip.tablebase.endings import Ending, all_endings
from coachwhip.tablebase.index import Lineup, Placing, find_placing, lineup_of
from coachwhip.tablebase.packed_table import pack, packed_size_range
from coachwhip.tablebase.program import TABLEBASE
from coachwhip.tablebase.retrograde import Analysis, seed, spread
from coachwhip.tablebase.storage import path_of, read_table, stored_form
from coachwhip.tablebase.values import CHECKMATED, DRAW


def work_of(ending: Ending) -> int:
    """The unit of progress: indices with White to move."""
    return lineup_of(ending).side_size


def with_dependencies(endings: Iterable[Ending]) -> list[Ending]:
    needed = {needed for ending in endings for needed in {ending, *ending.dependencies()}}
    return [ending for ending in all_endings() if ending in needed]


def slices_of(lineup: Lineup) -> tuple[list[int], int]:
    """Each slice's first index, in the order of solving, and the size of a slice."""
    size = 64 ** (lineup.count - lineup.pawns) if lineup.pawns else lineup.side_size

    def advancement(start: int) -> int:
        placing = Placing()
        find_placing(lineup, start, placing)
        pawns = range(lineup.pawns)
        return sum(rank_of(seen_by(colour_of(lineup.pieces[p]), placing.squares[p])) for p in pawns)

    return sorted(range(0, lineup.side_size, size), key=advancement, reverse=True), size


def solve(
    ending: Ending, known: Mapping[Ending, bytes], advance: Callable[[int], None] = lambda _: None
) -> bytes:
    """The packed table. `known` has the ending's successors."""
    lineup = lineup_of(ending)
    total = 2 * lineup.side_size
    analysis = Analysis(
        lineup=lineup,
        shelf=shelve({successor: known[successor] for successor in ending.successors()}),
        values=span_of(reserve(total)),
        hopes=span_of(reserve(total)),
        best_exits=span_of(reserve(total)),
    )
    starts, size = slices_of(lineup)
    for start in starts:
        both_sides = (start, start + lineup.side_size)
        analysis.deepest = DRAW
        for first in both_sides:
            TABLEBASE[seed](analysis, first, size)
        value = CHECKMATED
        while value <= analysis.deepest:
            for first in both_sides:
                TABLEBASE[spread](analysis, first, size, value)
            value += 1
        advance(size)
    packed = reserve(packed_size_range(total).stop)
    return bytes(packed[: TABLEBASE[pack](analysis.values, span_of(packed))])


class Generator:
    """Fills a folder. Sound files that are there already are kept, so a killed run resumes."""

    def __init__(
        self,
        folder: Path,
        advance: Callable[[int], None],
        warn: Callable[[str], None],
        force: bool = False,
    ) -> None:
        self._folder = folder
        self._force = force
        self._advance = advance
        self._warn = warn
        self._known: dict[Ending, bytes] = {}
        self._outputs: dict[Ending, Output] = {}
        self._is_abandoned = threading.Event()

    def run(
        self, endings: Iterable[Ending], threads: int, report: Callable[[Ending, bool], None]
    ) -> None:
        """`report` is told of each finished table, and whether it had to be made."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"cannot make the folder {self._folder}: {error.strerror}") from error
        endings = with_dependencies(endings)
        for ending in endings:
            self._load_or_plan(ending)
        order = TopologicalSorter({each: each.successors() for each in endings})
        order.prepare()
        running: dict[Future[bool], Ending] = {}
        pool = ThreadPoolExecutor(threads)
        try:
            while order.is_active():
                running |= {pool.submit(self._provide, each): each for each in order.get_ready()}
                # On Windows, only a wait with a time limit lets Ctrl-C through.
                for future in wait(running, timeout=0.2, return_when=FIRST_COMPLETED).done:
                    report(running[future], future.result())
                    order.done(running.pop(future))
        finally:
            self._is_abandoned.set()
            pool.shutdown(cancel_futures=True)

    def _load_or_plan(self, ending: Ending) -> None:
        path = path_of(self._folder, ending)
        try:
            self._known[ending] = read_table(path)
        except FileError as error:
            self._outputs[ending] = Output(path, "tablebase generate", force=self._force)
            if path.exists():
                self._warn(f"{error}; making it again")

    def _provide(self, ending: Ending) -> bool:
        if ending in self._known:
            self._advance(work_of(ending))
            return False
        self._known[ending] = solve(ending, self._known, self._advance_or_abandon)
        self._outputs[ending].write(stored_form(ending, self._known[ending]))
        return True

    def _advance_or_abandon(self, work: int) -> None:
        if self._is_abandoned.is_set():
            raise CancelledError
        self._advance(work)
