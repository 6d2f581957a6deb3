"""Writes reviewed games as one web page that needs no other file and no network.

Users' text goes in only as JSON, and the page's scripts show it only as text. Each game is a short
heading and a body, which is not parsed until that game is opened.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import chess
import chess.svg

from coachwhip.review.page_records import (
    Record,
    authors_tree,
    mistake_records,
    review_facts,
    review_heading,
    tree_record,
)
from coachwhip.review.player_report import PlayerReport
from coachwhip.review.records import summary_record
from coachwhip.review.reviewer import Review
from coachwhip.review.summary import Summary

WEB_FOLDER = Path(__file__).with_name("web")
"""The scripts and styles that the live page shares. Those in `page` are this page's own."""
STYLES = ("base.css", "board.css", "stage.css", "review.css", "page/page.css")
PIECE_DRAWINGS = "".join(chess.svg.PIECES.values())

_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def write_page(
    stream: BinaryIO, reviews: Iterable[Review], report: PlayerReport | None = None
) -> None:
    """`report` is that of one player, who is then shown at the bottom of the board."""
    head, _, foot = _empty_page().partition("@games@")
    stream.write(head.encode())
    for review in (review for review in reviews if review.number):
        if not (summary := review.summary):
            broken = {"number": review.number, "fault": review.fault, "text": review.text}
            stream.write(_data("heading", broken))
            continue
        root = authors_tree(summary.game)
        facts = review_facts(root, summary, review.findings[0])
        body = tree_record(summary.game.start, root, facts) | {"summary": summary_record(summary)}
        stream.write(_data("heading", _heading(review.number, summary, report)))
        stream.write(_data("body", body))
    if report:
        stream.write(_data("report", report.record(page_address="")))
    stream.write(foot.encode())


def _empty_page() -> str:
    parts = {
        "style": "\n".join((WEB_FOLDER / name).read_text(encoding="utf-8") for name in STYLES),
        "script": _joined_modules(WEB_FOLDER / "page" / "main.js", set()),
        "pieces": PIECE_DRAWINGS,
    }
    page = (WEB_FOLDER / "page" / "page.html").read_text(encoding="utf-8")
    for name, part in parts.items():
        page = page.replace(f"@{name}@", part)
    return page


def _joined_modules(path: Path, done: set[Path]) -> str:
    """A module after all that it imports, as one script. No two may define the same name."""
    if path in done:
        return ""
    done.add(path)
    source = path.read_text(encoding="utf-8")
    imported = ((path.parent / name).resolve() for name in _IMPORT.findall(source))
    earlier = "".join(_joined_modules(each, done) for each in imported)
    return earlier + _EXPORT.sub("", _IMPORT.sub("", source)) + "\n"


def _heading(number: int, summary: Summary, report: PlayerReport | None) -> Record:
    sides = [chess.COLOR_NAMES[side] for side in summary.sides_of(report.name)] if report else []
    return review_heading(summary) | {
        "number": number,
        "sides": sides,
        "mistakes": [each for each in mistake_records(summary) if each["side"] in sides],
    }


def _data(kind: str, record: Record) -> bytes:
    text = json.dumps(record, separators=(",", ":"))
    text = text.replace("<", r"\u003c")  # Nothing else can end a script element.
    return f'<script type="application/json" data-kind="{kind}">{text}</script>\n'.encode()
