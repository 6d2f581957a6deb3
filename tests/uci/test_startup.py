"""Two of these tests wait for a compile. The others leave as soon as one is announced."""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import chess
import pytest

from bench.processes.host import notices_in
from coachwhip.native.cache import cache_folder
from coachwhip.resources import PACKAGE_FOLDER
from coachwhip.search.tunables import TUNABLES
from tests.uci.helpers import (
    EXIT_SECONDS,
    children_of,
    is_running,
    needs_compiler,
    needs_proc,
    search,
    wait_for,
    wait_until_idle,
)


def starts_by_compiling(host):
    host.send("uci", "isready")
    assert not notices_in(host.read_until("uciok"))
    return "compil" in host.read_line().lower()


def copy_settled_files(source, target):
    """Without the drafts that a test running alongside may rename at any moment."""
    drafts = shutil.ignore_patterns("*.part", "__pycache__")
    shutil.copytree(source, target, ignore=drafts, dirs_exist_ok=True)


def replacing_modules(folder, names, source):
    for name in names:
        (folder / f"{name}.py").write_text(source)
    return {"PYTHONPATH": os.pathsep.join([str(folder), os.environ.get("PYTHONPATH", str(folder))])}


@needs_compiler
def test_uci_is_answered_before_anything_slow_is_imported(start, tmp_path):
    slow = ["chess", "llvmlite", "numba", "numpy"]
    host = start(environment=replacing_modules(tmp_path, slow, "import time; time.sleep(9999)"))
    host.send("uci")
    assert host.read_until("uciok")[0].startswith("id name")


def test_a_whole_game_is_played_without_numba_or_numpy(start, tmp_path):
    host = start(environment=replacing_modules(tmp_path, ["numba", "numpy"], "raise SystemExit(9)"))
    board = chess.Board()
    host.send("setoption name OwnBook value true")
    while not board.is_game_over():
        board.push_uci(search(host, board, "depth 6" if board.turn else "depth 1").move)
    assert board.ply() > 10


def test_any_working_folder_will_do(start, tmp_path):
    folder = tmp_path / "mes échecs"
    folder.mkdir()
    assert search(start(folder=folder), chess.Board()).move != "0000"
    assert not list(folder.iterdir())


@needs_proc
def test_an_idle_engine_uses_no_cpu_and_has_no_child(start):
    host = start()
    assert any("instruction set" in notice for notice in search(host, chess.Board()).notices)
    wait_until_idle(host.process.pid)
    assert not children_of(host.process.pid)


def test_a_start_that_cannot_work_says_why(start):
    host = start(environment={"COACHWHIP_CPU": "abacus"})
    assert "abacus" in host.read_line() and host.process.wait(EXIT_SECONDS) == 1


@needs_compiler
@needs_proc
@pytest.mark.parametrize("ending", ["quit", "kill"])
def test_ending_the_first_compile_leaves_no_child(start, tmp_path, ending):
    host = start(environment={"COACHWHIP_CACHE": str(tmp_path)})
    assert starts_by_compiling(host)
    (child,) = wait_for(lambda: children_of(host.process.pid))
    if ending == "quit":
        host.send("go depth 1", "quit")
        assert host.process.wait(EXIT_SECONDS) == 0
    else:
        host.process.kill()
    wait_for(lambda: not is_running(child), EXIT_SECONDS)
    assert not list(tmp_path.glob("*.code"))


@needs_compiler
@needs_proc
def test_one_of_eight_compiles_after_a_kill_and_a_truncated_entry(start, tmp_path):
    cache = {"COACHWHIP_CACHE": str(tmp_path)}
    with start(environment=cache) as killed:
        wait_for(lambda: children_of(killed.process.pid))
    (entry,) = [lock.with_suffix(".code") for lock in tmp_path.glob("*.lock")]
    whole = (cache_folder() / entry.name).read_bytes()
    entry.write_bytes(whole[: len(whole) // 2])
    # numba's half of the work is borrowed, to save time.
    copy_settled_files(cache_folder() / "bitcode", tmp_path / "bitcode")

    hosts, compilers, is_over = (
        [start(environment=cache) for _ in range(8)],
        set(),
        threading.Event(),
    )

    def watch():
        while not is_over.wait(0.2):
            compilers.update(children_of(*(host.process.pid for host in hosts)))

    with ThreadPoolExecutor() as pool:
        pool.submit(watch)
        try:
            answers = [search(host, chess.Board()) for host in hosts]
        finally:
            is_over.set()
    assert len(compilers) == 1 and len({answer.move for answer in answers}) == 1
    assert not starts_by_compiling(start(environment=cache))


@needs_compiler
def test_the_tune_variant_comes_up_with_a_home_that_cannot_be_written(start, tmp_path):
    """Two things at once, since each costs a compile. Even root cannot write inside a file."""
    home = tmp_path / "home"
    home.touch()
    places = dict.fromkeys(["HOME", "LOCALAPPDATA", "XDG_CACHE_HOME"], str(home))
    host = start(environment={**places, "COACHWHIP_CACHE": "", "COACHWHIP_VARIANT": "tune"})
    said = host.ask("uci")
    for name, each in TUNABLES.items():
        bounds = f"min {each.minimum} max {each.maximum}"
        assert f"option name {name} type spin default {int(each)} {bounds}" in said
    usual = search(host, chess.Board(), "depth 8").best.number("nodes")
    assert usual == search(start(), chess.Board(), "depth 8").best.number("nodes")
    changes = [f"setoption name {name} value {each.maximum}" for name, each in TUNABLES.items()]
    assert host.ask(*changes, "ucinewgame") == []
    assert search(host, chess.Board(), "depth 8").best.number("nodes") != usual


@needs_compiler
def test_a_cache_from_older_sources_is_not_used(start, tmp_path):
    folder = tmp_path / "mes échecs"
    copy_settled_files(PACKAGE_FOLDER, folder / "coachwhip")
    assert not starts_by_compiling(start(environment={"PYTHONPATH": str(folder)}))
    with (folder / "coachwhip" / "board" / "attacks.py").open("a") as source:
        source.write("EDITED = True\n")
    assert starts_by_compiling(start(environment={"PYTHONPATH": str(folder)}))


@needs_compiler
def test_a_cache_from_another_cpu_is_not_used(start, tmp_path):
    pretence = "import llvmlite.binding as llvm; llvm.get_host_cpu_name = lambda: 'generic'"
    environment = replacing_modules(tmp_path, ["sitecustomize"], pretence)
    assert starts_by_compiling(start(environment=environment))
