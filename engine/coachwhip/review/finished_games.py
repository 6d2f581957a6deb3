"""The games that a review has finished, in `.OUTPUT.progress` until the output is written.

A record is a passage of the input with its findings, or the stamp of a partial output.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import chess

from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Score
from coachwhip.files.journal import Journal, journal_beside
from coachwhip.review.findings import Finding
from coachwhip.review.reviewer import DEFAULT_LIMITS, Review, read_passage

FORMAT_VERSION = 2
_VERSION_1_DEFAULT = ["None", "None", "0.25"]
_VERSION_1 = re.compile(
    r"\S+ Limits\(depth=(\w+), nodes=(\w+), mate=None, movetime=([^,]+),.*?\) (\[.*)"
)


def open_journal(
    output: Path, inputs: list[str], limits: Limits, settings: Mapping[str, object]
) -> Journal:
    asked = (limits.depth, limits.nodes, limits.movetime)

    def upgraded(heading: Any) -> object:
        """Version 1 names the release and every field of `Limits`, and had another default."""
        match heading:
            case {"version": 1, "settings": str(text)} if old := _VERSION_1.fullmatch(text):
                *old_limits, options = old.groups()
                is_default = limits == DEFAULT_LIMITS and old_limits == _VERSION_1_DEFAULT
                return _heading(asked if is_default else old_limits, options)
        return heading

    heading = _heading(asked, sorted(settings.items()))
    return journal_beside(output, inputs, heading, upgraded)


def _heading(limits: Iterable[object], options: object) -> dict[str, object]:
    settings = "depth {} nodes {} movetime {} options {}".format(*limits, options)
    return {"version": FORMAT_VERSION, "settings": settings}


def add_review(journal: Journal, review: Review) -> None:
    findings = list(map(_packed, review.findings))
    journal.append({"text": review.text, "number": review.number, "findings": findings})


def reviews_in(journal: Journal) -> Iterator[Review]:
    for record in (record for record in journal if "text" in record):
        findings = list(map(_unpacked, record["findings"]))
        yield replace(read_passage(record["text"], record["number"]), findings=findings)


def _packed(finding: Finding) -> dict[str, object]:
    return {
        "score": [finding.score.centipawns, finding.score.mate],
        "depth": finding.depth,
        "line": list(map(str, finding.line)),
        "tables": finding.uses_tables,
        "others": list(map(_packed, finding.others)),
    }


def _unpacked(record: Any) -> Finding:
    if isinstance(record, list):  # Version 1.
        centipawns, mate, _chances, depth, *moves = record
        return Finding(Score(centipawns, mate), depth, tuple(map(chess.Move.from_uci, moves)))
    line, others = map(chess.Move.from_uci, record["line"]), map(_unpacked, record["others"])
    score = Score(*record["score"])
    return Finding(score, record["depth"], tuple(line), record["tables"], tuple(others))


def is_record_of(record: Any, review: Review) -> bool:
    # A game that an earlier release could not read is on record with no findings.
    found = (record.get("text"), record.get("number"), bool(record.get("findings")))
    return found == (review.text, review.number, bool(review.game))


def stamp_of(output: Path) -> dict[str, int]:
    """A record by which the next run knows that this output is partial, and may be replaced."""
    status = output.stat()
    return {"output_bytes": status.st_size, "output_time": status.st_mtime_ns}
