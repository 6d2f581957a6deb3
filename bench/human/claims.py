"""Has Stockfish check what a review's sentences claim, against its own best defence.

A claim is read from the sentence, as a user would read it. Nothing here is shared with the review.
"""

import dbm.dumb
import json
import re
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chess
import chess.engine

WORTH = {"pawn": 1, "knight": 3, "bishop": 3, "rook": 5, "queen": 9, "king": 0}
COUNTS = {"a": 1, "the": 1, "two": 2, "three": 3, "four": 4, "five": 5}
# The material must be in hand at a quiet moment within so many plies, and still be so many later.
LATEST_PLY, HELD_PLIES = 14, 2
DRAWN_CENTIPAWNS, LONGEST_MATE = 30, 99

_PIECE = r"(a|the|two|three|four|five) (pawn|knight|bishop|rook|queen)s?(?: on [a-h][1-8])?"
_PIECES = rf"{_PIECE}(?:(?:, | and ){_PIECE})*"
_PRICE = rf"(?:,? for (?:only )?(?P<price>{_PIECES}))?"
_GAINS = [
    rf"(?:winning|threatens to win) (?P<prize>material|the exchange|{_PIECES}){_PRICE}",
    rf"(?:leaves|defence of) (?P<prize>{_PIECE})(?: hanging|, which now hangs) to [^ ,]+{_PRICE}",
    rf"misses \S+ which takes (?P<prize>{_PIECE}){_PRICE}",
    rf"^\S+ gives up (?P<prize>{_PIECES}) for (?P<price>{_PIECES})",
    r"(?P<prize>promoting) a pawn(?P<price>)",
]


@dataclass(frozen=True)
class Claim:
    kind: str
    """Which is "material", "mate" or "draw"."""
    start: chess.Board
    """Where the slip was played."""
    moves: tuple[chess.Move, ...]
    """Up to where the other side gets to defend. For a threat, a pass is the last but one."""
    winner: chess.Color
    amount: int = 0
    """Pawns, or the moves to mate."""
    otherwise: tuple[chess.Move, ...] = ()
    """The move that the claim sets this one against."""


