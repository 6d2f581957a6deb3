"""Run with COACHWHIP_EXECUTABLE set to a build, either the folder's program or the one file."""

import bz2
import gzip
import json
import lzma
import os
import re
import select
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import chess
import chess.engine
import chess.polyglot
import pytest
import zstandard

from bench.processes.gui import started_gui
from bench.processes.host import HANG_SECONDS, Host, engine_command
from coachwhip.build_name import build_name
from coachwhip.cli.commands import COMMANDS, NOT_IN_EXECUTABLE
from coachwhip.native.levels import LEVELS
from tests.uci.helpers import EXIT_SECONDS, children_of, is_running, needs_proc, wait_for

pytestmark = pytest.mark.skipif(
    not os.environ.get("COACHWHIP_EXECUTABLE"),
    reason="run `make exe`, and set COACHWHIP_EXECUTABLE=dist/coachwhip/coachwhip",
)
MATE_IN_ONE = "6k1/8/6K1/8/8/8/8/3R4 w - - 0 1"


def run(*arguments, command=None, text="", folder=None, **variables):
    """With next to no environment, as a service or a tournament manager may start it."""
    needed = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP") if name in os.environ}
    return subprocess.run(
        [*(command or engine_command()), *map(str, arguments)],
        input=text,
        cwd=folder,
        env=needed | variables,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=HANG_SECONDS,
    )


def succeed(*arguments, **named):
    done = run(*arguments, **named)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return done.stdout


def copy_into(folder):
    program = Path(engine_command()[0])
    if (program.parent / "_internal").is_dir():
        shutil.copytree(program.parent / "_internal", folder / "_internal", symlinks=True)
    return [shutil.copy(program, folder)]


def test_it_plays_a_game_to_checkmate():
    board = chess.Board()
    with chess.engine.SimpleEngine.popen_uci(engine_command()) as engine:
        assert engine.id["name"] == f"Coachwhip {build_name()}"
        while not board.is_game_over():
            limit = chess.engine.Limit(depth=9 if board.turn else 1)
            board.push(engine.play(board, limit, options={"Skill Level": 20 * board.turn}).move)
    assert board.is_checkmate() and board.result() == "1-0"


@pytest.mark.parametrize("level", LEVELS)
def test_each_instruction_set_searches_the_nodes_that_the_package_does(level):
    version = run("--version", COACHWHIP_CPU=level)
    if "cannot run" in version.stderr:
        pytest.skip(f"this CPU has no {level}")
    assert version.stdout == f"Coachwhip {build_name()} ({level})\n"
    package = subprocess.check_output([sys.executable, "-m", "coachwhip", "bench 8", "quit"])
    built = succeed("bench 8", "quit", COACHWHIP_CPU=level)
    assert built.split()[-4:-2] == package.decode().split()[-4:-2]
    assert built.split()[-3] == "nodes"


def test_it_starts_from_an_accented_folder_and_writes_nothing(tmp_path):
    folder = tmp_path / "mes échecs"
    folder.mkdir()
    command = copy_into(folder)
    before = set(tmp_path.rglob("*"))
    said = succeed(command=command, text="uci\r\ngo depth 3\r\n", folder=folder, HOME=str(folder))
    assert "bestmove" in said and "compil" not in said.lower()
    assert set(tmp_path.rglob("*")) == before


def test_a_missing_library_is_named(tmp_path):
    command = copy_into(tmp_path)
    if not (libraries := list(tmp_path.rglob("engine-x86-64-*"))):
        pytest.skip("the one file has no loose libraries")
    for library in libraries:
        library.unlink()
    done = run("bench", command=command)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert "engine-x86-64" in done.stderr and "missing" in done.stderr


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() - NOT_IN_EXECUTABLE))
def test_each_command_is_there(name):
    assert "example" in succeed(name, "--help")


