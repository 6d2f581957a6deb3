"""The games that a review has finished, in `.OUTPUT.progress` until the output is written.

A record is a passage of the input with its findings.
"""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from coachwhip.driver.limits import Limits
from coachwhip.files.journal import Journal, journal_beside
from coachwhip.review.reviewer import Review, read_passage, subject_of, subject_of_step
from coachwhip.review.searches import DEFAULT_LIMITS
from coachwhip.review.stored_findings import packed, unpacked
from coachwhip.review.variations import side_steps_of

FORMAT_VERSION = 3  # Before it, slips had no reasons.
_SETTINGS = "depth {} nodes {} movetime {} options {}"
_VERSION_1_DEFAULT = ["None", "None", "0.25"]
_VERSION_1 = re.compile(
    r"\S+ Limits\(depth=(\w+), nodes=(\w+), mate=None, movetime=([^,]+),.*?\) (\[.*)"
)


def open_journal(
    output: Path, inputs: list[str], limits: Limits, settings: Mapping[str, object]
) -> Journal:
    asked = (limits.depth, limits.nodes, limits.movetime)

    def upgraded(old: dict[str, Any]) -> dict[str, Any]:
        """Version 1 names the release and every field of `Limits`, and had another default."""
        if not (found := _VERSION_1.fullmatch(str(old.get("settings")))):
            return old
        *old_limits, options = found.groups()
        is_default = limits == DEFAULT_LIMITS and old_limits == _VERSION_1_DEFAULT
        return {"settings": _SETTINGS.format(*(asked if is_default else old_limits), options)}

    terms = _SETTINGS.format(*asked, sorted(settings.items()))
    heading = {"inputs": inputs, "version": FORMAT_VERSION, "settings": terms}
    return journal_beside(output, heading, upgraded)


def record_of(review: Review) -> object:
    findings, pairs = list(map(packed, review.findings)), review.side_findings
    record = {"text": review.text, "number": review.number, "findings": findings, "elo": review.elo}
    if pairs is not None:
        record["variations"] = [list(map(packed, pair)) for pair in pairs]
    return record


def review_of(record: Any) -> Review:
    review = read_passage(record["text"], record["number"])
    findings = list(map(unpacked, record["findings"]))
    if review.game and len(findings) != len(review.game.plies) + 1:
        return Review(review.text)  # An earlier release read other moves in it, or none.
    if "variations" in record:
        pairs = [list(map(unpacked, pair)) for pair in record["variations"]]
        review = replace(review, side_findings=pairs)
    return replace(review, findings=findings, elo=record.get("elo"))


def key_of(review: Review) -> bytes | None:
    """A hash of all that its findings depend on."""
    if not (game := review.game):
        return None
    steps = side_steps_of(game) if review.side_findings is not None else []
    subjects = [subject_of(game), *map(subject_of_step, steps)]
    return hashlib.sha256("\n".join(subjects).encode()).digest()
