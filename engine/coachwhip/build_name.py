"""What this build calls itself: `2.0.0` for a release, and `2.0.0+1a2b3c4` for any other commit."""

from contextlib import suppress
from pathlib import Path

from coachwhip.resources import PACKAGE_FOLDER
from coachwhip.version import __version__

STAMP = PACKAGE_FOLDER / "commit.txt"
"""A commit's hash and the names that point at it. A build or `git archive` fills it in."""
STAMP_FORMAT = "%h %D"
HASH_DIGITS = 7


def build_name(stamp: Path = STAMP) -> str:
    commit, _, names = stamp.read_text(encoding="utf-8").strip().partition(" ")
    if commit.startswith("$Format"):
        commit = _checked_out(stamp.parents[2] / ".git")
    is_release = f"tag: v{__version__}" in names.split(", ")
    return __version__ if is_release or not commit else f"{__version__}+{commit[:HASH_DIGITS]}"


def _checked_out(git: Path) -> str:
    """Empty outside a clone. Git's files are read because running it would delay `uciok`."""
    with suppress(OSError):
        shared = git
        if git.is_file():  # A worktree has a HEAD of its own, and shares the branches.
            git = shared = git.parent / _text_of(git).removeprefix("gitdir: ")
            if (git / "commondir").exists():
                shared = git / _text_of(git / "commondir")
        head = _text_of(git / "HEAD")
        if not head.startswith("ref: "):
            return head
        branch = head.removeprefix("ref: ")
        if (shared / branch).is_file():
            return _text_of(shared / branch)
        for line in _text_of(shared / "packed-refs").splitlines():
            if line.endswith(f" {branch}"):
                return line.split()[0]
    return ""


def _text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="surrogateescape").strip()
