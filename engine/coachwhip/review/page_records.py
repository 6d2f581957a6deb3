"""Games as the scripts in web/ read them, on the review's page and on the live one.

A move is text such as "g1f3 Nf3". These records are no promise to other programs: records.py is.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import chess

from coachwhip.pgn.games import Game
from coachwhip.pgn.move_tree import Node, tree_of
from coachwhip.review.findings import Finding
from coachwhip.review.judgements import Judgement
from coachwhip.review.marks import authors_notes
from coachwhip.review.material import after
from coachwhip.review.player_report import opening_name
from coachwhip.review.records import lesson_record
from coachwhip.review.summary import SIDES, Summary

SHOWN_TAGS = "White Black WhiteElo BlackElo Event Site Date Round Annotator".split()  # noqa: SIM905
_COMMAND = re.compile(r"\[%[^\[\]]*\]")

Record = dict[str, Any]


def game_heading(game: Game) -> Record:
    tags = {name: value for name, value in game.tags.items() if name in SHOWN_TAGS}
    if tags.get("Annotator", "").startswith("Coachwhip"):  # Then the other notes are not its.
        del tags["Annotator"]
    return {"tags": tags, "result": game.result}


def review_heading(summary: Summary) -> Record:
    """What a list of games, or a report, shows of one without opening it."""
    accuracy = {
        chess.COLOR_NAMES[side]: summary.accuracy_of(summary.moves_of(side)) for side in SIDES
    }
    return game_heading(summary.game) | {"opening": opening_name(summary), "accuracy": accuracy}


def mistake_records(summary: Summary) -> list[Record]:
    return [
        {
            "ply": ply,
            "side": chess.COLOR_NAMES[each.ply.colour],
            "opponent": summary.name_of(not each.ply.colour),
            "move": each.label,
            "habit": each.reason.habit,
            "chances_lost": each.choice.loss,
            "reason": each.reason.sentence,
            **lesson_record(each),
        }
        for ply, each in enumerate(summary.moves, 1)
        if each.is_mistake
    ]


def authors_tree(game: Game) -> Node:
    """Without what an earlier review wrote into the game."""
    plies = [replace(ply, notes=authors_notes(ply.notes)) for ply in game.plies]
    root = tree_of(replace(game, plies=plies))
    for node in root.walk():  # Variations may have been reviewed too.
        node.notes = [note[0] for note in authors_notes([[token] for token in node.notes])]
    return root


def tree_record(start: chess.Board, root: Node, facts: Mapping[Node, Record]) -> Record:
    """A flat list, in which a node names its parent by its index."""
    indices: dict[Node, int] = {}
    records: list[Record] = []
    for node in root.walk():
        indices[node] = len(records)
        record = _notes(node) | facts.get(node, {})
        if node.parent:
            record |= {"parent": indices[node.parent], "move": f"{node.uci} {node.san}"}
        records.append(record)
    return {"fen": start.fen(), "nodes": records}


def review_facts(
    root: Node, summary: Summary, first: Finding, with_options: bool = False
) -> dict[Node, Record]:
    """What the review says of each of the game's moves that the tree still has.

    A page with no engine behind it needs the options, to grade another try at a slip.
    """
    facts = {root: evaluation(first, summary.game.start.turn)}
    node, judgements = root, dict(_side_judgements(root, summary))
    for each in summary.moves:
        if not (child := node.child(each.choice.board.uci(each.choice.move, chess960=True))):
            break
        node = child
        judgements[node] = each
    for node, each in judgements.items():
        facts[node] = _verdict(each)
        if with_options and each.slip and each.choice.before.others:
            facts[node]["options"] = list(_options(each))
    return facts


def evaluation(finding: Finding, turn: chess.Color) -> Record:
    chances = finding.chances_for(chess.WHITE, turn)
    return {"score": finding.score_text, "chances": round(chances, 1)}


def line_texts(board: chess.Board, moves: Sequence[chess.Move]) -> list[str]:
    board = board.copy(stack=False)
    return [f"{board.uci(move, chess960=True)} {board.san_and_push(move)}" for move in moves]


def _side_judgements(root: Node, summary: Summary) -> Iterator[tuple[Node, Judgement]]:
    if summary.sidelines is None:
        return
    judgements, boards = summary.by_position(), {root: summary.game.start}
    for node in root.walk():
        if node.parent:
            board = boards[node.parent]
            boards[node] = after(board, node.move)
            if each := judgements.get((board.epd(), node.move)):
                yield node, each


def _verdict(each: Judgement) -> Record:
    choice = each.choice
    record = evaluation(choice.after, not choice.side)
    if each.ply.clock is not None:
        record["clock"] = each.ply.clock
    flags = {"isTheory": each.is_theory, "isOnlyMove": each.is_only_move}
    record |= {name: True for name, holds in flags.items() if holds}
    if each.slip:
        record |= {
            "slip": each.slip.name.lower(),
            "reason": each.reason.sentence,
            **lesson_record(each),
            "better": line_texts(choice.board, each.better),
            "refutation": line_texts(choice.board_after, each.refutation),
        }
    return record


def _options(each: Judgement) -> Iterator[Record]:
    """Every legal move in the slip's place, with its verdict and the best reply."""
    choice, best = each.choice, each.choice.before
    for option in (best, *best.others):
        move, *replies = line_texts(choice.board, option.line[:2])
        slip = each.slip if option.line[0] == choice.move else choice.instead(option).slip
        # The others had shorter searches, so none is believed to beat the best move.
        shown = min(best, option, key=lambda finding: finding.score_for(choice.side))
        record: Record = {"move": move, "score": shown.score_text}
        if slip:
            record |= {"slip": slip.name.lower(), "reply": replies[0] if replies else None}
        yield record


def _notes(node: Node) -> Record:
    record = {
        "glyphs": [int(token[1:]) for token in node.notes if token.startswith("$")],
        "comment": _words(node.notes),
        "preface": _words(node.preface),
    }
    return {name: value for name, value in record.items() if value}


def _words(tokens: Iterable[str]) -> str:
    comments = (token[1:].removesuffix("}") for token in tokens if token.startswith(("{", ";")))
    return " ".join(_COMMAND.sub("", " ".join(comments)).split())
