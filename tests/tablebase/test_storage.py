import os
import random
import shutil
import zlib

import chess
import pytest

from bench.tablebases import random_boards
from coachwhip.errors import FileError
from coachwhip.settings import Settings
from coachwhip.tablebase.endings import ending_named
from coachwhip.tablebase.generator import Generator
from coachwhip.tablebase.outcomes import MATING, UNKNOWN
from coachwhip.tablebase.storage import HEADER, MAGIC, VERSION, read_table, stored_form
from tests.tablebase.support import endgames_with, probed, verdict_of

QUEEN_AGAINST_ROOK = chess.Board("8/8/8/3k4/1r6/8/8/Q3K3 w - - 0 1")


def wrapped(stream, size):
    return HEADER.pack(MAGIC, VERSION, b"KRK", size, len(stream), zlib.crc32(stream)) + stream


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda _: b"", "is empty"),
        (lambda sound: sound[:2], "is truncated"),
        (lambda sound: sound[:-1], "is truncated"),
        (lambda sound: sound + b"\n", "is damaged"),
        (lambda _: b"[Event]" * 20, "not a Coachwhip table"),
        (lambda sound: sound[:4] + b"\2" + sound[5:], "format version 2"),
        (lambda sound: sound.replace(b"KRK", b"KQK", 1), "does not hold the table of KRK"),
        (lambda sound: sound[:999] + bytes([sound[999] ^ 1]) + sound[1000:], "checksum"),
        (lambda _: wrapped(zlib.compress(bytes(10)), 10), "is damaged"),
        (lambda _: wrapped(zlib.compress(bytes(10**7)), 9000), "is damaged"),
        (lambda _: wrapped(b"no stream", 9000), "is damaged"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(generated_folder, tmp_path, damage, cause):
    path = tmp_path / "KRK.cwtb"
    path.write_bytes(damage((generated_folder / path.name).read_bytes()))
    with pytest.raises(FileError, match=cause) as raised:
        read_table(path)
    assert str(path) in str(raised.value)


def test_any_changed_byte_of_the_header_is_noticed(generated_folder, tmp_path):
    path = tmp_path / "KRK.cwtb"
    for place in range(HEADER.size):
        contents = bytearray((generated_folder / path.name).read_bytes())
        contents[place] ^= 1
        path.write_bytes(contents)
        with pytest.raises(FileError):
            read_table(path)


def test_bad_files_and_folders_are_left_out_and_the_rest_is_used(generated_folder, tmp_path):
    (tmp_path / "KRK.cwtb").write_bytes(b"")
    (tmp_path / "KQKR.cwtb").mkdir()
    (tmp_path / "notes.cwtb").write_text("text")
    folders = os.pathsep.join(map(str, [tmp_path / "absent", tmp_path, generated_folder]))
    notices = []
    endgames = endgames_with(notices, tablebase_path=folders)
    for name in ["absent", "KRK.cwtb", "KQKR.cwtb", "notes.cwtb"]:
        assert sum(name in notice for notice in notices) == 1
    assert probed(endgames.tables, QUEEN_AGAINST_ROOK)[0] == MATING


def test_the_same_folder_is_read_again_only_if_it_has_changed(generated_folder, tmp_path):
    notices = []
    endgames = endgames_with(notices, tablebase_path=tmp_path)
    shutil.copy(generated_folder / "KQKR.cwtb", tmp_path)
    for _ in range(2):
        endgames.configure(Settings(tablebase_path=str(tmp_path)))
    assert notices == ["found 0 Coachwhip tables", "found 1 Coachwhip tables"]
    assert probed(endgames.tables, QUEEN_AGAINST_ROOK)[0] == MATING


def test_a_shipped_table_of_four_pieces_serves_only_a_root_of_its_own_ending():
    endgames = endgames_with()
    assert probed(verdict_of(endgames, QUEEN_AGAINST_ROOK).tables, QUEEN_AGAINST_ROOK)[0] == MATING
    assert probed(endgames.tables, QUEEN_AGAINST_ROOK) == (UNKNOWN, 0)
    assert verdict_of(endgames, next(random_boards("KRKP"))) is None


def test_noise_under_a_right_checksum_gives_no_false_line(generated, tmp_path):
    ending, chooser = ending_named("KQKR"), random.Random(1)
    noisy = bytearray(generated[ending])
    for _ in range(200_000):
        noisy[chooser.randrange(len(noisy))] = chooser.randrange(256)
    (tmp_path / f"{ending}.cwtb").write_bytes(stored_form(ending, bytes(noisy)))
    endgames = endgames_with(tablebase_path=tmp_path)
    lines = 0
    for _, board in zip(range(300), random_boards("KQKR"), strict=False):
        verdict = verdict_of(endgames, board)
        for mate in verdict.mates if verdict else ():
            lines += 1
            for move in mate.line:
                assert board.is_legal(move)
                board.push(move)
            assert board.is_checkmate()
    assert lines


def test_generating_again_keeps_sound_files_and_remakes_the_others(generated_folder, tmp_path):
    shutil.copy(generated_folder / "KQK.cwtb", tmp_path)
    (tmp_path / "KRK.cwtb").write_bytes((generated_folder / "KRK.cwtb").read_bytes()[:500])
    warnings, made = [], {}
    generator = Generator(tmp_path, lambda _: None, warnings.append, force=True)
    generator.run(
        [ending_named("KPK")], 2, lambda ending, is_new: made.update({str(ending): is_new})
    )
    assert made == {"KQK": False, "KRK": True, "KPK": True}
    assert len(warnings) == 1 and "KRK.cwtb is truncated" in warnings[0]
    assert read_table(tmp_path / "KPK.cwtb") == read_table(generated_folder / "KPK.cwtb")
