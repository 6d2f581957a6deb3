from dataclasses import replace

import pytest

from coachwhip.errors import FileError
from coachwhip.evaluation.network_file import BUILT_IN, load_network, read_weights
from tests.evaluation.made_up import SHAPES, write_network, write_sealed


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda _: b"", "empty"),
        (lambda data: data[:5], "truncated"),
        (lambda data: data[:-1], "truncated"),
        (lambda _: b"[Event " * 100, "not a Coachwhip network"),
        (lambda data: data[:8] + b"\7" + data[9:], "format 7"),
        (lambda data: data[:16] + b"\xff" * 4 + data[20:], "no network has its shape"),
        (lambda data: data[:92] + bytes(4) + data[96:], "no network has its shape"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "checksum"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, spoil, cause):
    path = tmp_path / "spoilt.cwn"
    path.write_bytes(spoil(BUILT_IN.read_bytes()))
    with pytest.raises(FileError, match=cause) as raised:
        load_network(path)
    assert str(path) in str(raised.value)


def test_version_2_opens_whole_with_the_plain_scale(tmp_path):
    new = write_network(tmp_path / "new.cwn", SHAPES["format 3"])
    body = new.read_bytes()[16:92] + new.read_bytes()[96:]
    old = write_sealed(tmp_path / "old.cwn", 2, body)
    assert read_weights(old) == replace(read_weights(new), even_chance=200)


@pytest.mark.parametrize("name", ["absent.cwn", ".", "nul\0"])
def test_a_path_that_cannot_be_read_is_named(tmp_path, name):
    with pytest.raises(FileError, match="cannot read the network"):
        load_network(tmp_path / name)
