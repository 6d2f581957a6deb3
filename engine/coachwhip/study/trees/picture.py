"""Draws a sketch of the tree as SVG, with the root on the left."""

import chess

from coachwhip.charts import svg_document, svg_text
from coachwhip.study.memo import UNBOUNDED
from coachwhip.study.trees.sketch import PLIES_SHOWN, Sketch

MARGIN, TOP = 20, 124
BOX_WIDTH, BOX_HEIGHT, COLUMN, ROW = 184, 22, 224, 27
BEST, PLAIN, CUT = "#1f5fa8", "#777777", "#c0392b"


def draw_tree(root: Sketch, turn: chess.Color, depth: int) -> str:
    side, other = ("White", "Black") if turn else ("Black", "White")
    picture = _Picture()
    picture.draw(root, 0, is_best=True)
    notes = [
        f"Values are in pawns for {side}, each after the window that it was searched with.",
        "\u2264 and \u2265 mark a bound. Blue is best play. Red moves were never searched.",
    ]
    title = f"Alpha-beta with move ordering, to depth {depth}"
    texts = [svg_text(MARGIN, 28, title, "start", 'font-size="16" font-weight="bold"')]
    texts += [svg_text(MARGIN, 52 + 18 * row, note, "start") for row, note in enumerate(notes)]
    for ply in range(1, min(depth, PLIES_SHOWN) + 1):
        heading = f"{side} maximises" if ply % 2 else f"{other} minimises"
        texts.append(svg_text(MARGIN + ply * COLUMN, 100, heading, "start", 'font-weight="bold"'))
    width = 2 * MARGIN + PLIES_SHOWN * COLUMN + BOX_WIDTH
    return svg_document(width, TOP + picture.rows * ROW, texts + picture.elements)


class _Picture:
    def __init__(self) -> None:
        self.elements: list[str] = []
        self.rows = 0

    def draw(self, node: Sketch, ply: int, is_best: bool) -> int:
        """A node stands level with its first child. Returns its height on the page."""
        left, height = MARGIN + ply * COLUMN, TOP + self.rows * ROW
        self.rows += not node.children
        best = next((child for child in node.children if -child.value == node.value), None)
        for child in node.children:
            leads = is_best and child is best
            self._link(left, height, self.draw(child, ply + 1, leads), BEST if leads else PLAIN)
        if node.not_shown:
            self._remark(left, height, f"{node.not_shown} more searched", PLAIN)
        if node.cut_off:
            self._remark(left, height, f"{node.cut_off} cut off", CUT)
        self.elements += [
            f'<rect x="{left}" y="{height - BOX_HEIGHT // 2}" width="{BOX_WIDTH}" rx="4" '
            f'height="{BOX_HEIGHT}" {_pen(BEST if is_best else PLAIN)}/>',
            svg_text(left + 6, height + 4, node.san, "start"),
            svg_text(left + 96, height + 4, _window(node, ply), attributes='font-size="10"'),
            svg_text(left + BOX_WIDTH - 6, height + 4, _value(node, ply), "end"),
        ]
        return height

    def _remark(self, left: int, parent_height: int, text: str, colour: str) -> None:
        height = TOP + self.rows * ROW
        self.rows += 1
        self._link(left, parent_height, height, colour)
        style = f'fill="{colour}" font-style="italic"'
        self.elements.append(svg_text(left + COLUMN + 6, height + 4, text, "start", style))

    def _link(self, left: int, parent_height: int, height: int, colour: str) -> None:
        """Each goes beneath those before it, with which it shares its first stretch."""
        start, end = left + BOX_WIDTH, left + COLUMN
        path = f'<path d="M{start} {parent_height}H{(start + end) // 2}V{height}H{end}" '
        place = len(self.elements) if colour == BEST else 0
        self.elements.insert(place, f"{path}{_pen(colour)}/>")


def _pen(colour: str) -> str:
    dashes = ' stroke-dasharray="4 3"' if colour == CUT else ""
    return f'fill="none" stroke="{colour}" stroke-width="{2.5 if colour == BEST else 1}"{dashes}'


def _value(node: Sketch, ply: int) -> str:
    """For the root's side. The score of a leaf is exact, whatever the window."""
    is_high, is_low = node.value >= node.beta, node.value <= node.alpha
    if ply % 2:
        is_high, is_low = is_low, is_high
    bound = "" if node.is_leaf else "\u2265 " if is_high else "\u2264 " if is_low else ""
    return bound + _number(-node.value if ply % 2 else node.value)


def _window(node: Sketch, ply: int) -> str:
    low, high = (-node.beta, -node.alpha) if ply % 2 else (node.alpha, node.beta)
    return f"({_number(low)}, {_number(high)})"


def _number(value: float) -> str:
    size = "\u221e" if abs(value) == UNBOUNDED else str(round(abs(value)))
    return ("\u2212" if value < 0 else "") + size
