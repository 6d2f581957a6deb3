"""Opens users' text files, however they were compressed and encoded, a piece at a time."""

import codecs
import io
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, TextIO

from coachwhip.errors import FileError

Advance = Callable[[int], None]
"""Takes the bytes of the file, as stored, that were read since its last call."""

CHUNK_BYTES = 1 << 18
SAMPLE_BYTES = 4096
MAX_LINE_BYTES = 16 << 20

# zstandard has no limit on the output of one call, so the input is kept small: 32 MB at worst.
ZSTD_FEED_BYTES = 1024
ZSTD_MAX_WINDOW = 1 << 31
ZSTD_FRAME, ZSTD_SKIPPED_FRAME = b"\x28\xb5\x2f\xfd", b"\x2a\x4d\x18"
ZIP_ENCRYPTED = 1
ARCHIVED_SUFFIXES = (".pgn", ".epd", ".fen")

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
WIDE_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
DOS_END_MARK = b"\x1a"
CONTROL_CODES = bytes(code for code in range(32) if code not in b"\t\n\v\f\r")
MAX_CONTROL_SHARE = 0.02


@contextmanager
def open_chunks(path: Path, advance: Advance | None = None) -> Iterator[Iterator[bytes]]:
    """The text as UTF-8 with LF line ends, in pieces that may end after any character.

    Opening, and later reading, raise FileError. An empty file is no error.
    """
    with closing(_read(path, advance)) as chunks:
        yield chain([next(chunks, b"")], chunks)


@contextmanager
def open_text(path: Path, advance: Advance | None = None) -> Iterator[TextIO]:
    """`open_chunks` as a stream of lines. It cannot seek."""
    with open_chunks(path, advance) as chunks:
        buffered = io.BufferedReader(_ChunkStream(_with_short_lines(chunks, path)))
        with io.TextIOWrapper(buffered, encoding="utf-8", newline="\n") as stream:
            yield stream


def stored_size(paths: Iterable[Path]) -> int | None:
    """What the calls of `advance` add up to. None if one is a pipe, or cannot be opened."""
    sizes = [path.stat().st_size if path.is_file() else None for path in paths]
    return None if None in sizes else sum(filter(None, sizes))


