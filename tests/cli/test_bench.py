import json
import re
import subprocess

import pytest

from bench.processes.host import Host, engine_command
from coachwhip import Engine, benchmark
from coachwhip.cli.commands import run_command

# What `coachwhip bench` prints. A commit that changes how the engine plays changes this too.
BENCH_NODES = 6_896_434


def bench(*arguments):
    command = [*engine_command(), "bench", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def nodes_in(last_line):
    return int(re.fullmatch(r"(\d+) nodes [1-9]\d* nps", last_line)[1])


def test_the_count_is_the_same_as_text_as_json_and_over_uci():
    nodes = nodes_in(bench("4").stdout.splitlines()[-1])
    report = json.loads(bench("4", "--json").stdout)
    assert (report["depth"], report["nodes"]) == (4, nodes)
    with Host() as host:
        host.send("setoption name MultiPV value 3", "bench 2", "d", "bench 4", "quit")
        totals = [line for line in host.read_to_end() if re.fullmatch(r"\d+ nodes \d+ nps", line)]
    assert 0 < nodes_in(totals[0]) < nodes_in(totals[1]) == nodes


@pytest.mark.parametrize("depth", ["0", "deep"])
def test_a_bad_depth_gets_one_line(depth):
    run = bench(depth)
    assert run.returncode == 2 and run.stderr.count("\n") == 1 and repr(depth) in run.stderr


def test_three_numbers_are_hash_threads_and_depth_as_in_stockfish(monkeypatch, capsys):
    asked = []
    monkeypatch.setattr(benchmark, "Engine", lambda **given: asked.append(given) or Engine(**given))
    assert run_command(["bench", "4", "2", "3", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["depth"] == 3
    assert asked == [{"hash_mb": 4, "threads": 2}]


def test_play_is_as_it_was():
    assert json.loads(bench("--json").stdout)["nodes"] == BENCH_NODES
