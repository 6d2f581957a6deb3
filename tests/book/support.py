"""Random games, and what python-chess makes of them."""

import random
from collections import Counter
from contextlib import suppress
from itertools import takewhile

import chess
import chess.pgn
import chess.polyglot

from coachwhip.book.polyglot import ENTRY
from coachwhip.errors import PositionError
from coachwhip.pgn.games import read_game
from coachwhip.pgn.passages import is_game, split_games

RESULTS = {"1-0": 2, "1/2-1/2": 1, "0-1": 0, "*": 1}


def code_of(board, move):
    move = board._to_chess960(move)
    return move.to_square | move.from_square << 6 | ((move.promotion or 1) - 1) << 12


def entries_in(path):
    """Read by python-chess."""
    with chess.polyglot.open_reader(path) as reader:
        entries = [(entry.key, entry.raw_move, entry.weight) for entry in reader]
    assert entries == sorted(entries, key=lambda entry: (entry[0], -entry[2]))
    weights = {(key, move): weight for key, move, weight in entries}
    assert len(weights) == len(entries)
    return weights


def write_book(path, entries):
    path.write_bytes(b"".join(ENTRY.pack(*entry, 0) for entry in sorted(entries)))
    return path


def rated_games(count, plies, seed=0):
    """Few moves are tried in each position, so that the games share them and transpose."""
    chooser = random.Random(seed)
    for _ in range(count):
        board = chess.Board()
        for _ in range(plies):
            board.push(chooser.choice(list(board.legal_moves)[:3]))
        game = chess.pgn.Game.from_board(board)
        game.headers["Result"] = chooser.choice(list(RESULTS))
        for tag in ("WhiteElo", "BlackElo"):
            game.headers[tag] = chooser.choice(["?", *map(str, range(1800, 2700, 100))])
        yield game


def plays_of(game, depth=1000):
    """Each different move of a game, as (key, code), with the side that made it."""
    board, plays = game.board(), {}
    for move in list(game.mainline_moves())[:depth]:
        plays[chess.polyglot.zobrist_hash(board), code_of(board, move)] = board.turn
        board.push(move)
    return plays


def expected_entries(games, depth=1000, least_games=1, colours=chess.COLORS):
    weights, counts = Counter(), Counter()
    for game in games:
        points = RESULTS[game.headers["Result"]]
        for play, is_white in plays_of(game, depth).items():
            weights[play] += (points if is_white else 2 - points) * (is_white in colours)
            counts[play] += 1
    return {play: weight for play, weight in (+weights).items() if counts[play] >= least_games}


def pgn_of(games):
    return "".join(f"{game}\n\n" for game in games)


def read_by_analyse(pgn, depth=40):
    """The book that the Python reader's games would make, the games met, and the games read."""
    passages, games = list(filter(is_game, split_games(iter([pgn.encode()])))), []
    for passage in passages:
        with suppress(PositionError):
            ours, game = read_game(passage), chess.pgn.Game()
            game.setup(ours.start)
            game.add_line(takewhile(bool, (ply.move for ply in ours.plies)))
            game.headers["Result"] = ours.result
            games.append(game)
    return expected_entries(games, depth), len(passages), len(games)
