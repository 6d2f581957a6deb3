"""The review of games beside Lichess's: its verdicts, its names for tactics, and the time taken.

Exits with status 1 if a check misses its bar. Words after `--` go to `coachwhip analyse`.

examples:
  python -m bench.review verdicts ../shared/data/human/judged.pgn
  python -m bench.review motifs ../shared/data/tactics/lichess-puzzles.csv --every 10
  python -m bench.review speed ../shared/data/human/judged.pgn -- --jobs 2
"""

import argparse
import csv
import json
import math
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import chess
import chess.engine
import chess.pgn

from bench.matches.engines import ENGINE_HELP, ROOT, find_engine
from coachwhip.cli.arguments import whole_number
from coachwhip.resources import find_program
from coachwhip.review.accuracy import SCORE_SCALE, human_chances
from coachwhip.review.searches import DEFAULT_LIMITS

LEAST_AGREEMENT, MOST_ACCURACY_GAP = 0.85, 4
LEAST_PRECISION, LEAST_RECALL = 0.9, 0.7
TIMED_PLIES, MOST_SECONDS = 80, 10
THEMES = ("fork", "pin", "skewer", "discoveredAttack", "hangingPiece", "mate")
VERDICTS = {
    chess.pgn.NAG_BLUNDER: "blunder",
    chess.pgn.NAG_MISTAKE: "mistake",
    chess.pgn.NAG_DUBIOUS_MOVE: "inaccuracy",
}
SERIOUS = ("blunder", "mistake")


def reviewed(
    boards: Sequence[chess.Board], options: argparse.Namespace
) -> tuple[list[Any], list[chess.pgn.Game]]:
    """The JSON and the annotated games, from the bare moves that led to each board."""
    games = "\n\n".join(str(chess.pgn.Game.from_board(board)) for board in boards)
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "games.pgn")
        command = [
            *find_engine(options.engine).command,
            "analyse",
            "-",
            "--json",
            "-o",
            str(output),
        ]
        printed = subprocess.check_output([*command, *options.flags], input=games.encode())
        return json.loads(printed)["games"], read_games(output)


def read_games(path: Path) -> list[chess.pgn.Game]:
    with path.open(encoding="utf-8") as stream:
        return list(iter(lambda: chess.pgn.read_game(stream), None))


def games_in(options: argparse.Namespace) -> list[chess.pgn.Game]:
    return read_games(options.file)[options.start :: options.every]


def centipawns_of(game: chess.pgn.Game) -> list[int]:
    scores = [score.white() for node in game.mainline() if (score := node.eval())]
    return [max(-1000, min(score.score(mate_score=10**5), 1000)) for score in scores]


def fitted_scale(theirs: Sequence[chess.pgn.Game], ours: Sequence[chess.pgn.Game]) -> float:
    """The scale at which our chances are nearest to Lichess's, by least squares."""
    pairs = [
        (human_chances(their_score, scale=1), our_score)
        for their_game, our_game in zip(theirs, ours, strict=True)
        for their_score, our_score in zip(
            centipawns_of(their_game), centipawns_of(our_game), strict=False
        )
    ]

    def error(scale: float) -> float:
        return sum((wanted - human_chances(score, scale)) ** 2 for wanted, score in pairs)

    return min((step / 20 for step in range(5, 61)), key=error)


