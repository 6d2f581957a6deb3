"""The Syzygy files in a list of folders: checked, mapped into memory, and filed by material."""

import mmap
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from coachwhip.board.pieces import Piece
from coachwhip.native.layout import U8, Span
from coachwhip.native.memory import span_of
from coachwhip.native.program import Program
from coachwhip.tablebase.endings import pieces_named
from coachwhip.tablebase.folders import Notice, files_in
from coachwhip.tablebase.syzygy.decoder import measure_symbols
from coachwhip.tablebase.syzygy.header import (
    BLOCK_ALIGNMENT,
    CHECKSUM_BYTES,
    MAGIC_BYTES,
    HeaderError,
    count_sections,
    read_header,
    require,
)
from coachwhip.tablebase.syzygy.position_index import MOST_PIECES
from coachwhip.tablebase.syzygy.wdl_probe import ResultTable, material_unit, slot_for

WDL_SUFFIX, DTZ_SUFFIX = ".rtbw", ".rtbz"
MAGICS = {WDL_SUFFIX: bytes.fromhex("71e8235d"), DTZ_SUFFIX: bytes.fromhex("d7660ca5")}
MOST_NAMED = 8  # Missing files, in a notice.
# While files are read again, the last search and the last setting may each still map them.
MAPPINGS_AT_ONCE = 3


def pieces_in_name(path: Path) -> list[Piece]:
    found = re.fullmatch(r"(K[QRBNP]*)v(K[QRBNP]*)", path.stem)
    if not found or not 3 <= len(path.stem) - 1 <= MOST_PIECES:
        raise HeaderError(f"is not named after an ending of three to {MOST_PIECES} pieces")
    return pieces_named(found[1], found[2])


def check_outside(path: Path) -> None:
    """The name, the first bytes and the length, which both kinds of file have rules for."""
    pieces_in_name(path)
    size = path.stat().st_size
    if not path.is_file() or size == 0:
        raise HeaderError("is empty" if path.is_file() else "is not a file")
    with path.open("rb") as file:
        if not MAGICS[path.suffix.lower()].startswith(file.read(MAGIC_BYTES)):
            raise HeaderError("is not a Syzygy table")
    if size % BLOCK_ALIGNMENT != CHECKSUM_BYTES:
        raise HeaderError("is truncated")


def map_file(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    if sys.platform != "win32":
        with suppress(OSError):
            mapped.madvise(mmap.MADV_RANDOM)
    return mapped


def allow_open_files(count: int) -> None:
    """Python holds a descriptor for each mapped file, and seven pieces take 1,511 of them."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count + 1024 if hard == resource.RLIM_INFINITY else min(count + 1024, hard)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


class SyzygyFiles:
    """Each file that cannot be used gets a notice. Of two sound copies, the first is used."""

    def __init__(self, folders: str, program: Program, notice: Notice) -> None:
        self._program = program
        self._notice = notice
        paths = list(files_in(folders, (WDL_SUFFIX, DTZ_SUFFIX), notice))
        allow_open_files(MAPPINGS_AT_ONCE * len(paths))
        self._slots = (cast(Any, ResultTable) * (4 * len(paths) + 1))()
        self.tables = span_of(self._slots)
        self.wdl: dict[str, Path] = {}
        self.dtz: dict[str, Path] = {}
        for path in paths:
            found = self.wdl if path.suffix.lower() == WDL_SUFFIX else self.dtz
            if path.stem not in found:
                with self._leaving_out(path):
                    file, sections = self._open(path, found is self.dtz)
                    if found is self.wdl:
                        self._add(pieces_in_name(path), file, sections)
                    found[path.stem] = path
        self.most_pieces = max((len(name) - 1 for name in self.wdl), default=0)
        notice(f"found {len(self.wdl)} WDL and {len(self.dtz)} DTZ Syzygy files")
        if missing := self._missing():
            more = f" and {len(missing) - MOST_NAMED} more" if len(missing) > MOST_NAMED else ""
            notice(f"missing Syzygy files: {', '.join(missing[:MOST_NAMED])}{more}")

    @contextmanager
    def _leaving_out(self, path: Path) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._notice(f"cannot read {path}: {error.strerror or error}; it is left out")
        except HeaderError as error:
            self._notice(f"{path} {error}; it is left out")

    def _open(self, path: Path, has_distances: bool) -> tuple[Span[U8], Any]:
        """The mapped file and its sections.

        Files of distances go through this too, though only python-chess reads them: it trusts a
        header, and some damage would keep it in a loop for ever.
        """
        check_outside(path)
        mapped = map_file(path)
        sections, file = read_header(mapped, pieces_in_name(path), has_distances), span_of(mapped)
        require(all(self._program[measure_symbols](file, each.stream) for each in sections))
        return file, sections

    def _add(self, named: list[Piece], file: Span[U8], sections: Any) -> None:
        _, sides = count_sections(named)
        pieces = sections[0].numbering.pieces[: len(named)]
        for swap in (1, 0):
            material = sum(material_unit(piece ^ swap) for piece in pieces)
            self._slots[self._program[slot_for](self.tables, material)] = ResultTable(
                material=material, swap=swap, sides=sides, file=file, sections=span_of(sections)
            )

    def _missing(self) -> list[str]:
        """The twin of each file, and the files that its captures and promotions lead to."""
        from chess.syzygy import all_dependencies

        needed = sorted(
            all_dependencies({*self.wdl, *self.dtz}), key=lambda name: (len(name), name)
        )
        kinds = [(WDL_SUFFIX, self.wdl), (DTZ_SUFFIX, self.dtz)]
        return [name + suffix for suffix, found in kinds for name in needed if name not in found]
