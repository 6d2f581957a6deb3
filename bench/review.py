"""The review of games: its verdicts and names for tactics beside Lichess's, its reasons as
Stockfish finds them, and the time taken. `fit` scales the network's scores to Lichess's.

Exits with status 1 if a check misses its bar. Words after `--` go to `coachwhip analyse`.

examples:
  python -m bench.review verdicts ../shared/data/human/judged.pgn
  python -m bench.review motifs ../shared/data/tactics/lichess-puzzles.csv --every 10
  python -m bench.review reasons ../shared/data/human/rated-1800.pgn --every 100 --show 100
  python -m bench.review fit ../shared/data/human/judged.pgn --every 2
  python -m bench.review speed ../shared/data/human/judged.pgn --peer commit:6f3b9de
"""

import argparse
import csv
import json
import math
import os
import random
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
import chess.pgn

from bench.human.claims import claim_in, open_judge
from bench.matches.engines import ENGINE_HELP, ROOT, find_engine
from coachwhip.cli.arguments import whole_number
from coachwhip.resources import find_program
from coachwhip.review.accuracy import FITTED, SCORE_SCALE, Scale, human_chances, scaled

LEAST_AGREEMENT, MOST_ACCURACY_GAP = 0.85, 4
LEAST_PRECISION, LEAST_RECALL = 0.9, 0.7
MOST_BARE_BLUNDERS, MOST_BARE_MISTAKES, LEAST_BORNE_OUT = 0.12, 0.2, 0.97
JUDGE_NODES, ANSWERS = 1_000_000, ROOT / "build" / "stockfish-answers"
TIMED_PLIES, MOST_TIME_RATIO = 80, 2
THEMES = ("fork", "pin", "skewer", "discoveredAttack", "hangingPiece", "mate")
VERDICTS = {
    chess.pgn.NAG_BLUNDER: "blunder",
    chess.pgn.NAG_MISTAKE: "mistake",
    chess.pgn.NAG_DUBIOUS_MOVE: "inaccuracy",
}
SERIOUS = ("blunder", "mistake")


def analyse(games: Sequence[chess.pgn.Game], command: list[str], output: Path, **more: str) -> Any:
    """The JSON. `more` is for the environment."""
    command = [*command, "--json", "-o", str(output)]
    text = "\n\n".join(map(str, games))
    return json.loads(subprocess.check_output(command, input=text.encode(), env=os.environ | more))


def command_for(engine: str, options: argparse.Namespace) -> list[str]:
    return [*find_engine(engine).command, "analyse", "-", *options.flags]


def reviewed(
    boards: Sequence[chess.Board], options: argparse.Namespace
) -> tuple[list[Any], list[chess.pgn.Game]]:
    """The JSON and the annotated games, from the bare moves that led to each board."""
    games = list(map(chess.pgn.Game.from_board, boards))
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "games.pgn")
        printed = analyse(games, command_for(options.engine, options), output)
        return printed["games"], read_games(output)


def read_games(path: Path) -> list[chess.pgn.Game]:
    with path.open(encoding="utf-8") as stream:
        return list(iter(lambda: chess.pgn.read_game(stream), None))


def games_in(options: argparse.Namespace) -> list[chess.pgn.Game]:
    return read_games(options.file)[options.start :: options.every]


def centipawns_of(game: chess.pgn.Game) -> list[int]:
    scores = [score.white() for node in game.mainline() if (score := node.eval())]
    return [max(-1000, min(score.score(mate_score=10**5), 1000)) for score in scores]


