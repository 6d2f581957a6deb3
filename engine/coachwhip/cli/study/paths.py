"""The first half of `coachwhip study kqk`: the path that A* finds, and where Black leaves it."""

from typing import Any

import chess
from rich.console import Console

from coachwhip.board.conversion import decode_move, position_from
from coachwhip.cli.progress import counted
from coachwhip.study.endings.mating_paths import find_departure, find_mating_path
from coachwhip.study.endings.players import PerfectDefence
from coachwhip.study.program import STUDY


def report_path(console: Console, board: chess.Board, tablebase: PerfectDefence) -> dict[str, Any]:
    """Prints it, and returns the same for JSON."""
    start = position_from(board, STUDY)
    path = find_mating_path(start)
    moves = [decode_move(move, chess960=False) for move in path.moves]
    report = {"path": [move.uci() for move in moves], "expanded": path.expanded, "departure": None}
    if not moves:
        console.print("No path of moves leads from here to mate.\n")
        return report
    console.print(f"A* expanded {counted(path.expanded, 'position')}, and found this path:\n")
    console.print(f"  {board.variation_san(moves)}\n")
    console.print("h is not admissible, so the path need not be the shortest.")
    departure = find_departure(start, path, tablebase)
    if departure is None:
        console.print("A path assumes that Black helps, but this one needs no help.\n")
        return report

    there, defence = board.copy(), decode_move(departure.defence, chess960=False)
    for move in moves[: departure.ply]:
        there.push(move)
    console.print(
        f"It also assumes that Black helps with {there.variation_san([moves[departure.ply]])} "
        f"({_outlook(departure.mate_after_help)}).\nPerfect defence leaves it there with "
        f"{there.variation_san([defence])} ({_outlook(departure.mate_after_defence)}).\n"
    )
    return report | {"departure": {"ply": departure.ply, "move": defence.uci()}}


def _outlook(moves_to_mate: int | None) -> str:
    return "a draw" if moves_to_mate is None else f"mated in {moves_to_mate}"
