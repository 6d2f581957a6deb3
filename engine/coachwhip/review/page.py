"""Writes reviewed games as one web page that needs no other file and no network."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import chess
import chess.svg

from coachwhip.files import replacing
from coachwhip.pgn.games import Game, Note, numbered
from coachwhip.review.annotating import authors_notes
from coachwhip.review.judging import Finding, Judgement, judge
from coachwhip.review.reviewing import Review

FOLDER = Path(__file__).parent
_COMMAND = re.compile(r"\[%[^\[\]]*\]")


def write_page(target: Path, reviews: Iterable[Review]) -> None:
    """Users' text goes in only as JSON, and the page's script shows it only as text."""
    page, style, script = (
        (FOLDER / f"page.{suffix}").read_text(encoding="utf-8") for suffix in ("html", "css", "js")
    )
    pieces = "".join(chess.svg.PIECES.values())
    for name, part in [("style", style), ("script", script), ("pieces", pieces)]:
        page = page.replace(f"@{name}@", part)
    head, _, foot = page.partition("@games@")
    with replacing(target) as stream:
        stream.write(head.encode())
        for review in reviews:
            if review.game:
                record = json.dumps(_game_record(review, review.game), separators=(",", ":"))
                record = record.replace("<", r"\u003c")  # Nothing else can end a script element.
                stream.write(f'<script type="application/json">{record}</script>\n'.encode())
        stream.write(foot.encode())


def _game_record(review: Review, game: Game) -> dict[str, object]:
    start = {"fen": game.start.board_fen(), "comment": _comment(game.preface)}
    steps = [start | _evaluation(review.findings[0])]
    steps += [_step(board, judgement) for board, judgement in judge(game, review.findings)]
    return {"number": review.number, "tags": game.tags, "result": game.result, "steps": steps}


def _step(board: chess.Board, judgement: Judgement) -> dict[str, object]:
    ply = judgement.ply
    step = next(_line(board, [ply.move])) | _evaluation(judgement.after)
    step |= {"number": ply.number, "white": ply.colour, "san": ply.san}
    if comment := _comment(authors_notes(ply.notes)):
        step["comment"] = comment
    if slip := judgement.slip:
        better = list(_line(board, judgement.before.line))
        step |= {"slip": slip.name.lower(), "symbol": slip.symbol, "better": better}
    return step


def _evaluation(finding: Finding) -> dict[str, object]:
    score = "mate" if finding.score.mate == 0 else str(finding.score)
    return {"score": score, "chances": finding.chances}


def _line(board: chess.Board, moves: Sequence[chess.Move]) -> Iterator[dict[str, object]]:
    board = board.copy(stack=False)
    for index, move in enumerate(moves):
        label = numbered(board.fullmove_number, board.turn, board.san_and_push(move), index == 0)
        squares = [move.from_square, move.to_square] if move else []
        yield {"label": label, "squares": squares, "fen": board.board_fen()}


def _comment(notes: Sequence[Note]) -> str:
    comments = (note[0].strip("{};") for note in notes if note[0].startswith(("{", ";")))
    return " ".join(_COMMAND.sub("", " ".join(comments)).split())
