"""Opens users' text files, however they were compressed and encoded, a piece at a time.

xopen knows the compression and chardet the encoding.
"""

import codecs
import io
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

from coachwhip.errors import FileError

Advance = Callable[[int], None]
"""Takes the bytes of the file, as stored, that were read since its last call."""
Warn = Callable[[str], None]

CHUNK_BYTES = 1 << 18
MAX_LINE_BYTES = 16 << 20

ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
ZIP_ENCRYPTED = 1
ARCHIVED_SUFFIXES = (".pgn", ".epd", ".fen")
# pzstd, which packs Lichess's games, starts with a frame that xopen does not know.
PZSTD_MARK = b"\x50\x2a\x4d\x18"

# A few names are too little text to choose among every encoding that there is. Windows-1250 is left
# out because moves look like its languages, so that it would be chosen over PGN's own Latin-1.
LIKELY_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
LIKELY_ENCODINGS += ["cp1252", "cp1251"]
# Padding, the end mark of DOS, and byte-order marks, which joined files have in the middle too.
NOT_TEXT = "\0\x1a\ufeff"


@contextmanager
def open_chunks(
    path: Path,
    advance: Advance | None = None,
    encoding: str | None = None,
    warn: Warn | None = None,
) -> Iterator[Iterator[bytes]]:
    """The text as UTF-8 with LF line ends, in pieces that may end after any character.

    `warn` is told of an encoding that had to be assumed, and of bytes that do not fit it.
    Opening, and later reading, raise FileError. An empty file is no error.
    """
    with closing(_read(path, advance, encoding, warn or (lambda _: None))) as chunks:
        yield chain([next(chunks, b"")], chunks)


@contextmanager
def open_text(
    path: Path,
    advance: Advance | None = None,
    encoding: str | None = None,
    warn: Warn | None = None,
) -> Iterator[Iterator[str]]:
    """`open_chunks` as lines, each with its line end."""
    with open_chunks(path, advance, encoding, warn) as chunks:
        yield _lines(chunks, path)


def stored_size(paths: Iterable[Path]) -> int | None:
    """What the calls of `advance` add up to. None if one is a pipe, or cannot be opened."""
    sizes = [path.stat().st_size if path.is_file() else None for path in paths]
    return None if None in sizes else sum(filter(None, sizes))


def _read(
    path: Path, advance: Advance | None, encoding: str | None, warn: Warn
) -> Generator[bytes, None, None]:
    try:
        with io.BufferedReader(_WatchedFile(path, advance)) as file:
            for index, member in enumerate(_unpack(file)):
                if index:
                    yield b"\n\n"
                with member:
                    yield from _as_utf8(
                        _pieces(member), encoding, lambda text: warn(f"{path} {text}")
                    )
    except EOFError as error:
        raise FileError(f"cannot read {path}: the file is truncated") from error
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise FileError(f"cannot read {path}: {cause}") from error
    except Exception as error:  # Each decompressor has an exception of its own.
        raise FileError(f"cannot read {path}: it is damaged or truncated ({error})") from error


class _WatchedFile(io.FileIO):
    def __init__(self, path: Path, advance: Advance | None) -> None:
        super().__init__(path)
        self.name = ""  # xopen would trust it, and browsers unpack files without renaming them.
        self._advance = advance

    def readinto(self, buffer: Any, /) -> int:
        size = super().readinto(buffer) or 0
        if self._advance:
            self._advance(size)
        return size


def _unpack(file: "io.BufferedReader[Any]") -> Iterator[IO[bytes]]:
    """Each text in the file. Of a zip archive, the chess files if it has any, and not a README."""
    import zipfile  # These are imported here, because the engine's start does without them.

    from xopen import xopen

    start = file.peek(len(PZSTD_MARK))
    if not start.startswith(ZIP_MARKS):
        yield xopen(file, "rb", threads=0, format="zst" if start.startswith(PZSTD_MARK) else None)
        return
    with zipfile.ZipFile(file) as archive:
        members = [
            member
            for member in archive.infolist()
            if not member.is_dir() and not member.filename.split("/")[-1].startswith(".")
        ]
        chosen = [each for each in members if each.filename.lower().endswith(ARCHIVED_SUFFIXES)]
        for member in chosen or members:
            if member.flag_bits & ZIP_ENCRYPTED:
                raise ValueError("it needs a password, so unpack it first")
            yield archive.open(member)


def _pieces(stream: IO[bytes]) -> Iterator[bytes]:
    while piece := stream.read(CHUNK_BYTES):
        yield piece + stream.readline(CHUNK_BYTES)


def _as_utf8(pieces: Iterator[bytes], encoding: str | None, warn: Warn) -> Iterator[bytes]:
    """The encoding is settled by the first piece that is more than plain ASCII."""
    decoder, has_warned = None, False
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    for piece in chain(pieces, [b""]):
        if not decoder and (encoding or not piece.isascii() or b"\0" in piece):
            encoding = encoding or encoding_of(piece, warn)
            decoder = codecs.getincrementaldecoder(encoding)("replace")
        text = decoder.decode(piece, final=not piece) if decoder else piece.decode()
        if "\N{REPLACEMENT CHARACTER}" in text and not has_warned:
            warn(f"has letters that cannot be read as {encoding}: --encoding names another")
            has_warned = True
        for letter in NOT_TEXT:
            text = text.replace(letter, "")
        if text := line_ends.decode(text, final=not piece):
            yield text.encode()


def encoding_of(piece: bytes, warn: Warn) -> str:
    """Raises ValueError if it is not text."""
    import chardet

    found = chardet.detect(piece, include_encodings=LIKELY_ENCODINGS, max_bytes=len(piece))
    if not (encoding := found["encoding"]):
        raise ValueError("it is not text, plain or in a .zst, .gz, .bz2, .xz or .zip file")
    if not encoding.lower().startswith("utf"):
        warn(f"is taken to be in {encoding}: if it is not, give --encoding")
    return encoding


def _lines(chunks: Iterator[bytes], path: Path) -> Iterator[str]:
    rest = b""
    for chunk in chunks:
        whole, line_end, rest = (rest + chunk).rpartition(b"\n")
        if len(rest) > MAX_LINE_BYTES:
            raise FileError(f"cannot read {path}: a line is over {MAX_LINE_BYTES >> 20} MB long")
        yield from map(bytes.decode, io.BytesIO(whole + line_end))
    if rest:
        yield rest.decode()
