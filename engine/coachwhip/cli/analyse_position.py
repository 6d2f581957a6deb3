"""`coachwhip analyse FEN`: the best lines, as they deepen."""

import argparse
import json
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import chess
from rich.console import Group
from rich.live import Live
from rich.table import Column, Table
from rich.text import Text

from coachwhip.board.continuation import board_reached, play_moves
from coachwhip.board.notation import move_words, read_move
from coachwhip.cli.boards import draw_board, plain_console
from coachwhip.cli.progress import warn
from coachwhip.cli.search_arguments import limits_from, settings_from
from coachwhip.driver.limits import Limits
from coachwhip.driver.player import NO_MATE
from coachwhip.driver.reports import Progress, Score
from coachwhip.engine import Engine
from coachwhip.errors import SettingError
from coachwhip.review.findings import Finding, finding_from

DEFAULT_SECONDS = 5.0
DEFAULT_LINES = 3
HASH_MB = 64

Display = Callable[[Progress], None]


def show_best_lines(fen: str, options: argparse.Namespace) -> None:
    board = play_moves(board_reached(fen, options.chess960 or None, warn), *options.moves or [])
    limits = limits_for(board, options)
    if board.chess960 and not options.chess960:
        warn("reading this position as Chess960, as its castling rights ask")
    lines = options.lines or (1 if options.mate else DEFAULT_LINES)
    settings: dict[str, Any] = {"multipv": lines, "threads": options.jobs or 1}
    settings |= {"hash_mb": HASH_MB, **settings_from(options)}
    display = as_json if options.json else live if plain_console().is_terminal else row_by_row
    notices: list[str] = []

    def notice(text: str) -> None:
        notices.append(text)
        warn(text)

    with Engine(on_notice=notice, **settings) as engine, display(board) as show:

        def note(progress: Progress) -> None:
            if progress.lines and all(line.bound == "exact" for line in progress.lines):
                show(progress)

        mate = engine.search(board, limits, note).score.mate
    is_disproved = any(text.startswith(NO_MATE) for text in notices)
    if options.mate and not is_disproved and not (mate and abs(mate) <= options.mate):
        warn(f"no mate in {options.mate} was found within the limit")


def limits_for(board: chess.Board, options: argparse.Namespace) -> Limits:
    has_limit = any(limit is not None for limit in (options.movetime, options.depth, options.nodes))
    if options.infinite and (has_limit or options.mate):
        raise SettingError("--infinite takes no other limit")
    texts = move_words(" ".join(options.searchmoves or []))
    limits = (
        Limits(infinite=True)
        if options.infinite
        else limits_from(options, Limits(movetime=DEFAULT_SECONDS))
    )
    return replace(limits, mate=options.mate, root_moves=[read_move(board, text) for text in texts])


def findings_in(progress: Progress, board: chess.Board) -> list[Finding]:
    return [
        replace(finding_from(line, board.turn, progress.tablebase_hits > 0), line=line.moves)
        for line in progress.lines
    ]


def chances_in(progress: Progress, board: chess.Board) -> list[float]:
    """White's expected share of the point with the engine's play, in percent."""
    wins = 0 if board.turn == chess.WHITE else 2
    return [(line.wdl[wins] + line.wdl[1] / 2) / 10 for line in progress.lines]


def score_of(finding: Finding) -> str:
    return finding.score_text if finding.is_proved_win else str(finding.score)


def score_record(score: Score) -> dict[str, int | None]:
    return {"centipawns": score.centipawns, "mate": score.mate}


def san_of(finding: Finding, board: chess.Board) -> str:
    return board.variation_san(finding.line) or ("checkmate" if board.is_check() else "stalemate")


def effort_of(progress: Progress) -> str:
    return (
        f"depth {progress.depth}, {progress.nodes:,} nodes in {progress.seconds:.1f} s;"
        " scores are for White"
    )


@contextmanager
def live(board: chess.Board) -> Iterator[Display]:
    console = plain_console()
    console.print(draw_board(console, board, board.turn))
    console.print(f"\n{chess.COLOR_NAMES[board.turn].capitalize()} to move\n")

    def show(progress: Progress) -> None:
        numbers = [Column(name, justify="right", no_wrap=True) for name in ("Score", "Chances")]
        table = Table(*numbers, "Line", box=None, header_style="dim", pad_edge=False)
        chances = chances_in(progress, board)
        for finding, share in zip(findings_in(progress, board), chances, strict=True):
            line = Text(san_of(finding, board))
            line.highlight_regex(r"^[0-9.]* ?\S+", "bold")
            table.add_row(Text(score_of(finding), "bold cyan"), f"{share:.0f}%", line)
        screen.update(Group(table, Text("\n" + effort_of(progress), "dim")))

    with Live(console=console, refresh_per_second=8) as screen:
        yield show


@contextmanager
def row_by_row(board: chess.Board) -> Iterator[Display]:
    """A depth is left out if it changes nothing, as happens long after a mate is found."""
    latest: list[Progress] = []

    def gist(progress: Progress) -> list[object]:
        return [(line.score, line.moves) for line in progress.lines]

    def show(progress: Progress) -> None:
        if not latest or gist(progress) != gist(latest[0]):
            for finding in findings_in(progress, board):
                row = f"depth {finding.depth:<3} {score_of(finding):>7}  {san_of(finding, board)}"
                print(row, flush=True)
        latest[:] = [progress]

    try:
        yield show
    finally:
        for progress in latest:
            best = findings_in(progress, board)[0]
            if best.line:
                print(f"Best: {board.san(best.line[0])} {score_of(best)} ({effort_of(progress)})")


@contextmanager
def as_json(board: chess.Board) -> Iterator[Display]:
    reports: deque[Progress] = deque(maxlen=1)
    try:
        yield reports.append
    finally:  # After Ctrl-C too.
        for progress in reports:
            chances = chances_in(progress, board)
            lines = [
                {
                    "score": score_record(finding.score),
                    "tablebase_win": finding.is_proved_win and finding.uses_tables,
                    "chances": share,
                    "depth": finding.depth,
                    "moves": [move.uci() for move in finding.line],
                    "san": board.variation_san(finding.line),
                }
                for finding, share in zip(findings_in(progress, board), chances, strict=True)
            ]
            effort = {"nodes": progress.nodes, "seconds": round(progress.seconds, 3)}
            print(
                json.dumps({"fen": board.fen(), "depth": progress.depth, **effort, "lines": lines})
            )
