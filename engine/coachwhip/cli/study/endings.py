"""`coachwhip study krk` and `coachwhip study kqk`."""

import argparse
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import chess
from rich.console import Console

from coachwhip.board.continuation import board_reached
from coachwhip.board.conversion import decode_move, encode_move, position_from
from coachwhip.cli.arguments import add_number, add_subcommand, add_uci_options
from coachwhip.cli.boards import draw_board
from coachwhip.cli.progress import counted
from coachwhip.cli.search_arguments import seconds
from coachwhip.cli.study.output import load_kernels
from coachwhip.cli.study.paths import report_path
from coachwhip.cli.tables import print_table, table_console
from coachwhip.client import ANSWER_SECONDS, outside_engine
from coachwhip.errors import CoachwhipError, SettingError
from coachwhip.files.quotations import quoted
from coachwhip.study.endings import placements
from coachwhip.study.endings.cost_minimax import INFINITY
from coachwhip.study.endings.costs import breathing_space
from coachwhip.study.endings.lessons import KQK, KRK, Lesson
from coachwhip.study.endings.players import MAX_DEPTH, MinimaxPlayer, PerfectDefence
from coachwhip.study.endings.playouts import Player, Playout
from coachwhip.study.program import STUDY

VERDICTS = {
    placements.PLAYING: ("*", "unfinished"),
    placements.CHECKMATE: ("1-0", "mate"),
    placements.STALEMATE: ("1/2-1/2", "stalemate"),
    placements.PIECE_LOST: ("1/2-1/2", "bare kings"),
    placements.OUT_OF_MOVES: ("1/2-1/2", "fifty moves"),
    placements.REPETITION: ("1/2-1/2", "threefold repetition"),
}


@dataclass(frozen=True)
class CostedMove:
    """A move, with the terms of the cost after it. They are None once the piece is lost."""

    label: str
    terms: dict[str, int] | None
    cost: str
    forecast: str = ""
    nodes: str = ""


def add_to(topics: Any) -> None:
    for lesson, fen, summary in [
        (KRK, "8/8/8/4k3/8/8/8/R3K3 w", "mate with the rook, by minimax on the king's oxygen"),
        (KQK, "8/8/8/4k3/8/8/8/3QK3 w", "find a queen's mating path by A*, then mate by minimax"),
    ]:
        example = f'coachwhip study {lesson.name} --fen "{fen}" --depth 4 --engine stockfish'
        parser = add_subcommand(topics, lesson.name, summary, example, run)
        parser.set_defaults(lesson=lesson)
        parser.add_argument("--fen", default=fen, help="default: %(default)s")
        add_number(parser, "--depth", "in plies", (1, MAX_DEPTH), lesson.depth)
        add_repeats(parser, lesson.avoids_repeats)
        parser.add_argument(
            "--engine", metavar="COMMAND", help="a UCI engine to defend; default: the tablebase"
        )
        add_uci_options(parser, "for that engine")
        parser.add_argument(
            "--movetime",
            type=seconds,
            default=0.1,
            metavar="SECONDS",
            help="that engine's time for a move; default: %(default)s",
        )


def add_repeats(parser: argparse.ArgumentParser, avoids_repeats: bool) -> None:
    parser.add_argument(
        "--repeats",
        choices=["allow", "avoid"],
        default="avoid" if avoids_repeats else "allow",
        help="whether White may return to a position, as the bare heuristic does; "
        "default: %(default)s",
    )