def lichess_accuracy(game: chess.pgn.Game) -> dict[str, float]:
    """Its formula on its scores. Written apart from the review's, so that it can judge that."""
    scores = centipawns_of(game)
    wins = [50 + 50 * (2 / (1 + math.exp(-0.00368208 * each)) - 1) for each in [15, *scores]]
    size = max(2, min(len(scores) // 10, 8))
    windows = [wins[start : start + size] for start in range(len(wins) - size + 1)]
    windows = windows[:1] * (size - 2) + windows
    result = {}
    for first, (side, sign) in enumerate([("white", 1), ("black", -1)]):
        plies = range(first, len(scores), 2)
        falls = [max(0, sign * (wins[ply] - wins[ply + 1])) for ply in plies]
        moves = [min(100, max(0, 103.1668 * math.exp(-0.04354 * fall) - 2.1669)) for fall in falls]
        weights = [max(0.5, min(statistics.pstdev(windows[ply]), 12)) for ply in plies]
        harmonic = statistics.harmonic_mean([max(1, each) for each in moves])
        result[side] = (statistics.fmean(moves, weights) + harmonic) / 2
    return result


def share(title: str, part: int, whole: int) -> float:
    print(f"{title}: {part} of {whole}, {part / max(whole, 1):.1%}")
    return part / max(whole, 1)


def compare_verdicts(options: argparse.Namespace) -> bool:
    games = games_in(options)
    pairs: Counter[tuple[str | None, str | None]] = Counter()
    gaps = []
    records, annotated = reviewed([game.end().board() for game in games], options)
    for game, record in zip(games, records, strict=True):
        ours = {slip["ply"]: slip["kind"] for slip in record["slips"]}
        for ply, node in enumerate(game.mainline(), 1):
            theirs = next((VERDICTS[nag] for nag in node.nags if nag in VERDICTS), None)
            pairs[theirs, ours.get(ply)] += 1
        gaps += [record["accuracy"][side] - each for side, each in lichess_accuracy(game).items()]

    kinds = [*VERDICTS.values(), None]
    print(f"{len(games)} games. Lichess's verdicts down, and ours across:")
    for theirs in kinds:
        print(f"{theirs or 'none':>10}", *(f"{pairs[theirs, kind]:>6}" for kind in kinds))
    found = share(
        "Its blunders that are our blunders or mistakes",
        sum(pairs["blunder", kind] for kind in SERIOUS),
        sum(pairs["blunder", kind] for kind in kinds),
    )
    confirmed = share(
        "Our blunders that are its blunders or mistakes",
        sum(pairs[kind, "blunder"] for kind in SERIOUS),
        sum(pairs[kind, "blunder"] for kind in kinds),
    )
    gap = statistics.fmean(map(abs, gaps))
    print(f"Accuracy differs by {gap:.2f} on average; ours is {statistics.fmean(gaps):+.2f}")
    print(f"SCORE_SCALE is {SCORE_SCALE}; these games fit {fitted_scale(games, annotated)}")
    return min(found, confirmed) >= LEAST_AGREEMENT and gap <= MOST_ACCURACY_GAP


def compare_motifs(options: argparse.Namespace) -> bool:
    """Each game is the one move that allowed a puzzle. The review finds the solution itself."""
    with options.file.open(encoding="utf-8", newline="") as stream:
        puzzles = list(csv.DictReader(stream))[options.start :: options.every]
    boards = [chess.Board(puzzle["FEN"]) for puzzle in puzzles]
    for board, puzzle in zip(boards, puzzles, strict=True):
        board.push_uci(puzzle["Moves"].split()[0])
    ours, theirs, both = (Counter[str]() for _ in range(3))
    for puzzle, record in zip(puzzles, reviewed(boards, options)[0], strict=True):
        named = {motif for slip in record["slips"] for motif in slip["motifs"]} & set(THEMES)
        tagged = set(puzzle["Themes"].split()) & set(THEMES)
        for counts, themes in [(ours, named), (theirs, tagged), (both, named & tagged)]:
            counts.update(themes)

    print(f"{len(puzzles)} puzzles{'':10} we name  Lichess  both")
    for theme in THEMES:
        print(f"{theme:<22}{ours[theme]:>8}{theirs[theme]:>9}{both[theme]:>6}")
    precision = share("Our names that the puzzle has", both.total(), ours.total())
    recall = share("The puzzles' themes that we name", both.total(), theirs.total())
    return precision >= LEAST_PRECISION and recall >= LEAST_RECALL


def time_review(options: argparse.Namespace) -> bool:
    """The peer is the usual script: Stockfish scores each position once, and explains nothing."""
    stockfish = find_program("stockfish") or sys.exit("stockfish is not installed")
    long_games = [game for game in games_in(options) if game.end().ply() >= TIMED_PLIES]
    times = []
    for game in long_games[: options.games]:
        boards = [node.board() for node in [game, *game.mainline()][: TIMED_PLIES + 1]]
        start = time.perf_counter()
        reviewed(boards[-1:], options)
        middle = time.perf_counter()
        with chess.engine.SimpleEngine.popen_uci(stockfish) as peer:
            for board in boards:
                peer.analyse(board, chess.engine.Limit(nodes=DEFAULT_LIMITS.nodes))
        ours, theirs = middle - start, time.perf_counter() - middle
        print(f"coachwhip {ours:.1f} s, stockfish {theirs:.1f} s, ratio {ours / theirs:.2f}")
        times.append(ours)
    return bool(times) and statistics.median(times) <= MOST_SECONDS


def main() -> None:
    checks = {"verdicts": compare_verdicts, "motifs": compare_motifs, "speed": time_review}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("check", choices=checks)
    parser.add_argument("file", type=Path, help="games that Lichess has judged, or its puzzles")
    parser.add_argument("--engine", default=str(ROOT), help=ENGINE_HELP)
    parser.add_argument("--every", type=whole_number(1), default=1, help="take every Nth")
    parser.add_argument("--start", type=whole_number(0), default=0, help="skip so many first")
    parser.add_argument("--games", type=whole_number(1), default=3, help="to time (default: 3)")
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    options = parser.parse_args(words[:end], argparse.Namespace(flags=words[end + 1 :]))
    sys.exit(not checks[options.check](options))


if __name__ == "__main__":
    main()
