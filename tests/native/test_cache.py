import gc
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from coachwhip.board.pieces import BLACK, ROOK, piece_of
from coachwhip.errors import CompileError
from coachwhip.native import bitcode
from coachwhip.native.bitcode import Order
from coachwhip.native.cache import UNUSED_LIFETIME, cached
from coachwhip.native.program import Program
from coachwhip.native.variants import Variant
from tests.native.samples import SAMPLES


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("COACHWHIP_CACHE", str(tmp_path / "caché"))
    return tmp_path / "caché"


def test_an_entry_is_made_and_announced_once(folder):
    announced = []
    assert cached("entry", lambda: b"first", lambda: announced.append(1)) == b"first"
    assert cached("entry", lambda: b"second", lambda: announced.append(2)) == b"first"
    assert announced == [1]


def test_any_cut_or_changed_byte_makes_the_entry_again(folder):
    cached("entry", lambda: b"code")
    whole = (folder / "entry.code").read_bytes()
    for at, byte in enumerate(whole):
        for damaged in (whole[:at], whole[:at] + bytes([byte ^ 1]) + whole[at + 1 :]):
            (folder / "entry.code").write_bytes(damaged)
            assert cached("entry", lambda: b"again") == b"again"
            assert cached("entry", lambda: b"not again") == b"again"


def test_a_folder_that_cannot_be_written_costs_only_time(folder):
    folder.touch()  # Even root cannot write inside a file.
    assert cached("entry", lambda: b"first") == b"first"
    assert cached("entry", lambda: b"second") == b"second"


def test_a_failure_stores_nothing_and_frees_the_lock(folder):
    with pytest.raises(ZeroDivisionError):
        cached("entry", lambda: bytes(1 // 0))
    assert cached("entry", lambda: b"code") == b"code"


def test_one_of_eight_who_find_nothing_makes_the_entry(folder):
    everyone_has_looked, makers = threading.Barrier(8), []

    def ask(number):
        def make():
            makers.append(number)
            return bytes([number])

        return cached("entry", make, announce=everyone_has_looked.wait)

    with ThreadPoolExecutor(8) as pool:
        answers = set(pool.map(ask, range(8)))
    assert len(makers) == 1 and answers == {bytes(makers)}


def test_only_our_own_unused_entries_are_removed(folder):
    long_ago = time.time() - UNUSED_LIFETIME - 60
    for name in ("coachwhip-unused", "coachwhip-used", "foreign"):
        cached(name, lambda: b"code")
    for entry in folder.glob("*.code"):
        os.utime(entry, (long_ago, long_ago))
    cached("coachwhip-used", lambda: b"code")
    cached("coachwhip-new", lambda: b"code")
    kept = {entry.stem for entry in folder.glob("*.code")}
    assert kept == {"coachwhip-used", "coachwhip-new", "foreign"}


def test_each_variant_and_each_choice_of_entry_points_has_its_own_name():
    choices = [SAMPLES.entries, SAMPLES.entries[1:]]
    names = {Order.of("samples", each, variant).name for each in choices for variant in Variant}
    assert len(names) == len(choices) * len(Variant)


def test_sources_edited_after_the_order_are_not_kept_under_its_name(folder, monkeypatch):
    order = Order.of("samples", SAMPLES.entries, Variant.RELEASE)
    monkeypatch.setattr(bitcode, "fingerprint", lambda modules: "edited")
    with pytest.raises(CompileError, match="sources changed"):
        bitcode.bitcode_for(order)
    assert not list(folder.rglob("*.code"))


def test_a_kernel_outlives_its_program():
    compiled = Program("fleeting", piece_of)[piece_of]
    gc.collect()
    assert compiled(BLACK, ROOK) == piece_of(BLACK, ROOK)
