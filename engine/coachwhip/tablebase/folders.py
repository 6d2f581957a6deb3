"""Finding table files, and loading our own."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from coachwhip.cores import on_every_core
from coachwhip.errors import FileError
from coachwhip.resources import shipped_folder
from coachwhip.tablebase.endings import Ending, ending_named
from coachwhip.tablebase.storage import SUFFIX, ending_in, path_of, read_table

Notice = Callable[[str], None]

SHIPPED = ("KQK", "KRK", "KPK")
# Endings whose wins can be too long for the search. Each is read when a game reaches it.
ON_DEMAND = ("KBBK", "KBNK", "KQKN", "KQKP", "KQKR", "KRKB", "KRKN")


def files_in(folders: str, suffixes: tuple[str, ...], notice: Notice) -> Iterator[Path]:
    """The folders are separated as in PATH: by `;` on Windows, and by `:` elsewhere."""
    for name in dict.fromkeys(filter(None, map(str.strip, folders.split(os.pathsep)))):
        try:
            folder = Path(name).expanduser()
            yield from sorted(path for path in folder.iterdir() if path.suffix.lower() in suffixes)
        except (OSError, ValueError, RuntimeError) as error:
            notice(f"cannot read the folder {name}: {getattr(error, 'strerror', None) or error}")


def stamps_in(folders: str) -> dict[Path, int]:
    """When each of our tables was written, to tell whether the folders need reading again."""
    stamps = {}
    for path in files_in(folders, (SUFFIX,), lambda _: None):
        with suppress(OSError):
            stamps[path] = path.stat().st_mtime_ns
    return stamps


def _gather(
    paths: list[Path], results: Iterator[bytes | FileError], notice: Notice
) -> dict[Ending, bytes]:
    tables: dict[Ending, bytes] = {}
    for path, result in zip(paths, results, strict=True):
        if isinstance(result, FileError):
            notice(f"{result}; it is left out")
        else:
            tables.setdefault(ending_in(path), result)
    return tables


def _try_reading(path: Path) -> bytes | FileError:
    try:
        return read_table(path)
    except FileError as error:
        return error


def shipped_tables(notice: Notice, names: Iterable[str] = SHIPPED) -> dict[Ending, bytes]:
    paths = [path_of(shipped_folder("tablebases"), ending_named(name)) for name in names]
    return _gather(paths, map(_try_reading, paths), notice)


def tables_in(folders: str, notice: Notice) -> dict[Ending, bytes]:
    """Every sound table. Each file that is not sound gets a notice."""
    if not folders:
        return {}
    paths = list(files_in(folders, (SUFFIX,), notice))
    return _gather(paths, on_every_core(_try_reading, paths), notice)
