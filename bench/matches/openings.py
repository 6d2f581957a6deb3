"""The openings that games start from."""

import io
import random
import re
import subprocess
import sys
from pathlib import Path

import chess
import chess.pgn

from bench.matches.engines import ROOT, checkout_command
from bench.reference import DATA
from coachwhip.files.drafts import replacing


class Openings:
    """Those of an EPD or PGN file, shuffled, and over again once all are used."""

    def __init__(self, path: Path, seed: int, chess960: bool = False) -> None:
        self.path, self.chess960 = path, chess960
        self.is_pgn = path.suffix.lower() == ".pgn"
        text = path.read_text("utf-8-sig", errors="replace")
        # Each is parsed when it is needed: a large file would take longer than a short match.
        self.texts = _games_in(text) if self.is_pgn else re.findall(r"(?m)^\s*([^#\s].*)", text)
        if not self.texts:
            sys.exit(f"{path} has no opening")
        random.Random(seed).shuffle(self.texts)

    def __getitem__(self, number: int) -> chess.Board:
        text = self.texts[number % len(self.texts)]
        try:
            return self._end_of_game(text) if self.is_pgn else self._position(text)
        except ValueError as error:
            sys.exit(f"{self.path} has a bad opening: {error}")

    def _position(self, line: str) -> chess.Board:
        words = line.replace(";", " ").split()
        has_counters = len(words) >= 6 and words[4].isdigit() and words[5].isdigit()
        board = chess.Board(" ".join(words[: 6 if has_counters else 4]), chess960=self.chess960)
        if not board.is_valid():
            raise ValueError(f"{board.fen()} is not a legal position")
        return board

    def _end_of_game(self, text: str) -> chess.Board:
        game = chess.pgn.read_game(io.StringIO(text))
        assert game
        if game.errors:
            raise ValueError(game.errors[0])
        board = self._position(game.headers.get("FEN", chess.STARTING_FEN))
        for move in game.mainline_moves():
            board.push_uci(move.uci())
        return board


def default_openings(pairs: int, chess960: bool) -> Path:
    balanced = DATA / "openings" / "balanced_5000.epd"
    if chess960:
        fens = [chess.Board.from_chess960_pos(number).shredder_fen() for number in range(960)]
    elif balanced.is_file():
        return balanced
    else:
        request = [*checkout_command(ROOT), f"genfens {pairs} seed 1 book None", "quit"]
        fens = re.findall(r"info string genfens (.*)", subprocess.check_output(request, text=True))
    path = ROOT / "build" / "openings" / ("chess960.epd" if chess960 else f"random-{pairs}.epd")
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:  # Another match may be reading it.
        file.writelines(f"{fen}\n".encode() for fen in fens)
    return path


def _games_in(text: str) -> list[str]:
    stream, games, start = io.StringIO(text), [], 0
    while chess.pgn.skip_game(stream):
        games.append(text[start : (start := stream.tell())])
    return games