class Judge:
    def __init__(
        self, engine: chess.engine.SimpleEngine, nodes: int, answers: MutableMapping[Any, Any]
    ) -> None:
        self._engine, self._nodes, self._answers = engine, nodes, answers

    def bears_out(self, claim: Claim) -> bool:
        board = _after(claim.start, claim.moves)
        if claim.kind == "mate":
            mate = self.search(board, claim.amount)[0].pov(claim.winner).mate()
            return board.is_checkmate() or 0 < (mate or 0) < claim.amount
        score, line = self.search(board)
        if claim.kind == "draw":
            return abs(score.white().score(mate_score=10**5)) <= DRAWN_CENTIPAWNS
        if score.is_mate():
            return (score.pov(claim.winner).mate() or 0) > 0
        # Whoever wins material may give some back, so two thirds of it will do.
        least = max(1, round(2 * claim.amount / 3))
        leads = _quiet_leads(claim.start, claim.moves, line, claim.winner)
        if _is_held(leads, _lead(claim.start, claim.winner) + least):
            return True
        if not claim.otherwise:
            return False
        # Both moves may win or lose something else. Then it is the difference that counts.
        other = self.search(_after(claim.start, claim.otherwise))[1]
        others = _quiet_leads(claim.start, claim.otherwise, other, claim.winner)
        settled = [lead for ply, lead in others.items() if ply <= LATEST_PLY // 2]
        return _is_held(leads, (settled[-1] if settled else next(iter(others.values()))) + least)

    def search(
        self, board: chess.Board, mate: int | None = None
    ) -> tuple[chess.engine.PovScore, list[chess.Move]]:
        if board.is_game_over():
            over = chess.engine.Mate(0) if board.is_checkmate() else chess.engine.Cp(0)
            return chess.engine.PovScore(over, board.turn), []
        key = f"{self._engine.id['name']} {self._nodes} {mate} {board.fen()}"
        if key not in self._answers:
            self._answers[key] = json.dumps(self._answer(board, mate))
        centipawns, moves, line = json.loads(self._answers[key])
        score = chess.engine.Mate(moves) if centipawns is None else chess.engine.Cp(centipawns)
        return chess.engine.PovScore(score, board.turn), list(map(chess.Move.from_uci, line))

    def _answer(self, board: chess.Board, mate: int | None) -> list[object]:
        """The last whole iteration's, since one that is cut short has a line of a move or two."""
        whole: chess.engine.InfoDict = {}
        limit = chess.engine.Limit(nodes=self._nodes)
        with self._engine.analysis(board, limit, game=object()) as analysis:
            for info in analysis:
                if "pv" in info and not info.get("lowerbound") and not info.get("upperbound"):
                    whole = info
                    if mate and 0 < -(info["score"].relative.mate() or 0) < mate:
                        break
        score = whole["score"].relative
        return [score.score(), score.mate(), [move.uci() for move in whole["pv"]]]


@contextmanager
def open_judge(program: str, nodes: int, answers: Path) -> Iterator[Judge]:
    answers.parent.mkdir(parents=True, exist_ok=True)
    with chess.engine.SimpleEngine.popen_uci(program) as engine, dbm.dumb.open(answers) as kept:
        yield Judge(engine, nodes, kept)


def claim_in(slip: Mapping[str, Any]) -> Claim | None:
    """For a slip of the review's JSON. None if it claims no material, mate or draw."""
    board, sentence = chess.Board(slip["fen"]), slip["reason"]
    played, better = (_first_move(board, slip[key]) for key in ("move", "better"))
    is_missed = bool(re.match(r"\S+ misses |After ", sentence))
    if is_missed:
        moves, otherwise = [better], played
    else:
        moves, otherwise = [played], better
        if slip["refutation"]:
            moves.append(_first_move(_after(board, (played,)), slip["refutation"]))
    winner = board.turn == is_missed
    against: tuple[chess.Move, ...] = (otherwise,)
    if threat := re.search(r"threatens (?:to win .*|mate in \d+) with ([^ ,.]+)", sentence):
        if lead := re.search(r"^\S+ (?:allows|misses) ((?:[^ ,]+ ){2,4}[^ ,]+), which", sentence):
            for word in lead[1].split()[1:]:
                moves.append(_after(board, tuple(moves)).parse_san(word))
        moves.append(chess.Move.null())
        moves.append(_after(board, tuple(moves)).parse_san(threat[1]))
        against = ()
    if mate := re.search(r"mate in (\d+)|a forced mate", sentence):
        return Claim("mate", board, tuple(moves), winner, int(mate[1] or LONGEST_MATE))
    if re.search(r"perpetual check|a draw by|draws the game", sentence):
        is_by_history = re.search("repetition|fifty", sentence)  # A FEN does not hold it.
        return None if is_by_history else Claim("draw", board, tuple(moves), winner)
    for pattern in _GAINS:
        if gain := re.search(pattern, sentence):
            pawns = _worth(gain["prize"]) - _worth(gain["price"] or "")
            if gain["prize"] == "promoting" and (piece := re.search("=([RBN])", sentence)):
                pawns = WORTH[chess.piece_name(chess.Piece.from_symbol(piece[1]).piece_type)] - 1
            return Claim("material", board, tuple(moves), winner, max(pawns, 1), against)
    return None


def _worth(words: str) -> int:
    if fixed := {"material": 1, "the exchange": 2, "promoting": 8}.get(words):
        return fixed
    return sum(COUNTS[count] * WORTH[name] for count, name in re.findall(_PIECE, words))


def _first_move(board: chess.Board, line: str) -> chess.Move:
    return board.parse_san(re.sub(r"\d+\.+ ?", "", line).split()[0])


def _after(board: chess.Board, moves: tuple[chess.Move, ...]) -> chess.Board:
    board = board.copy()
    for move in moves:
        board.push(move)
    return board.copy(stack=False)


def _lead(board: chess.Board, side: chess.Color) -> int:
    return sum(
        WORTH[chess.piece_name(piece.piece_type)] * (1 if piece.color == side else -1)
        for piece in board.piece_map().values()
    )


def _quiet_leads(
    start: chess.Board, moves: tuple[chess.Move, ...], line: list[chess.Move], side: chess.Color
) -> dict[int, int]:
    """By ply of the line, the lead wherever no check, capture or promotion is at hand."""
    board, leads = _after(start, moves), {}
    for ply, move in enumerate(line):
        is_forcing = board.is_capture(move) or move.promotion or board.gives_check(move)
        if not board.is_check() and not is_forcing:
            leads[ply] = _lead(board, side)
        board.push(move)
    return leads or {len(line): _lead(board, side)}


def _is_held(leads: dict[int, int], least: int) -> bool:
    def holds_from(ply: int) -> bool:
        later = [lead for each, lead in leads.items() if each >= ply + HELD_PLIES]
        return min([leads[ply], *later[:1]]) >= least

    return any(holds_from(ply) for ply in leads if ply <= max(LATEST_PLY, min(leads)))
