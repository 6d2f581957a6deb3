"""Runs every example in the tutorial. Each line of output that it shows must really appear."""

import re
import shlex
from pathlib import Path

import pytest

from coachwhip.cli.commands import run_command

PAGE = Path(__file__).parents[2] / "docs" / "tutorial.md"
TEXT = PAGE.read_text(encoding="utf-8")


def blocks(language):
    found = re.findall(rf"^```{language}\n(.*?)^```", TEXT, re.MULTILINE | re.DOTALL)
    assert found
    return found


def assert_shows(output, shown):
    real = iter(output.splitlines())
    for line in shown:
        assert line == "..." or line in real, f"{line!r} is not in\n{output}"


@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block.splitlines()[0])
def test_a_command(capsys, monkeypatch, tmp_path, block):
    monkeypatch.chdir(tmp_path)
    command, *shown = block.splitlines()
    assert run_command(shlex.split(command.removeprefix("$ coachwhip "))) == 0
    assert_shows(capsys.readouterr().out, shown)


@pytest.mark.parametrize("block", blocks("python"), ids=lambda _: "python")
def test_a_program(capsys, block):
    exec(block, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", block, re.MULTILINE)


def test_links_into_the_source_find_what_they_name():
    links = re.findall(r"\[([^]]+)\]\(([^)]+\.py)\)", TEXT)
    assert links
    for label, target in links:
        source = (PAGE.parent / target).read_text(encoding="utf-8")
        if name := re.fullmatch(r"`(\w+)`", label):
            assert re.search(rf"^(def|class) {name[1]}\b", source, re.MULTILINE), label
