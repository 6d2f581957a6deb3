"""From a report to lines of text."""

from collections.abc import Mapping

import chess

from coachwhip.driver.reports import Line, Progress, Result, Score

NO_MOVE = "bestmove 0000"


def score_text(score: Score) -> str:
    return f"mate {score.mate}" if score.centipawns is None else f"cp {score.centipawns}"


def info_lines(progress: Progress, shows_wdl: bool) -> list[str]:
    effort = (
        f"nodes {progress.nodes} nps {progress.nodes_per_second} hashfull {progress.hashfull}"
        f" tbhits {progress.tablebase_hits} time {int(progress.seconds * 1000)}"
    )
    if progress.lines:
        ranked = enumerate(progress.lines, start=1)
        return [_variation(line, rank, effort, shows_wdl) for rank, line in ranked]
    if move := progress.current_move:
        effort = f"currmove {move} currmovenumber {progress.current_move_number} {effort}"
    return [f"info depth {progress.depth} {effort}"]


def _variation(line: Line, rank: int, effort: str, shows_wdl: bool) -> str:
    score = f"score {score_text(line.score)}"
    if line.bound != "exact":
        score += f" {line.bound}bound"
    if shows_wdl:
        score += " wdl {} {} {}".format(*line.wdl)
    if not line.moves:
        return f"info depth 0 {score}"
    depths = f"depth {line.depth} seldepth {line.selective_depth}"
    moves = " ".join(move.uci() for move in line.moves)
    return f"info {depths} multipv {rank} {score} {effort} pv {moves}"


def best_move_line(result: Result) -> str:
    if result.move is None:
        return NO_MOVE
    reply = f" ponder {result.ponder_move}" if result.ponder_move else ""
    return f"bestmove {result.move}{reply}"


def perft_lines(counts: Mapping[chess.Move, int]) -> list[str]:
    """As Stockfish prints them, which tools for debugging move generators expect."""
    by_move = sorted(f"{move}: {count}" for move, count in counts.items())
    return [*by_move, "", f"Nodes searched: {sum(counts.values())}"]


def diagram_lines(board: chess.Board) -> list[str]:
    ranks = zip("87654321", str(board).splitlines(), strict=True)
    checkers = [chess.square_name(square) for square in board.checkers()]
    return [
        *(f"{number} | {pieces}" for number, pieces in ranks),
        "--+----------------",
        "# | a b c d e f g h",
        f"Fen: {board.fen()}",
        " ".join(["Checkers:", *checkers]),
    ]
