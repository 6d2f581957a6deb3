"""The games that a review has finished, in `.OUTPUT.progress` until the output is written.

A record is a passage of the input with its findings, or the stamp of a partial output.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from coachwhip.driver.limits import Limits
from coachwhip.files.journal import Journal, journal_beside
from coachwhip.review.reviewer import Review, read_passage
from coachwhip.review.searches import DEFAULT_LIMITS
from coachwhip.review.stored_findings import packed, unpacked

FORMAT_VERSION = 3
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
            case {"version": 2}:  # Its slips have no reasons.
                return heading | {"version": FORMAT_VERSION}
        return heading

    heading = _heading(asked, sorted(settings.items()))
    return journal_beside(output, inputs, heading, upgraded)


def _heading(limits: Iterable[object], options: object) -> dict[str, object]:
    settings = "depth {} nodes {} movetime {} options {}".format(*limits, options)
    return {"version": FORMAT_VERSION, "settings": settings}


def add_review(journal: Journal, review: Review) -> None:
    findings = list(map(packed, review.findings))
    journal.append({"text": review.text, "number": review.number, "findings": findings})


def reviews_in(journal: Journal) -> Iterator[Review]:
    for record in (record for record in journal if "text" in record):
        findings = list(map(unpacked, record["findings"]))
        yield replace(read_passage(record["text"], record["number"]), findings=findings)


def is_record_of(record: Any, review: Review) -> bool:
    # A game that an earlier release could not read is on record with no findings.
    found = (record.get("text"), record.get("number"), bool(record.get("findings")))
    return found == (review.text, review.number, bool(review.game))


def stamp_of(output: Path) -> dict[str, int]:
    """A record by which the next run knows that this output is partial, and may be replaced."""
    status = output.stat()
    return {"output_bytes": status.st_size, "output_time": status.st_mtime_ns}
