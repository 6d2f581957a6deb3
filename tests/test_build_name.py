"""With git as the oracle, in a repository made for the test."""

import shutil
import subprocess
import zipfile

import pytest

from coachwhip import __version__
from coachwhip.build_name import STAMP, build_name
from shipping.places import ROOT
from shipping.stamp import write_stamp

PLACE = STAMP.relative_to(ROOT)


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "clone"
    (folder / PLACE).parent.mkdir(parents=True)
    (folder / PLACE).write_text("$Format:%h %D$\n")
    shutil.copy(ROOT / ".gitattributes", folder)
    for command in ["init", "add .", "commit -m first"]:
        git(folder, *command.split())
    return folder


def git(folder, *arguments):
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    return subprocess.check_output(["git", *author, *arguments], cwd=folder, text=True)


def between_releases(clone):
    return f"{__version__}+{git(clone, 'rev-parse', 'HEAD')[:7]}"


@pytest.mark.parametrize("command", ["status", "pack-refs --all", "checkout --detach"])
def test_a_clone_says_its_commit(clone, command):
    git(clone, *command.split())
    assert build_name(clone / PLACE) == between_releases(clone)


def test_a_worktree_says_its_own_commit(clone):
    git(clone, "worktree", "add", other := clone.with_name("other"))
    git(other, "commit", "--allow-empty", "-m", "second")
    assert build_name(other / PLACE) == between_releases(other) != between_releases(clone)


@pytest.mark.parametrize("tag", [f"v{__version__}", "v0.1"])
def test_a_build_or_an_archive_says_its_commit_unless_it_is_the_release(clone, tmp_path, tag):
    git(clone, "tag", "-m", "release", tag)
    git(clone, "archive", "-o", tmp_path / "source.zip", "HEAD")
    zipfile.ZipFile(tmp_path / "source.zip").extractall(tmp_path / "source")
    expected = between_releases(clone) if tag == "v0.1" else __version__
    assert build_name(tmp_path / "source" / PLACE) == expected
    assert build_name(write_stamp(clone, tmp_path / "build")) == expected


def test_a_bare_copy_of_the_sources_says_only_the_version(clone):
    (clone / ".git").rename(clone / "gone")
    assert build_name(clone / PLACE) == __version__
