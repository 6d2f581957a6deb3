"""Writes reviewed games as one web page that needs no other file and no network.

Users' text goes in only as JSON, and the page's scripts show it only as text. Each game is a short
heading and a body, which is not parsed until that game is opened.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import chess
import chess.svg

from coachwhip.pgn.games import Note
from coachwhip.review.annotations import authors_notes
from coachwhip.review.findings import Finding
from coachwhip.review.judgements import Judgement
from coachwhip.review.player_report import PlayerReport
from coachwhip.review.records import lesson_record, summary_record
from coachwhip.review.reviewer import Review
from coachwhip.review.summary import Summary

FOLDER = Path(__file__).with_name("web")
SCRIPTS = ("elements", "board", "tree", "overview", "remark", "practice", "report", "page")
SHOWN_TAGS = ("White", "Black", "WhiteElo", "BlackElo", "Event", "Site", "Date", "Round")
_COMMAND = re.compile(r"\[%[^\[\]]*\]")

Record = dict[str, object]


def write_page(
    stream: BinaryIO, reviews: Iterable[Review], report: PlayerReport | None = None
) -> None:
    """`report` is that of one player, who is then shown at the bottom of the board."""
    page = _source("page.html")
    script = "\n".join(_source(f"{name}.js") for name in SCRIPTS)
    pieces = "".join(chess.svg.PIECES.values())
    for name, part in [("style", _source("page.css")), ("script", script), ("pieces", pieces)]:
        page = page.replace(f"@{name}@", part)
    head, _, foot = page.partition("@games@")
    stream.write(head.encode())
    for review in (review for review in reviews if review.number):
        stream.write(_data("heading", _heading(review, report)))
        if review.summary:
            stream.write(_data("body", _body(review.summary, review.findings[0])))
    if report:
        stream.write(_data("report", report.record(page_address="")))
    stream.write(foot.encode())


def _source(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def _data(kind: str, record: Record) -> bytes:
    text = json.dumps(record, separators=(",", ":"))
    text = text.replace("<", r"\u003c")  # Nothing else can end a script element.
    return f'<script type="application/json" data-kind="{kind}">{text}</script>\n'.encode()


def _heading(review: Review, report: PlayerReport | None) -> Record:
    if (summary := review.summary) is None:
        return {"number": review.number, "tags": {}, "fault": review.fault, "text": review.text}
    tags = {name: value for name, value in summary.game.tags.items() if name in SHOWN_TAGS}
    side = "black" if report and summary.sides_of(report.name) == [chess.BLACK] else "white"
    return {"number": review.number, "tags": tags, "result": summary.game.result, "side": side}


def _body(summary: Summary, first: Finding) -> Record:
    start = summary.game.start
    return {
        "fen": start.fen(),
        "start": _evaluation(first, start.turn) | _notes(start, summary.game.preface),
        "moves": [_step(each) for each in summary.moves],
        **summary_record(summary),
    }


def _step(each: Judgement) -> Record:
    choice = each.choice
    step = {"move": _line(choice.board, [choice.move])[0], "clock": each.ply.clock}
    step |= {"isTheory": each.is_theory, "isOnlyMove": each.is_only_move}
    record: Record = {key: value for key, value in step.items() if value}
    record |= _evaluation(choice.after, not choice.side)
    record |= _notes(choice.board, authors_notes(each.ply.notes))
    if each.slip:
        record |= {
            "slip": each.slip.name.lower(),
            "reason": each.reason.sentence,
            **lesson_record(each),
            "better": _line(choice.board, each.better),
            "refutation": _line(choice.board_after, each.refutation),
            "others": [_other_move(each, other) for other in choice.before.others],
        }
    return record


def _other_move(each: Judgement, other: Finding) -> list[object]:
    """Its score, its verdict if it is a slip, the move, and the best reply."""
    slip = each.choice.instead(other).slip
    verdict = slip.name.lower() if slip else ""
    return [other.score_text, verdict, *_line(each.choice.board, other.line)]


def _evaluation(finding: Finding, turn: chess.Color) -> Record:
    return {"score": finding.score_text, "chances": round(finding.chances_for(chess.WHITE, turn))}


def _line(board: chess.Board, moves: Sequence[chess.Move]) -> list[str]:
    board = board.copy(stack=False)
    return [_play(board, move) for move in moves]


def _play(board: chess.Board, move: chess.Move) -> str:
    """Makes the move, and gives it as "g1f3 Nf3". In castling the king takes its own rook."""
    return f"{board.uci(move, chess960=True)} {board.san_and_push(move)}"


def _notes(board: chess.Board, notes: Sequence[Note]) -> Record:
    items = list(_items(board, (token for note in notes for token in note)))
    return {"notes": items} if items else {}


def _items(board: chess.Board, tokens: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The author's notes on the move played on `board`, flat however deep the variations go."""
    boards: list[chess.Board] = []
    for token in tokens:
        if token == "(":
            boards.append(boards[-1].copy(stack=1) if boards else board.copy(stack=False))
            if boards[-1].move_stack:
                boards[-1].pop()
            yield "open", ""
        elif token == ")":
            boards.pop()
            yield "close", ""
        elif token.startswith("$"):
            yield "glyph", token[1:]
        elif token.startswith(("{", ";")):
            if words := _COMMAND.sub("", token[1:].removesuffix("}")).split():
                yield "comment", " ".join(words)
        elif not token.startswith("%"):
            yield "move", _play(boards[-1], boards[-1].parse_san(token.split()[-1]))
