"""A game of the library on the analysis board: its tree, the changes to it, and its PGN.

A change names its place by the moves that lead there, and is made to the tree as it is stored. So
two tabs can add to one game, and neither undoes the other.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import chess

from coachwhip.errors import PositionError
from coachwhip.gui.library import Entry, Library, identity_of
from coachwhip.gui.players import ENGINE_NAME
from coachwhip.gui.positions import move_named
from coachwhip.pgn.move_tree import Node, tree_of, with_tree
from coachwhip.review.annotations import annotated
from coachwhip.review.page_records import (
    Record,
    authors_tree,
    game_heading,
    review_facts,
    tree_record,
)
from coachwhip.review.records import summary_record
from coachwhip.review.summary import summarise

Route = Sequence[tuple[str, int]]
"""Each move in UCI, with how many of its elder siblings are the same move."""


def game_view(library: Library, number: int) -> Record:
    entry = library.entry(number)
    root, summary = _shown_tree(entry), entry.summary
    facts = review_facts(root, summary, entry.findings[0]) if summary else {}
    own_names = library.players.own_names()
    is_black = entry.row["black"] in own_names or entry.row["white"] == ENGINE_NAME
    is_black |= not entry.original.plies and entry.game.start.turn == chess.BLACK
    return {
        **game_heading(entry.game),
        **tree_record(entry.game.start, root, facts),
        "number": number,
        "chess960": entry.game.start.chess960,
        "side": chess.COLOR_NAMES[not is_black],
        "isWaiting": entry.row["urgency"] is not None,
        "isBoard": entry.row["identity"] is None,
        "summary": summary_record(summary) if summary and _is_as_reviewed(entry) else None,
    }


def pgn_of(entry: Entry) -> str:
    """With the review's notes, unless the main line has changed since."""
    is_annotated = entry.is_reviewed and _is_as_reviewed(entry)
    game = annotated(summarise(entry.game, entry.findings)) if is_annotated else entry.game
    return game.text() + "\n"


def add_line(library: Library, number: int, route: Route) -> None:
    with _editing(library, number) as (node, board):
        for uci, repeat in route:
            move = move_named(board, uci)
            if known := node.child(uci, repeat):
                board.push(move)
            node = known or node.add(board, move)


def delete_line(library: Library, number: int, route: Route) -> None:
    """From the route's last move."""
    with _editing(library, number) as (root, _):
        node = _move_at(root, route)
        assert node.parent
        node.parent.children.remove(node)


def promote_line(library: Library, number: int, route: Route) -> None:
    with _editing(library, number) as (root, _):
        _move_at(root, route).promote()


@contextmanager
def _editing(library: Library, number: int) -> Iterator[tuple[Node, chess.Board]]:
    with library.store.transaction():
        entry = library.entry(number)
        root = _shown_tree(entry)
        yield root, entry.game.start.copy()
        library.save_edited(number, with_tree(entry.game, root))


def _shown_tree(entry: Entry) -> Node:
    """Our own review takes the place of any that the file came with."""
    return authors_tree(entry.game) if entry.is_reviewed else tree_of(entry.game)


def _is_as_reviewed(entry: Entry) -> bool:
    return bool(identity_of(entry.game) == entry.row["identity"])


def _move_at(root: Node, route: Route) -> Node:
    node: Node | None = root
    for uci, repeat in route:
        node = node and node.child(uci, repeat)
    if not node or node is root:
        raise PositionError("that move is no longer in the game")
    return node
