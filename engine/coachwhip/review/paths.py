"""Which files a review reads, and what its outputs are called."""

from collections.abc import Sequence
from pathlib import Path

from coachwhip.errors import FileError, SettingError
from coachwhip.files.outputs import check_writable, is_same_file
from coachwhip.files.receipts import receipts_path
from coachwhip.files.sources import head_of, unpacked_name
from coachwhip.review.puzzles import SOURCE_TAG

OUTPUT_ENDING = ".annotated.pgn"


def usual_output(sources: Sequence[Path]) -> Path:
    source = sources[0].resolve() if sources[0].name in ("", "..") else sources[0]
    if len(sources) > 1 or not source.name or source.is_fifo():
        raise SettingError("name the file to write with --output")
    name = source.name if source.is_dir() else unpacked_name(source).stem
    return source.with_name(name + OUTPUT_ENDING)


def check_names(output: Path | None, page: Path | None, puzzles: Path | None) -> None:
    for path in filter(None, (output, page, puzzles)):
        check_writable(path)
    if page and (_is_pgn(page) or (output and page.resolve() == output.resolve())):
        raise SettingError(f"the page cannot be called {page}: give --html another name")
    if puzzles and puzzles.resolve() in [path.resolve() for path in (output, page) if path]:
        raise SettingError(f"{puzzles} is another output: give --puzzles another name")


def files_in(source: Path, output: Path | None) -> list[Path]:
    """The file itself, or a folder's files of games. What a review wrote there is no input."""
    if not source.exists():
        raise FileError(f"cannot read {source}: there is no such file, and it is not a FEN")
    if not source.is_dir():
        return [source]
    written = output if output and receipts_path(output.resolve()).exists() else None
    return sorted(
        path
        for path in source.iterdir()
        if _is_pgn(path) and path.is_file()
        if not path.name.startswith(".") and not path.name.endswith(OUTPUT_ENDING)
        if not (written and is_same_file(path, written))
        if SOURCE_TAG.encode() not in head_of(path)
    )


def _is_pgn(path: Path) -> bool:
    return unpacked_name(path).suffix.lower() == ".pgn"