def test_a_book_is_grown_and_another_made_from_compressed_games(tmp_path):
    games = b'[Result "1-0"]\n\n1. b3 e5 1-0\n\n' * 5
    (tmp_path / "parties à lire.pgn.zst").write_bytes(zstandard.compress(games))
    succeed("book", "make", "parties à lire.pgn.zst", "-o", "made.bin", folder=tmp_path)
    succeed("book", "grow", "--positions", 3, "--nodes", 500, "-o", "grown.bin", folder=tmp_path)
    with chess.polyglot.open_reader(tmp_path / "made.bin") as book:
        assert book.find(chess.Board()).move.uci() == "b2b3"
    with chess.polyglot.open_reader(tmp_path / "grown.bin") as book:
        assert book.find(chess.Board()).move in chess.Board().legal_moves


def test_a_table_is_generated_and_probed(tmp_path):
    succeed("tablebase", "generate", "KRK", "--folder", tmp_path)
    assert list(tmp_path.iterdir())
    assert "Rd8#" in succeed("tablebase", "probe", MATE_IN_ONE, "--folder", tmp_path)


def test_positions_and_games_are_analysed(tmp_path):
    assert "Rd8#" in succeed("analyse", MATE_IN_ONE, "--depth", 3)
    (tmp_path / "game.pgn").write_text("1. f3 e5 2. g4 Qh4# 0-1\n")
    succeed("analyse", "game.pgn", "--depth", 3, "--html", "page.html", folder=tmp_path)
    assert "Qh4#" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_suite_is_run_by_an_outside_engine(tmp_path):
    (tmp_path / "suite.epd").write_text(chess.Board(MATE_IN_ONE).epd() + " bm Rd8#;\n")
    outside = ["--engine", engine_command()[0]]
    report = succeed("epd", "suite.epd", "--depth", 3, "--json", *outside, folder=tmp_path)
    assert json.loads(report)["solved"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has LD_LIBRARY_PATH")
def test_an_outside_engine_gets_the_users_library_path(tmp_path):
    (tmp_path / "suite.epd").write_text(chess.Board(MATE_IN_ONE).epd() + " bm Rd8#;\n")
    engine = "/bin/sh -c 'echo $LD_LIBRARY_PATH > seen'"
    run("epd", "suite.epd", "--engine", engine, folder=tmp_path, LD_LIBRARY_PATH="/my/libraries")
    assert (tmp_path / "seen").read_text() == "/my/libraries\n"


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_compression_and_code_pages_are_recognised(tmp_path, pack):
    (tmp_path / "games").write_bytes(pack('[White "Søren Bjørn"]\n1. b3 1-0'.encode("cp1252")))
    done = run("book", "show", "games", folder=tmp_path)
    assert "b3" in done.stdout and "Windows-1252" in done.stderr, done.stderr


def test_the_study_has_its_kernels():
    assert "h8" in succeed("study", "knight", "a1", "h8")
    assert "Rd8" in succeed("study", "pruning", "--fen", MATE_IN_ONE, "--depth", 2)


def test_a_game_is_played_in_the_terminal(tmp_path):
    succeed("play", "--fen", MATE_IN_ONE, "-o", "game.pgn", text="Rd8\n", folder=tmp_path)
    assert "Rd8# 1-0" in (tmp_path / "game.pgn").read_text()


def test_the_live_page_is_served_and_a_mistake_becomes_a_card(tmp_path):
    with started_gui(tmp_path, "--nodes", 500) as server, server.tab() as tab:
        assert "Play Coachwhip" in server.page()
        (number,) = server.upload(b"1. f3 e5 2. g4 Qh4# 0-1")["numbers"]
        tab.call("review_game", number)
        tab.event("review", lambda progress: progress.get("finished"))
        tab.call("begin_practice", None)
        assert tab.call("give_up", tab.call("card")["card"]["step"])["card"]["due"]
        assert "Traceback" not in server.errors


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    "arguments",
    [
        ["book", "grow", "--positions", "2", "--nodes", "100", "-o", "book.bin"],
        ["play", "--fen", MATE_IN_ONE, "--name", "棋士"],
    ],
)
def test_what_only_a_terminal_shows_is_there(tmp_path, arguments):
    """Progress bars, colours and wide characters each make rich import more."""
    ours, theirs = os.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    command, shown = [*engine_command(), *arguments], b""
    with subprocess.Popen(command, cwd=tmp_path, env={"TERM": "xterm"}, **streams) as process:
        os.close(theirs)
        os.write(ours, b"Rd8\nquit\n")
        with os.fdopen(ours, "rb", buffering=0) as screen, suppress(OSError):
            while select.select([screen], [], [], HANG_SECONDS)[0] and (chunk := screen.read(4096)):
                shown += chunk
        with suppress(subprocess.TimeoutExpired):
            process.wait(EXIT_SECONDS)
        process.kill()
    assert process.returncode == 0 and b"\x1b[" in shown, shown.decode()


