import os
import stat

import pytest

from coachwhip.files.drafts import replacing


def write(path, contents):
    with replacing(path) as stream:
        stream.write(contents)


@pytest.mark.skipif(os.name == "nt", reason="Windows has other links and permissions")
def test_a_link_stays_a_link_and_a_private_file_stays_private(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write(link, b"new")
    assert (link.is_symlink(), real.read_bytes()) == (True, b"new")
    assert stat.S_IMODE(real.stat().st_mode) == 0o600


def test_an_error_leaves_the_old_file_and_nothing_else(tmp_path):
    write(tmp_path / "book", b"old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "book") as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_what_a_kill_left_is_cleared_but_not_what_is_being_written(tmp_path):
    for name in (".book.1.part", ".book.mine.part"):
        (tmp_path / name).write_bytes(b"half")
    with replacing(tmp_path / "book") as slower:
        slower.write(b"slower")
        slower.flush()
        for path in tmp_path.iterdir():
            os.utime(path, (0, 0))
        write(tmp_path / "book", b"quicker")
    assert (tmp_path / "book").read_bytes() == b"slower"
    assert {path.name for path in tmp_path.iterdir()} == {"book", ".book.mine.part"}
