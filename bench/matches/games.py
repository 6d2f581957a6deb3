"""Plays one game between two UCI engines, as its arbiter."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

import chess
import chess.pgn

from bench.matches.clocks import Clock, MatchControl, go_command
from bench.matches.engines import PATIENCE_SECONDS, EngineCommand, start_engine
from coachwhip.client import Client, PeerError
from coachwhip.pgn.results import DRAW
from coachwhip.play.game_endings import Ending, flag_fall, loss_for, on_the_board, side_name

STALL_SECONDS = 5  # Past its time, after which an engine's move is no longer awaited.
MATE_SCORE = 100_000
DRAW_FROM_MOVE, DRAW_MOVES, DRAW_SCORE = 40, 8, 10
RESIGN_MOVES, RESIGN_SCORE = 4, 700

_SCORE = re.compile(rb"\bscore\s+(cp|mate)\s+([+-]?[0-9]{1,9})")
_DEPTH = re.compile(rb"\bdepth\s+([0-9]{1,9})")
_NOT_THE_BEST_LINE = re.compile(rb"\bstring\b|\bmultipv\s+(?!1\b)")


class ForfeitError(Exception):
    """Its text follows the name of the colour, in the words of cutechess-cli."""


@dataclass(frozen=True)
class Contestant:
    engine: EngineCommand
    control: MatchControl
    options: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Turn:
    move: chess.Move
    score: int | None
    """The mover's, in centipawns. A mate in N is MATE_SCORE - N."""
    depth: int
    seconds: float

    def __str__(self) -> str:
        if self.score is None:
            return f"{self.seconds:.3f}s"
        distance = MATE_SCORE - abs(self.score)
        size = f"M{distance}" if distance < 1000 else f"{abs(self.score) / 100:.2f}"
        return f"{'-' if self.score < 0 else '+'}{size}/{self.depth} {self.seconds:.3f}s"


@dataclass(frozen=True)
class PlayedGame:
    white: str
    black: str
    opening: chess.Board
    turns: list[Turn]
    result: str
    reason: str
    is_forfeit: bool = False

    def announcement(self, number: int) -> str:
        """As cutechess-cli and fastchess print it."""
        names = f"{self.white} vs {self.black}"
        return f"Finished game {number} ({names}): {self.result} {{{self.reason}}}"

    def pgn(self, round_name: str) -> str:
        game = chess.pgn.Game.from_board(self.opening)
        tags = {"White": self.white, "Black": self.black, "Termination": self.reason}
        game.headers.update({tag: re.sub(r'["\\\s]', " ", text) for tag, text in tags.items()})
        game.headers.update(Result=self.result, Round=round_name, Date=time.strftime("%Y.%m.%d"))
        node = game.end()
        for turn in self.turns:
            node = node.add_variation(turn.move, comment=str(turn))
        return f"{game}\n\n"


class Seat:
    """Keeps an engine running from game to game, and starts it again after a fault."""

    def __init__(self) -> None:
        self._client: Client | None = None
        self._settings: dict[str, str] = {}

    def prepare(self, player: Contestant, chess960: bool) -> None:
        """An option keeps its value until a later player gives it another."""
        if not self._client:
            self._client, self._settings = start_engine(player.engine), {}
        wanted = {**player.options, **({"UCI_Chess960": "true"} if chess960 else {})}
        self._client.configure(
            {name: value for name, value in wanted.items() if self._settings.get(name) != value}
        )
        self._settings |= wanted
        self._client.patience = PATIENCE_SECONDS
        try:
            self._client.new_game()
        except PeerError:
            raise self._silence() from None

    def think(self, board: chess.Board, commands: list[str], allowance: float | None) -> Turn:
        assert self._client
        started = time.perf_counter()
        deadline = started + (PATIENCE_SECONDS if allowance is None else allowance + STALL_SECONDS)
        self._client.send(*commands)
        lines: list[bytes] = []
        while not (lines and lines[-1].startswith(b"bestmove")):
            self._client.patience = deadline - time.perf_counter()
            try:
                line = self._client.next_line() if self._client.patience > 0 else None
            except PeerError:
                line = None
            if not line:
                raise ForfeitError("'s connection stalls" if line is None else " disconnects")
            lines.append(line.lstrip())
        seconds = time.perf_counter() - started
        if allowance is not None and seconds > allowance:
            raise ForfeitError(" loses on time")
        return Turn(_move_in(lines[-1], board), *_last_score_and_depth(lines), seconds)

    def vacate(self, by_force: bool = False) -> None:
        client, self._client = self._client, None
        if client:
            client.__exit__(by_force)

    def _silence(self) -> ForfeitError:
        assert self._client
        has_ended = not self._client.process.stdout or self._client.process.stdout.closed
        return ForfeitError(" disconnects" if has_ended else "'s connection stalls")


