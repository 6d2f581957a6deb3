"""A game as a tree of moves, in which variations can be followed and edited, and back again.

Nothing here recurses, since a file may nest its variations to any depth.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import chess

from coachwhip.pgn.games import Game, Note, Ply, numbered


@dataclass(eq=False, repr=False)
class Node:
    """A position. The first child continues its line, and the others are variations."""

    parent: "Node | None" = None
    move: chess.Move = field(default_factory=chess.Move.null)
    uci: str = ""
    """In castling the king takes its own rook, so that one rule serves Chess960 too."""
    san: str = ""
    number: int = 0
    colour: chess.Color = chess.WHITE
    notes: list[str] = field(default_factory=list)
    """The glyphs and comments after the move, as PGN has them."""
    preface: list[str] = field(default_factory=list)
    """Those before it, at the start of a variation."""
    children: list["Node"] = field(default_factory=list)

    def add(self, board: chess.Board, move: chess.Move) -> "Node":
        """`board` is at this node, and is left at the new one."""
        uci, number, colour = board.uci(move, chess960=True), board.fullmove_number, board.turn
        self.children.append(Node(self, move, uci, board.san_and_push(move), number, colour))
        return self.children[-1]

    def children_by(self, uci: str) -> list["Node"]:
        """There may be several, since a variation may repeat the move that it stands in for."""
        return [child for child in self.children if child.uci == uci]

    def child(self, uci: str, repeat: int = 0) -> "Node | None":
        return next(iter(self.children_by(uci)[repeat:]), None)

    def line(self) -> Iterator["Node"]:
        """The moves that follow, without their variations."""
        node = self
        while node.children:
            node = node.children[0]
            yield node

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, each after its parent and its elder siblings."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.children)

    def merge(self, other: "Node") -> None:
        """Takes from another tree of the same start the moves and notes that this one lacks."""
        pairs = [(self, other)]
        for ours, theirs in pairs:  # The list grows as shared moves are met.
            ours.notes += [token for token in theirs.notes if token not in ours.notes]
            ours.preface += [token for token in theirs.preface if token not in ours.preface]
            for child in theirs.children:
                if own := ours.child(child.uci, theirs.children_by(child.uci).index(child)):
                    pairs.append((own, child))
                else:
                    child.parent = ours
                    ours.children.append(child)

    def promote(self) -> None:
        """Puts it on the main line."""
        node = self
        while node.parent:
            node.parent.children.remove(node)
            node.parent.children.insert(0, node)
            node = node.parent


def tree_of(game: Game) -> Node:
    root = Node(notes=[token for note in game.preface for token in note])
    node, board = root, game.start.copy()
    for ply in game.plies:
        node = node.add(board, ply.move)
        _add_notes(node, board, (token for note in ply.notes for token in note))
    return root


def with_tree(game: Game, root: Node) -> Game:
    """The game's tags and start, with the tree's moves."""
    plies = []
    for node in root.line():
        notes: list[Note] = [[token] for token in (*node.preface, *node.notes)]
        notes += [list(_variation(other)) for other in _younger_siblings(node)]
        plies.append(Ply(node.move, node.number, node.colour, node.san, notes))
    return replace(game, preface=[[token] for token in root.notes], plies=plies)


@dataclass
class _OpenLine:
    node: Node
    board: chess.Board
    preface: list[str] | None = None
    """Until the line has a move."""


def _add_notes(node: Node, board: chess.Board, tokens: Iterable[str]) -> None:
    lines = [_OpenLine(node, board)]
    for token in tokens:
        line = lines[-1]
        if token == "(":
            earlier = line.board.copy(stack=1)
            earlier.pop()
            lines.append(_OpenLine(line.node.parent or line.node, earlier, preface=[]))
        elif token == ")":
            lines.pop()
            lines[-1].node.notes += line.preface or []  # A variation of nothing but words.
        elif token.startswith(("$", "{", ";", "%")):
            (line.node.notes if line.preface is None else line.preface).append(token)
        else:
            line.node = line.node.add(line.board, line.board.parse_san(token.split()[-1]))
            line.node.preface, line.preface = line.preface or [], None


def _younger_siblings(node: Node) -> list[Node]:
    """They are written after the eldest, and only there."""
    siblings = node.parent.children if node.parent else [node]
    return siblings[1:] if siblings[0] is node else []


def _variation(first: Node) -> Iterator[str]:
    stack: list[Node | str] = [")", first, "("]
    is_after_break = True
    while stack:
        item = stack.pop()
        if isinstance(item, str):
            yield item
            is_after_break = True
            continue
        yield from item.preface
        yield numbered(item.number, item.colour, item.san, is_after_break or bool(item.preface))
        yield from item.notes
        is_after_break = bool(item.notes)
        stack += item.children[:1]
        for other in reversed(_younger_siblings(item)):
            stack += [")", other, "("]
