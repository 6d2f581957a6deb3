"""Writes reviewed games as one web page that needs no other file and no network.

Users' text goes in only as JSON, and the page's scripts show it only as text. Each game is a short
heading and a body, which is not parsed until that game is opened.
"""

import json
from collections.abc import Iterable
from typing import BinaryIO

import chess

from coachwhip.review.page_parts import WEB_FOLDER, assembled_page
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

FOLDER = WEB_FOLDER / "page"


def write_page(
    stream: BinaryIO, reviews: Iterable[Review], report: PlayerReport | None = None
) -> None:
    """`report` is that of one player, who is then shown at the bottom of the board."""
    page = assembled_page(FOLDER / "page.html", FOLDER / "main.js", FOLDER / "page.css")
    head, _, foot = page.partition("@games@")
    stream.write(head.encode())
    for review in (review for review in reviews if review.number):
        if not (summary := review.summary):
            broken = {"number": review.number, "fault": review.fault, "text": review.text}
            stream.write(_data("heading", broken))
            continue
        root = authors_tree(summary.game)
        facts = review_facts(root, summary, review.findings[0], with_options=True)
        body = tree_record(summary.game.start, root, facts) | {"summary": summary_record(summary)}
        stream.write(_data("heading", _heading(review.number, summary, report)))
        stream.write(_data("body", body))
    if report:
        stream.write(_data("report", report.record(page_address="")))
    stream.write(foot.encode())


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
