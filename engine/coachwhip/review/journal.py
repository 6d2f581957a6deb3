"""The games that a review has finished, in `.OUTPUT.progress` until the output is written.

A record is a passage of the input with its findings, or the stamp of a partial output.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import chess

from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Score
from coachwhip.journal import Journal
from coachwhip.review.judging import Finding
from coachwhip.review.reviewing import Review, read_passage

FORMAT_VERSION = 2
_VERSION_1_SETTINGS = re.compile(
    r"\S+ Limits\(depth=(\w+), nodes=(\w+), mate=None, movetime=([^,]+),.*?\) (\[.*)"
)


def open_journal(output: Path, limits: Limits, settings: Mapping[str, object]) -> Journal:
    asked = (limits.depth, limits.nodes, limits.movetime, sorted(settings.items()))
    return Journal(output.with_name(f".{output.name}.progress"), _heading(*asked), _upgraded)


def _heading(depth: object, nodes: object, movetime: object, options: object) -> object:
    settings = f"depth {depth} nodes {nodes} movetime {movetime} options {options}"
    return {"version": FORMAT_VERSION, "settings": settings}


def _upgraded(heading: Any) -> object:
    """Version 1 has the same records, but names the release and every field of `Limits`."""
    match heading:
        case {"version": 1, "settings": str(text)} if old := _VERSION_1_SETTINGS.fullmatch(text):
            return _heading(*old.groups())
    return heading


def add_review(journal: Journal, review: Review) -> None:
    findings = [
        [each.score.centipawns, each.score.mate, each.chances, each.depth, *map(str, each.line)]
        for each in review.findings
    ]
    journal.append({"text": review.text, "number": review.number, "findings": findings})


def reviews_in(journal: Journal) -> Iterator[Review]:
    for record in (record for record in journal if "text" in record):
        findings = [
            Finding(Score(centipawns, mate), chances, depth, tuple(map(chess.Move.from_uci, line)))
            for centipawns, mate, chances, depth, *line in record["findings"]
        ]
        yield replace(read_passage(record["text"], record["number"]), findings=findings)


def skip_finished(journal: Journal, reviews: Iterable[Review]) -> tuple[int, int, Iterator[Review]]:
    """How many games and characters are done, and the rest from the first that has changed."""
    passages = games = length = 0
    records, rest = iter(journal), iter(reviews)
    for review in rest:
        record: dict[str, Any] = next(records, {})
        if (record.get("text"), record.get("number")) != (review.text, review.number):
            rest = chain([review], rest)
            break
        passages, games, length = passages + 1, max(games, review.number), length + len(review.text)
    journal.keep(passages)
    return games, length, rest


def stamp_of(output: Path) -> dict[str, int]:
    """A record by which the next run knows that this output is partial, and may be replaced."""
    status = output.stat()
    return {"output_bytes": status.st_size, "output_time": status.st_mtime_ns}