def run(options: argparse.Namespace) -> None:
    lesson: Lesson = options.lesson
    board = board_reached(options.fen)
    lesson.check(board)
    board.castling_rights, board.chess960 = chess.BB_EMPTY, False  # The tables know none.
    if options.option and options.engine is None:
        raise SettingError("--option is for the engine that --engine names")
    load_kernels()
    console, tablebase = table_console(), PerfectDefence()
    console.quiet = options.json
    game = Playout(position_from(board, STUDY))
    shortest = tablebase.moves_to_mate(game.position)
    white = MinimaxPlayer(options.depth, options.repeats == "avoid")
    report: dict[str, Any] = {"fen": board.fen(), "depth": options.depth}
    with defender(options, board, tablebase) as black:
        print_start(console, lesson, board, game)
        if lesson is KQK:
            report |= report_path(console, board, tablebase)
        plies = [describe(lesson, "start", game)]
        try:
            for move in game.play(white, black):
                played = decode_move(move, chess960=False)
                label, searcher = board.variation_san([played]), white if board.turn else None
                plies.append(describe(lesson, label, game, searcher))
                board.push(played)
        finally:  # After Ctrl-C or an engine's failure, too.
            result, reason = VERDICTS[game.state]
            if options.json:
                report["moves"] = [move.uci() for move in board.move_stack]
                report["terms"] = [ply.terms for ply in plies[1:]]
                print(
                    json.dumps(report | {"result": result, "reason": reason, "shortest": shortest})
                )
            else:
                print_game(console, options, plies)
                console.print(draw_board(console, board))
                console.print(f"\n{result}, {reason}. {length_text(plies, shortest)}")


@contextmanager
def defender(
    options: argparse.Namespace, board: chess.Board, tablebase: PerfectDefence
) -> Iterator[Player]:
    """An engine is shown `board`, which the caller keeps up with the game."""
    if options.engine is None:
        yield tablebase
        return
    with outside_engine(options.engine, options.option) as engine:
        engine.patience = options.movetime + ANSWER_SECONDS
        engine.new_game()

        def ask(_game: Playout) -> int:
            move = engine.play(board, f"movetime {round(1000 * options.movetime)}").move
            if not move:
                raise CoachwhipError(f"{quoted(options.engine)} gave no move in {board.fen()}")
            return encode_move(board, move)

        yield ask


def describe(
    lesson: Lesson, label: str, game: Playout, searcher: MinimaxPlayer | None = None
) -> CostedMove:
    state = STUDY[placements.state_on_board](game.position)
    terms = None if state == placements.PIECE_LOST else lesson.terms_of(game.position)
    cost = "-inf" if state == placements.CHECKMATE else "+inf"
    if terms and state == placements.PLAYING:
        cost = str(sum(terms.values()))
    if searcher is None:
        return CostedMove(label, terms, cost)
    value, mate = searcher.search.value, searcher.moves_to_mate()
    forecast = f"mate in {mate}" if mate else "draw" if value > INFINITY / 2 else f"{value:.0f}"
    return CostedMove(label, terms, cost, forecast, f"{searcher.search.nodes:,}")


def print_start(console: Console, lesson: Lesson, board: chess.Board, game: Playout) -> None:
    oxygen = chess.SquareSet(STUDY[breathing_space](game.position) if lesson is KRK else 0)
    console.print(draw_board(console, board, marked=oxygen))
    console.print("\nThe marked squares are the black king's oxygen.\n" if oxygen else "")


def print_game(console: Console, options: argparse.Namespace, plies: list[CostedMove]) -> None:
    lesson: Lesson = options.lesson
    cost, depth = lesson.cost_name, options.depth
    care = ", and avoids repeating a position" if options.repeats == "avoid" else ""
    console.print(f"White minimises {cost} = {' + '.join(lesson.terms)} at depth {depth}{care}.\n")
    headings = [
        "Move",
        *map(str.capitalize, lesson.terms),
        cost,
        f"{cost} at depth {depth}",
        "Nodes",
    ]
    rows = []
    for ply in plies:
        terms = map(str, ply.terms.values()) if ply.terms else [""] * len(lesson.terms)
        rows.append([ply.label, *terms, ply.cost, ply.forecast, ply.nodes])
    print_table(console, headings, rows, texts=[0])
    console.print()


def length_text(plies: list[CostedMove], shortest: int | None) -> str:
    made = counted(sum(1 for ply in plies if ply.nodes), "move")
    best = "is a draw" if shortest is None else f"is mate in {shortest}"
    return f"White made {made}; perfect play on both sides {best}."