def fitted_scale(theirs: Sequence[chess.pgn.Game], ours: Sequence[chess.pgn.Game]) -> Scale:
    """The scale at which our chances are nearest to Lichess's, by least squares."""
    pairs = [
        (human_chances(their_score), our_score)
        for their_game, our_game in zip(theirs, ours, strict=True)
        for their_score, node in zip(centipawns_of(their_game), our_game.mainline(), strict=False)
        if (score := node.eval()) and (our_score := score.white().score()) is not None
    ]

    def error(scale: Scale) -> float:
        return sum((wanted - human_chances(scaled(score, scale))) ** 2 for wanted, score in pairs)

    # With a greater bend, no score that a search gives would count as decisive.
    scales = ((slope / 20, bend / 10) for slope in range(5, 61) for bend in range(slope // 3))
    return min(scales, key=error)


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
    records = reviewed([game.end().board() for game in games], options)[0]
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


def fit_scale(options: argparse.Namespace) -> bool:
    games = games_in(options)
    scale = fitted_scale(games, reviewed([game.end().board() for game in games], options)[1])
    fitted = json.loads(FITTED.read_bytes()) | {"score_scale": scale}
    FITTED.write_text(json.dumps(fitted) + "\n", encoding="utf-8")
    print(f"The scale was {SCORE_SCALE}, and is now {scale}")
    return True


def check_reasons(options: argparse.Namespace) -> bool:
    stockfish = find_program("stockfish") or sys.exit("stockfish is not installed")
    records = reviewed([game.end().board() for game in games_in(options)], options)[0]
    slips = [slip for record in records for slip in record["slips"]]
    print(f"{len(records)} games, {len(slips)} slips")
    bare = []
    for kinds in (SERIOUS[:1], SERIOUS):
        causes = [slip["cause"] for slip in slips if slip["kind"] in kinds]
        bare.append(share(f"No cause for a {' or '.join(kinds)}", causes.count(None), len(causes)))
    for slip in random.Random(1).sample(slips, min(options.show, len(slips))):
        print(*(slip[key] for key in ("fen", "reason", "better", "refutation")), sep="\n  ")

    counts: Counter[tuple[str, bool]] = Counter()
    with open_judge(stockfish, JUDGE_NODES, ANSWERS) as judge:
        for slip in slips:
            if claim := claim_in(slip):
                counts[claim.kind, holds := judge.bears_out(claim)] += 1
                if not holds:
                    print(f"Not borne out: {slip['reason']} {slip['fen']}", flush=True)
    for kind in sorted({kind for kind, _ in counts}):
        share(f"Claims of {kind}", counts[kind, True], counts[kind, True] + counts[kind, False])
    held = sum(count for (_, holds), count in counts.items() if holds)
    is_true = share("Claims that Stockfish bears out", held, counts.total()) >= LEAST_BORNE_OUT
    return is_true and bare[0] <= MOST_BARE_BLUNDERS and bare[1] <= MOST_BARE_MISTAKES


def time_review(options: argparse.Namespace) -> bool:
    """Forty moves of each game, by turns with the peer, and with no analysis kept."""
    commands = [command_for(engine, options) for engine in (options.engine, options.peer)]

    def seconds(command: list[str], board: chess.Board) -> tuple[float, float]:
        """On the clock, and of the CPU. Windows does not count the second."""
        with tempfile.TemporaryDirectory() as folder:
            start, used = time.perf_counter(), sum(os.times()[2:4])
            game = chess.pgn.Game.from_board(board)
            analyse([game], command, Path(folder, "games.pgn"), COACHWHIP_ANALYSIS=folder)
            return time.perf_counter() - start, sum(os.times()[2:4]) - used

    for command in commands:  # It may have to compile.
        seconds(command, chess.Board())
    long_games = [game for game in games_in(options) if game.end().ply() >= TIMED_PLIES]
    ratios = []
    for game in long_games[: options.games]:
        board = list(game.mainline())[TIMED_PLIES - 1].board()
        ours, theirs = (seconds(command, board) for command in commands)
        ratios.append(ours[0] / theirs[0])
        times = "{:.1f} s, with {:.1f} s of CPU".format
        print(f"{times(*ours)}; the peer {times(*theirs)}; ratio {ratios[-1]:.2f}")
    return bool(ratios) and statistics.median(ratios) <= MOST_TIME_RATIO


def main() -> None:
    checks = {
        "verdicts": compare_verdicts,
        "motifs": compare_motifs,
        "reasons": check_reasons,
        "speed": time_review,
        "fit": fit_scale,
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("check", choices=checks)
    parser.add_argument("file", type=Path, help="games, or Lichess's puzzles")
    parser.add_argument("--engine", default=str(ROOT), help=ENGINE_HELP)
    parser.add_argument("--every", type=whole_number(1), default=1, help="take every Nth")
    parser.add_argument("--start", type=whole_number(0), default=0, help="skip so many first")
    parser.add_argument("--games", type=whole_number(1), default=3, help="to time (default: 3)")
    parser.add_argument("--peer", default="commit:6f3b9de", help="to time (default: %(default)s)")
    parser.add_argument("--show", type=whole_number(0), default=0, help="print so many reasons")
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    options = parser.parse_args(words[:end], argparse.Namespace(flags=words[end + 1 :]))
    sys.exit(not checks[options.check](options))


if __name__ == "__main__":
    main()