def play_game(
    white: tuple[Seat, Contestant],
    black: tuple[Seat, Contestant],
    opening: chess.Board,
    adjudicate: bool,
) -> PlayedGame:
    seats = {chess.WHITE: white[0], chess.BLACK: black[0]}
    players = {chess.WHITE: white[1], chess.BLACK: black[1]}
    clocks = {colour: Clock(player.control) for colour, player in players.items()}
    names = white[1].engine.name, black[1].engine.name
    board = opening.copy()
    start = f"position fen {board.root().fen()}"
    moves = "".join(f" {move}" for move in board.move_stack)
    turns: list[Turn] = []
    colour = chess.WHITE
    try:
        for colour in chess.COLORS:
            seats[colour].prepare(players[colour], board.chess960)
        while not (ending := ending_of(board, turns, adjudicate)):
            colour = board.turn
            commands = [
                f"{start} moves{moves}" if moves else start,
                go_command(clocks[colour], clocks[chess.WHITE], clocks[chess.BLACK]),
            ]
            turn = seats[colour].think(board, commands, clocks[colour].allowance)
            clocks[colour].charge(turn.seconds)
            turns.append(turn)
            board.push(turn.move)
            moves += f" {turn.move}"
    except ForfeitError as fault:
        seats[colour].vacate(by_force=True)
        ending = Ending(loss_for(colour), f"{side_name(colour)}{fault}")
        if "on time" in ending.reason and flag_fall(board).result == DRAW:
            ending = Ending(DRAW, f"Draw by timeout of {side_name(colour)}")
        return PlayedGame(*names, opening, turns, ending.result, ending.reason, is_forfeit=True)
    return PlayedGame(*names, opening, turns, ending.result, ending.reason)


def ending_of(board: chess.Board, turns: list[Turn], adjudicate: bool) -> Ending | None:
    return on_the_board(board) or (_verdict(board, turns) if adjudicate else None)


def _move_in(line: bytes, board: chess.Board) -> chess.Move:
    word = b"".join(line.split()[1:2]).decode(errors="replace")
    try:
        if move := board.parse_uci(word.lower()):
            return move
    except ValueError:
        pass
    raise ForfeitError(f" makes an illegal move: {word[:6]}")


def _last_score_and_depth(lines: list[bytes]) -> tuple[int | None, int]:
    for line in reversed(lines):
        if (found := _SCORE.search(line)) and not _NOT_THE_BEST_LINE.search(line):
            score, depth = int(found[2]), _DEPTH.search(line)
            if found[1] == b"mate":
                score = (MATE_SCORE if score > 0 else -MATE_SCORE) - score
            return score, int(depth[1]) if depth else 0
    return None, 0


def _verdict(board: chess.Board, turns: list[Turn]) -> Ending | None:
    """Ends a game whose result both engines have agreed on for some moves."""
    # From the side of whoever moved last, and the latest first.
    scores = []
    for age, turn in enumerate(reversed(turns[-2 * max(DRAW_MOVES, RESIGN_MOVES) :])):
        if turn.score is None:
            break
        scores.append(-turn.score if age % 2 else turn.score)
    if len(recent := scores[: 2 * RESIGN_MOVES]) == 2 * RESIGN_MOVES and (
        min(recent) >= RESIGN_SCORE or max(recent) <= -RESIGN_SCORE
    ):
        winner = board.turn != (recent[0] > 0)
        return Ending(loss_for(not winner), f"{side_name(winner)} wins by adjudication")
    is_late = len(turns) >= 2 * DRAW_FROM_MOVE and len(scores) >= 2 * DRAW_MOVES
    if is_late and max(map(abs, scores[: 2 * DRAW_MOVES])) <= DRAW_SCORE:
        return Ending(DRAW, "Draw by adjudication")
    return None
