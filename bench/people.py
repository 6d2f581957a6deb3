"""Fits the weaker opponent to people's games, and compares it with games kept out of the fit.

FOLDER holds rated-1250.pgn and rated-1800.pgn. One game in five of each is kept out.

examples:
  python -m bench.people fit DATA/human
  python -m bench.people judge DATA/human --judge stockfish
  python -m bench.people mates 1400 1800 --games 20
"""

import argparse
import json
import random
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import chain, islice
from pathlib import Path
from statistics import fmean

import chess
import chess.pgn

from bench.human.choice_fit import Example, count_openings, example_of, fit
from bench.human.choices import Choice, choices_in, games_in
from bench.matches.duels import play_out, searcher
from bench.matches.engines import ENGINE_HELP, find_engine, start_engine
from coachwhip import Engine, Limits
from coachwhip.client import Client
from coachwhip.files.drafts import replacing
from coachwhip.opponent.levels import Level
from coachwhip.opponent.model import BUILT_IN, FITTED_RATINGS
from coachwhip.review.accuracy import capped_centipawns, human_chances

# Neighbouring positions teach much the same, so of the larger file only one ply in three is used.
STEPS = {1250: 1, 1800: 3}
FIRST_JUDGED_PLY = 10
# The engine is also given positions without the moves that led to them.
WITHOUT_PAST_ONE_IN = 12
# Points of the chance of winning that are lost, by Lichess's rule.
MISTAKE, BLUNDER = 10, 15


def games_of(options: argparse.Namespace, rating: int, held_out: bool) -> Iterator[chess.pgn.Game]:
    return games_in(options.folder / f"rated-{rating}.pgn", held_out)


def examples_from(choices: Iterable[Choice], rating: int) -> Iterator[Example]:
    for number, choice in enumerate(choices):
        board = choice.board.copy(stack=number % WITHOUT_PAST_ONE_IN != 0)
        yield example_of(replace(choice, board=board), rating)


def fit_model(options: argparse.Namespace) -> None:
    examples: list[Example] = []
    for rating, step in STEPS.items():
        choices = choices_in(games_of(options, rating, held_out=False), 0, step)
        examples += examples_from(islice(choices, options.positions), rating)
    games = chain.from_iterable(games_of(options, rating, held_out=False) for rating in STEPS)
    model = fit(examples, count_openings(games))
    with replacing(BUILT_IN) as stream:
        stream.write(json.dumps(asdict(model), separators=(",", ":")).encode())
    print(f"{len(examples)} choices and {len(model.openings)} opening positions in {BUILT_IN}")


def chances_after(judge: Client, board: chess.Board, move: chess.Move, nodes: int) -> float:
    after = board.copy(stack=False)
    after.push(move)
    if after.is_game_over():
        return 100 if after.is_checkmate() else 50
    score = judge.play(after, f"nodes {nodes}").score
    assert score
    return 100 - human_chances(capped_centipawns(score))


def judge_rating(choices: Iterable[Choice], rating: int, judge: Client, nodes: int) -> None:
    level, chooser = Level.at(rating), random.Random(1)
    likeliest, played, losses = [], [], []
    for choice in choices:
        weights = level.weights(choice.board, choice.opinions)
        likeliest.append(weights.index(max(weights)) == choice.index)
        played.append(weights[choice.index])
        ours = chooser.choices(choice.opinions, weights)[0].move
        moves = {choice.move, ours, judge.play(choice.board, f"nodes {nodes}").move or ours}
        after = {move: chances_after(judge, choice.board, move, nodes) for move in moves}
        losses.append([max(after.values()) - after[move] for move in (ours, choice.move)])
    print(f"{rating}, in {len(played)} positions:")
    print(f"  its likeliest move is the player's {fmean(likeliest):.1%}")
    print(f"  the move that it plays is the player's {fmean(played):.1%}")
    for name, least, most in [("mistakes", MISTAKE, BLUNDER), ("blunders", BLUNDER, 101)]:
        its, theirs = (sum(least <= loss[side] < most for loss in losses) for side in range(2))
        print(f"  {name}: {its} against the players' {theirs}", flush=True)


def judge_model(options: argparse.Namespace) -> None:
    with start_engine(find_engine(options.judge)) as judge:
        for rating in FITTED_RATINGS:
            games = games_of(options, rating, held_out=True)
            choices = islice(choices_in(games, FIRST_JUDGED_PLY, STEPS[rating]), options.positions)
            judge_rating(choices, rating, judge, options.nodes)


def mates_with(level: Engine, defender: Engine, kind: chess.PieceType, seed: int) -> bool:
    chooser, board = random.Random(seed), chess.Board(None)
    pieces = [
        chess.Piece(chess.KING, True),
        chess.Piece(kind, True),
        chess.Piece(chess.KING, False),
    ]
    while not board.is_valid():
        board.set_piece_map(dict(zip(chooser.sample(chess.SQUARES, 3), pieces, strict=True)))
    limits = Limits(depth=20)
    return play_out(board, searcher(level, limits), searcher(defender, limits)) == 1


def try_mates(options: argparse.Namespace) -> None:
    with Engine() as defender:  # Its tables make the defence perfect.
        for rating in options.ratings:
            with Engine(elo=rating) as level:
                for kind in (chess.ROOK, chess.QUEEN):
                    won = sum(mates_with(level, defender, kind, n) for n in range(options.games))
                    print(f"{rating} with a {chess.piece_name(kind)}: {won} of {options.games}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    actions = parser.add_subparsers(required=True)
    fitting, judging, mating = map(actions.add_parser, ("fit", "judge", "mates"))
    for action, run, positions in [(fitting, fit_model, 18_000), (judging, judge_model, 2500)]:
        action.add_argument("folder", type=Path)
        action.add_argument("--positions", type=int, default=positions, help="for each rating")
        action.set_defaults(run=run)
    judging.add_argument("--judge", default="stockfish", help=ENGINE_HELP)
    judging.add_argument("--nodes", type=int, default=8000, help="for each of its searches")
    mating.add_argument("ratings", type=int, nargs="+")
    mating.add_argument("--games", type=int, default=20)
    mating.set_defaults(run=try_mates)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