def _read(path: Path, advance: Advance | None) -> Generator[bytes, None, None]:
    import lzma
    import zipfile
    import zlib

    try:
        with io.BufferedReader(_WatchedFile(path, advance)) as file:
            for index, member in enumerate(_unpack(file)):
                if index:
                    yield b"\n\n"
                yield from filter(None, _with_plain_line_ends(_as_utf8(member)))
    except EOFError as error:
        raise FileError(f"cannot read {path}: the file is truncated") from error
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror or error}") from error
    except (zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise FileError(f"cannot read {path}: it is damaged or truncated ({error})") from error
    except (ValueError, NotImplementedError) as error:  # The latter is a rare zip method.
        raise FileError(f"cannot read {path}: {error}") from error


class _WatchedFile(io.FileIO):
    def __init__(self, path: Path, advance: Advance | None) -> None:
        super().__init__(path)
        self._advance = advance

    def readinto(self, buffer: Any, /) -> int:
        size = super().readinto(buffer) or 0
        if self._advance:
            self._advance(size)
        return size


def _unpack(file: "io.BufferedReader[Any]") -> Iterator[Iterator[bytes]]:
    """The bytes of each text in the file. Only a zip archive has several."""
    import bz2
    import gzip
    import lzma

    magic = file.peek(10)[:10]
    if magic.startswith(b"\x1f\x8b"):
        yield _pieces(gzip.GzipFile(fileobj=file))
    elif magic.startswith(b"BZh"):
        yield _pieces(bz2.BZ2File(file))
    elif magic.startswith(b"\xfd7zXZ"):
        yield _pieces(lzma.LZMAFile(file))  # noqa: SIM115 - _pieces closes it.
    elif magic.startswith(ZSTD_FRAME) or magic[1:].startswith(ZSTD_SKIPPED_FRAME):
        yield _zstd_pieces(file)
    elif magic.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        yield from _zip_members(file)
    else:
        yield _pieces(file)


def _pieces(stream: IO[bytes] | io.BufferedIOBase) -> Iterator[bytes]:
    with stream:
        yield from iter(partial(stream.read, CHUNK_BYTES), b"")


def _zstd_pieces(file: IO[bytes]) -> Iterator[bytes]:
    """Frame by frame, because zstandard's own reader takes a truncated file for a whole one."""
    import zstandard

    decompressor = zstandard.ZstdDecompressor(max_window_size=ZSTD_MAX_WINDOW)
    frame, output = None, bytearray()
    for feed in iter(partial(file.read, ZSTD_FEED_BYTES), b""):
        while feed:
            frame = frame or decompressor.decompressobj()
            try:
                output += frame.decompress(feed)
            except zstandard.ZstdError as error:
                raise ValueError(f"it is damaged ({error})") from error
            feed, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
        while len(output) >= CHUNK_BYTES:
            yield bytes(output[:CHUNK_BYTES])
            del output[:CHUNK_BYTES]
    yield bytes(output)
    if frame:
        raise EOFError


def _zip_members(file: IO[bytes]) -> Iterator[Iterator[bytes]]:
    """The chess files if there are any, so that a README beside them does no harm."""
    import zipfile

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
            yield _pieces(archive.open(member))


def _wide_encoding(sample: bytes) -> str | None:
    """Without a mark, UTF-16 shows by the zero in each ASCII letter."""
    for mark, encoding in WIDE_MARKS.items():
        if sample.startswith(mark):
            return encoding
    even_zeros, odd_zeros = sample[::2].count(0), sample[1::2].count(0)
    if abs(odd_zeros - even_zeros) > len(sample) / 4:
        return "utf-16-le" if odd_zeros > even_zeros else "utf-16-be"
    return None


def _read_as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("coachwhip.windows-1252", _read_as_windows_1252)


def _check_is_text(sample: bytes) -> None:
    sample = sample.rstrip(b"\0").removesuffix(DOS_END_MARK) or sample
    controls = len(sample) - len(sample.translate(None, CONTROL_CODES))
    if controls > MAX_CONTROL_SHARE * len(sample):
        raise ValueError("it is not text, plain or in a .zst, .gz, .bz2, .xz or .zip file")


def _as_utf8(pieces: Iterator[bytes]) -> Iterator[bytes]:
    first = next(pieces, b"")
    sample = first[:SAMPLE_BYTES]
    wide = _wide_encoding(sample)
    _check_is_text(sample.decode(wide, "ignore").encode() if wide else sample)
    errors = "replace" if wide else "coachwhip.windows-1252"
    decoder = codecs.getincrementaldecoder(wide or "utf-8")(errors)
    for piece in chain([first], pieces):
        if not wide and piece.isascii() and not decoder.getstate()[0]:
            yield piece
        else:  # Files that were joined have byte-order marks in the middle too.
            yield decoder.decode(piece).replace("\ufeff", "").encode()
    yield decoder.decode(b"", final=True).encode()


def _with_plain_line_ends(pieces: Iterator[bytes]) -> Iterator[bytes]:
    follows_return = False
    for piece in filter(None, pieces):
        if follows_return:
            piece = piece.removeprefix(b"\n")
        follows_return = piece.endswith(b"\r")
        if b"\r" in piece:
            piece = piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        yield piece.replace(DOS_END_MARK, b"").replace(b"\0", b"")


def _with_short_lines(chunks: Iterator[bytes], path: Path) -> Iterator[bytes]:
    """A reader of lines holds a whole one in memory."""
    line_bytes = 0
    for chunk in chunks:
        last_break = chunk.rfind(b"\n")
        line_bytes = line_bytes + len(chunk) if last_break < 0 else len(chunk) - last_break
        if line_bytes > MAX_LINE_BYTES:
            raise FileError(f"cannot read {path}: a line is over {MAX_LINE_BYTES >> 20} MB long")
        yield chunk


class _ChunkStream(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any, /) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size
