import bz2
import codecs
import gzip
import io
import lzma
import random
import zipfile

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from coachwhip.errors import FileError
from coachwhip.files import texts
from coachwhip.files.texts import open_chunks, open_text, stored_size

GAME = '[White "Réti"]\n[Black "Grünfeld"]\n\n1. Nf3 {the “best”} d5 1-0\n'
WESTERN_NAMES = ["Vachier-Lagrève", "Søren Bjørn", "Muñoz"]
LONG_TEXT = "".join(f"{number * number} é\n" for number in range(60_000))


def zipped(*members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in members:
            archive.writestr(name, contents)
    return buffer.getvalue()


def zstd_in_parallel(data):
    """As pzstd writes it: several frames, each after one that is to be skipped."""
    skipped = b"\x50\x2a\x4d\x18\x04\0\0\0size"
    return b"".join(skipped + zstandard.compress(half) for half in (data[:999], data[999:]))


PACKERS = {
    "gz": lambda data: gzip.compress(data, 1),
    "bz2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "zst": zstandard.ZstdCompressor(write_checksum=True).compress,
    "pzstd": zstd_in_parallel,
    "zip": lambda data: zipped(("games.pgn", data)),
}


@pytest.fixture
def read(tmp_path):
    def read(contents):
        (tmp_path / "games").write_bytes(contents)
        with open_text(tmp_path / "games") as stream:
            return "".join(stream)

    return read


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_every_encoding_and_line_end_gives_the_same_text(read, encoding, line_end):
    assert read(GAME.replace("\n", line_end).encode(encoding)) == GAME


def test_joined_files_lose_their_marks(read):
    assert read(GAME.encode() + codecs.BOM_UTF8 + GAME.encode() + b"\x1a\0\0") == 2 * GAME


def read_with_warnings(path, encoding=None):
    warnings = []
    with open_text(path, encoding=encoding, warn=warnings.append) as stream:
        return "".join(stream), " ".join(warnings)


@pytest.mark.parametrize(
    ("words", "page", "plain_lines"),
    [
        ("Каспаров, Гарри", 1251, 0),
        *((name, 1252, lines) for name in WESTERN_NAMES for lines in (0, 20_000)),
    ],
)
def test_a_code_page_is_recognised_and_named(tmp_path, words, page, plain_lines):
    text = "1. e4 e5 2. Nf3 *\n" * plain_lines + f'[White "{words}"]\n\n1. e4 *\n'
    (tmp_path / "games").write_bytes(text.encode(f"cp{page}"))
    found, warnings = read_with_warnings(tmp_path / "games")
    assert found == text
    assert f"Windows-{page}" in warnings


def test_a_named_encoding_is_believed_and_what_does_not_fit_it_is_said(tmp_path):
    (tmp_path / "games").write_bytes("Şahin".encode("cp1254"))
    assert read_with_warnings(tmp_path / "games", "cp1254") == ("Şahin", "")
    assert "cannot be read as utf-8" in read_with_warnings(tmp_path / "games", "utf-8")[1]


@settings(max_examples=30)
@given(st.text("ab éü\n", max_size=40), st.sampled_from(["utf-8", "cp1252", "utf-16"]))
def test_a_chunk_may_end_inside_a_letter_or_a_line_end(tmp_path_factory, text, encoding):
    path = tmp_path_factory.getbasetemp() / "chunked"
    path.write_bytes(f"start{text}".replace("\n", "\r\n").encode(encoding))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(texts, "CHUNK_BYTES", 5)
        with open_chunks(path, encoding=encoding) as chunks:
            assert b"".join(chunks).decode() == f"start{text}"


@pytest.mark.parametrize("packer", PACKERS)
def test_compression_is_known_by_content(read, packer):
    assert read(PACKERS[packer](LONG_TEXT.encode())) == LONG_TEXT


@pytest.mark.parametrize("packer", PACKERS)
def test_a_truncated_or_damaged_file_is_named(read, packer):
    whole = PACKERS[packer](LONG_TEXT[:20_000].encode())
    with pytest.raises(FileError, match=r"games.*truncated"):
        read(whole[: len(whole) // 2])
    with pytest.raises(FileError, match="games"):
        read(whole[:50] + bytes(200) + whole[250:])


def test_a_zip_gives_its_chess_files_in_order(read):
    archive = zipped(
        ("README.txt", "Hello"),
        ("a.PGN", GAME.encode("utf-16")),
        ("__MACOSX/._a.PGN", bytes(99)),
        ("more/b.pgn", GAME),
    )
    assert read(archive) == f"{GAME}\n\n{GAME}"


@pytest.mark.parametrize("contents", [random.Random(1).randbytes(5000), bytes(100)], ids=len)
def test_a_foreign_file_is_refused(read, contents):
    with pytest.raises(FileError, match="games: it is not text"):
        read(contents)


@pytest.mark.parametrize("name", ["absent.pgn", "."])
def test_a_file_that_cannot_be_opened_is_named_at_once(tmp_path, name):
    with pytest.raises(FileError, match=tmp_path.name), open_chunks(tmp_path / name):
        pytest.fail("opened")


def test_an_empty_file_is_an_empty_text(read):
    assert read(b"") == ""


def test_an_endless_line_is_refused(read):
    with pytest.raises(FileError, match="a line is over 16 MB"):
        read(zstandard.compress(b"x" * (17 << 20)))


def test_progress_adds_up_to_the_stored_size(tmp_path):
    path = tmp_path / "games.gz"
    path.write_bytes(gzip.compress(GAME.encode()))
    steps = []
    with open_text(path, steps.append) as stream:
        assert list(stream) == GAME.splitlines(keepends=True)
    assert sum(steps) == stored_size([path]) == path.stat().st_size