@pytest.fixture
def licences():
    folder = Path(engine_command()[0]).with_name("licences")
    if not folder.with_name("_internal").is_dir():
        pytest.skip("the one file is built where it is used, and has no documents")
    return folder


def test_all_that_is_bundled_is_listed_with_its_terms(licences):
    from PyInstaller.archive.readers import pkg_archive_contents

    index = (licences / "README.txt").read_text(encoding="utf-8")
    listed = dict(re.findall(r"^(\S+).*\n((?:    .*\n)+)", index, re.MULTILINE))
    modules = {name.partition(".")[0] for name in pkg_archive_contents(engine_command()[0])}
    owners = metadata.packages_distributions()
    packages = {owner for name in modules - {"coachwhip"} for owner in owners.get(name, [])}
    libraries = {path.name for path in licences.parent.glob("_internal/lib*.so*")}
    assert packages >= {"chardet", "chess", "filelock", "isal", "rich", "xopen", "zlib-ng"}
    assert packages.isdisjoint({"dask", "hypothesis", "numpy", "pandas", "pytest"})
    for name in packages | libraries | {"pyinstaller"}:
        files = listed["Python" if name.startswith("libpython") else name].split()
        assert all((licences / file).stat().st_size for file in files), name
    for name in (name for name in libraries if name.startswith("libssl")):
        texts = [(licences / file).read_text(encoding="utf-8") for file in listed[name].split()]
        assert any("END OF TERMS AND CONDITIONS" in text and "Apache" in text for text in texts)
    # These C libraries are inside packages whose own terms are Python's.
    for package, author in [("isal", "Intel Corporation"), ("zlib-ng", "Jean-loup Gailly")]:
        assert any(author in (licences / file).read_text() for file in listed[package].split())


def test_what_is_under_the_gpl_comes_with_its_source(licences):
    assert not list(licences.parent.rglob("libreadline*"))
    with zipfile.ZipFile(licences / f"chess-{chess.__version__}-source.zip") as source:
        for path in Path(chess.__file__).parent.glob("*.py"):
            assert source.read(f"chess/{path.name}") == path.read_bytes()


def test_train_says_how_to_get_it():
    done = run("train", "data")
    assert done.returncode == 1 and "pip install" in done.stderr


@needs_proc
@pytest.mark.parametrize("ending", ["quit", "kill"])
def test_it_leaves_no_child_and_no_temporary_file(tmp_path, ending):
    with Host(environment={"TMPDIR": str(tmp_path)}) as host:
        host.ask()
        host.ask("go infinite")
        family = [host.process.pid, *children_of(host.process.pid)]
        if ending == "quit":
            host.send("quit")
        else:
            host.process.kill()
        host.process.wait(EXIT_SECONDS)
        wait_for(lambda: not any(map(is_running, family)), EXIT_SECONDS)
    assert not list(tmp_path.iterdir())
