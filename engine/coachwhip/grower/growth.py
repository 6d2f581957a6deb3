"""Grows an opening book from the engine's own analysis, main lines first.

A move's score is the mean of two opinions: that of the search that proposed it, and that of the
search of the position that it leads to. The further it falls behind the best, the less it weighs.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.polyglot

from coachwhip.board.conversion import encode_move
from coachwhip.book.polyglot import ENTRY, polyglot_move
from coachwhip.files.outputs import Output
from coachwhip.grower.analysis import Analyses, Candidate, Question, name_of
from coachwhip.grower.seeds import Seeds

BEST_WEIGHT = 1000
# What is left of a line's interest after a best move. Nearer 1 gives longer lines, and fewer.
FADING = 0.8
# In these plies every sound move gets a reply, however rare it is, before anything deeper.
FULL_WIDTH_PLIES = 2
# Rounds are sized without regard to the cores, so that every machine grows the same book.
LEAST_ROUND, ROUND_SHARE = 16, 1 / 16


@dataclass(frozen=True)
class Breadth:
    lines: int
    margin: int
    """In centipawns behind the best move. A move that is further behind is unsound."""
    halving: int
    """The centipawns that halve a move's weight."""


# By ply, the last for all the rest. The start is wide, to have an answer to what others play.
BREADTHS = [
    Breadth(lines=20, margin=110, halving=15),
    Breadth(lines=8, margin=70, halving=21),
    Breadth(lines=5, margin=50, halving=18),
    Breadth(lines=4, margin=45, halving=18),
    Breadth(lines=3, margin=35, halving=18),
]


@dataclass(frozen=True, kw_only=True)
class Plan:
    positions: int
    depth: int
    """In plies."""
    nodes: int
    """For a search of three lines. A wider one gets more in proportion."""
    seeds: Seeds = ()


@dataclass(frozen=True)
class Tree:
    """The book so far, with positions named by `name_of`."""

    weights: dict[str, dict[Candidate, int]]
    frontier: list[Question]
    """The positions just outside it, the most interesting first."""


def breadth_at(ply: int) -> Breadth:
    return BREADTHS[min(ply, len(BREADTHS) - 1)]


def weigh(candidates: list[Candidate], analyses: Analyses, ply: int) -> dict[Candidate, int]:
    """The sound moves, best first."""

    def score_of(candidate: Candidate) -> float:
        replies = analyses.get(candidate.leads_to)
        return (candidate.score - replies[0].score) / 2 if replies else candidate.score

    breadth, ranked = breadth_at(ply), sorted(candidates, key=score_of, reverse=True)
    losses = {candidate: score_of(ranked[0]) - score_of(candidate) for candidate in ranked}
    return {
        candidate: math.ceil(BEST_WEIGHT * 0.5 ** (loss / breadth.halving))
        for candidate, loss in losses.items()
        if loss <= breadth.margin
    }


def survey(analyses: Analyses, plan: Plan) -> Tree:
    """Follows the sound moves a ply at a time. Interest fades, and fastest after poor ones."""
    weights: dict[str, dict[Candidate, int]] = {}
    frontier: list[tuple[float, Question]] = []
    layer, met = {name_of(chess.Board()): 1.0}, set[str]()
    for ply in range(plan.depth):
        for name, interest in plan.seeds[ply].items() if plan.seeds else ():
            if name not in met:
                layer[name] = max(layer.get(name, 0), interest)
        met.update(layer)
        next_layer: dict[str, float] = {}
        for name, interest in layer.items():
            if (candidates := analyses.get(name)) is None:
                lines = breadth_at(ply).lines
                nodes = plan.nodes * lines // BREADTHS[-1].lines
                urgency = interest + max(0, FULL_WIDTH_PLIES + 1 - ply)
                frontier.append((urgency, Question(name, lines, nodes)))
                continue
            # A move to a position that has a shorter way to it could start a repetition.
            sound = weigh(candidates, analyses, ply)
            if onward := {move: sound[move] for move in sound if move.leads_to not in met}:
                weights[name] = onward
            for move, weight in onward.items():
                left = interest * FADING * (weight / BEST_WEIGHT) ** 2
                next_layer[move.leads_to] = max(next_layer.get(move.leads_to, 0), left)
        layer = next_layer
    frontier.sort(key=lambda place: -place[0])
    return Tree(weights, [question for _, question in frontier])


def grow(analyses: Analyses, plan: Plan, advance: Callable[[int], None]) -> Tree:
    """Until the book has `plan.positions`, or `plan.depth` leaves it no room."""
    size = 0
    while True:
        tree = survey(analyses, plan)
        advance(len(tree.weights) - size)
        size = len(tree.weights)
        if size >= plan.positions or not tree.frontier:
            return tree
        wanted = min(int(size * ROUND_SHARE), plan.positions - size)
        analyses.ask(tree.frontier[: max(wanted, LEAST_ROUND)])


def entries_of(tree: Tree) -> list[tuple[int, int, int, int]]:
    """A move that has had no second opinion is kept only if it is the best."""
    entries = []
    for name, weights in tree.weights.items():
        board = chess.Board(name)
        key = chess.polyglot.zobrist_hash(board)
        for rank, (candidate, weight) in enumerate(weights.items()):
            if rank == 0 or candidate.leads_to in tree.weights:
                move = polyglot_move(encode_move(board, chess.Move.from_uci(candidate.uci)))
                entries.append((key, move, weight, 0))
    return sorted(entries, key=lambda entry: entry[0])


def journal_of(output: Path) -> Path:
    return output.with_name(f"{output.name}.journal")


def grow_book(
    output: Output, plan: Plan, jobs: int, advance: Callable[[int], None]
) -> tuple[int, int]:
    """Returns the numbers of positions and moves. If cut short, it leaves a journal to resume."""
    with Analyses(journal_of(output.path), jobs) as analyses:
        tree = grow(analyses, plan, advance)
        entries = entries_of(tree)
        with output.writing() as book:
            book.writelines(ENTRY.pack(*entry) for entry in entries)
        analyses.journal.delete()
    return len(tree.weights), len(entries)
