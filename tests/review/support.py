"""Findings that are made up, so that no test depends on the network's scores."""

import random

import chess

from coachwhip.driver.reports import Score
from coachwhip.pgn.games import read_game
from coachwhip.review.annotations import annotated
from coachwhip.review.findings import Finding
from coachwhip.review.judgements import positions_of
from coachwhip.review.summary import summarise
from coachwhip.review.verdicts import Choice


def finding(board, score, line=""):
    """`score` is for White: centipawns, or a mate such as "#-2". `line` is SAN."""
    board = board.copy()
    score = Score(mate=int(score[1:])) if isinstance(score, str) else Score(score)
    return Finding(score, 10, tuple(map(board.push_san, line.split())))


def choice(fen, better, played, scores):
    """`played` is the move and then its refutation."""
    board = chess.Board(fen)
    move, _, refutation = played.partition(" ")
    after = board.copy()
    move = after.push_san(move)
    before = finding(board, scores[0], better)
    return Choice(board, move, before, finding(after, scores[1], refutation))


def random_line(board, chooser, plies):
    """Fond of captures, so that material changes hands."""
    board, line = board.copy(stack=False), []
    while len(line) < plies and (moves := list(board.legal_moves)):
        captures = [move for move in moves if board.is_capture(move)]
        line.append(chooser.choice(captures if captures and chooser.random() < 0.6 else moves))
        board.push(line[-1])
    return tuple(line)


def random_findings(game, seed):
    chooser = random.Random(seed)
    return [
        Finding(Score(chooser.randint(-300, 300)), 5, random_line(board, chooser, 3))
        for board in positions_of(game)
    ]


def annotate(text, seed):
    game = read_game(text)
    return annotated(summarise(game, random_findings(game, seed))).text()


def summary_of(text, scores):
    """Every move differs from the engine's, so that each is judged by the scores alone."""
    game = read_game(text)
    played = [*(ply.move for ply in game.plies), None]
    findings = [
        Finding(Score(score), 5, tuple(each for each in board.legal_moves if each != move)[:1])
        for board, move, score in zip(positions_of(game), played, scores, strict=True)
    ]
    return summarise(game, findings)
