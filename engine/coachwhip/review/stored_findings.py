"""A finding as JSON, for the journal of a run and for the analysis that is kept."""

from collections.abc import Iterable
from typing import Any

import chess

from coachwhip.driver.reports import Score
from coachwhip.opponent.cues import Opinion
from coachwhip.review.findings import Finding
from coachwhip.review.reasons import Cause, Moves, Reason

REASON_LINES = ("line", "better", "refutation")


def packed(finding: Finding) -> dict[str, object]:
    record: dict[str, object] = {
        "score": [finding.score.centipawns, finding.score.mate],
        "depth": finding.depth,
        "line": _names(finding.line),
        "tables": finding.uses_tables,
        "others": list(map(packed, finding.others)),
    }
    if finding.opinions:
        record["opinions"] = [
            [each.move.uci(), each.centipawns, each.reply and each.reply.uci()]
            for each in finding.opinions
        ]
    if reason := finding.reason:
        lines = {name: _names(getattr(reason, name)) for name in REASON_LINES}
        record["reason"] = vars(reason) | lines
    return record


def unpacked(record: Any) -> Finding:
    if isinstance(record, list):  # From version 1 of the journal.
        centipawns, mate, _chances, depth, *moves = record
        return Finding(Score(centipawns, mate), depth, _moves(moves))
    return Finding(
        Score(*record["score"]),
        record["depth"],
        _moves(record["line"]),
        record["tables"],
        tuple(map(unpacked, record["others"])),
        tuple(_opinion(*each) for each in record.get("opinions", ())),
        _reason(record["reason"]) if "reason" in record else None,
    )


def _opinion(move: str, centipawns: list[int], reply: str | None) -> Opinion:
    answer = chess.Move.from_uci(reply) if reply else None
    return Opinion(chess.Move.from_uci(move), tuple(centipawns), answer)


def _reason(record: Any) -> Reason:
    lines = {name: _moves(record[name]) for name in REASON_LINES}
    cause = record["cause"] and Cause(record["cause"])
    return Reason(**record | lines | {"cause": cause, "motifs": tuple(record["motifs"])})


def _names(moves: Moves) -> list[str]:
    return [move.uci() for move in moves]


def _moves(names: Iterable[str]) -> Moves:
    return tuple(map(chess.Move.from_uci, names))
