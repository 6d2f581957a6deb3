"""Which files a review reads and writes. It never writes over one that it reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from coachwhip.errors import FileError, SettingError
from coachwhip.files.outputs import check_output, head_of, is_same_file
from coachwhip.files.receipts import is_as_written
from coachwhip.review.puzzles import SOURCE_TAG, are_our_puzzles
from coachwhip.review.recognising import adds_nothing_to, is_our_page, is_review

OUTPUT_ENDING = ".annotated.pgn"
PACKED_SUFFIXES = (".zst", ".gz", ".bz2", ".xz", ".zip")


@dataclass(frozen=True)
class ReviewPaths:
    inputs: Sequence[Path]
    output: Path
    page: Path | None
    puzzles: Path | None


def plan_paths(
    sources: Sequence[Path],
    output: Path | None,
    page: str | None,
    force: bool = False,
    puzzles: Path | None = None,
    encoding: str | None = None,
    also_read: Sequence[Path] = (),
) -> ReviewPaths:
    """An empty `page` is named after the output. `also_read` are inputs that hold no games."""
    for source in sources:
        if not source.exists():
            raise FileError(f"cannot read {source}: there is no such file, and it is not a FEN")
    output = _uncompressed(output or _default_output(sources))
    page_path = None if page is None else _uncompressed(Path(page or output.with_suffix(".html")))
    if page_path and (page_path.resolve() == output.resolve() or _is_pgn(page_path)):
        raise SettingError(f"the page cannot be called {page_path}: give --html another name")
    found = [path for source in sources for path in _files_in(source)]
    inputs = [path for path in found if not is_same_file(path, output)]

    def is_ours(path: Path) -> bool:
        return is_review(path) and (is_as_written(path) or adds_nothing_to(path, inputs, encoding))

    # In a folder that is being read, our own earlier output is no input. Any other file is.
    is_input = len(inputs) < len(found) and not is_review(output)
    read = [*(found if is_input else inputs), *sources, *also_read]
    check_output(output, is_ours, read, force)
    if page_path:
        check_output(page_path, is_our_page, read, force)
    if puzzles:
        if puzzles.resolve() in [path.resolve() for path in (output, page_path) if path]:
            raise SettingError(f"{puzzles} is another output: give --puzzles another name")
        check_output(_uncompressed(puzzles), are_our_puzzles, read, force)
    return ReviewPaths(inputs, output, page_path, puzzles)


def _unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in PACKED_SUFFIXES else path


def _is_pgn(path: Path) -> bool:
    return _unpacked_name(path).suffix.lower() == ".pgn"


def _default_output(sources: Sequence[Path]) -> Path:
    source = sources[0].resolve() if sources[0].name in ("", "..") else sources[0]
    if len(sources) > 1 or not source.name or not (source.is_file() or source.is_dir()):
        raise SettingError("name the file to write with --output")
    name = _unpacked_name(source).stem if source.is_file() else source.name
    return source.with_name(name + OUTPUT_ENDING)


def _files_in(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    return sorted(
        path
        for path in source.iterdir()
        if _is_pgn(path) and path.is_file()
        if not path.name.startswith(".") and not path.name.endswith(OUTPUT_ENDING)
        if SOURCE_TAG.encode() not in head_of(path)
    )


def _uncompressed(target: Path) -> Path:
    if target.suffix.lower() in PACKED_SUFFIXES:
        raise SettingError(f"{target} would not be compressed: drop the {target.suffix}")
    return target
