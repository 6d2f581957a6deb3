"""Seeded random conversations with the engine, which must not crash, hang or play an illegal move.

    python -m bench.fuzz commands    # 100,000 commands, valid and mangled
    python -m bench.fuzz threads     # 2,000 searches on 8 threads, stopped and resized

Both use the `checked` variant, which tests every index, unless COACHWHIP_VARIANT names another
or COACHWHIP_EXECUTABLE names an executable, which has only `release`.
"""

import argparse
import os
import random
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import chess

from bench.processes.host import Host, SearchOutput, require
from coachwhip.cli.arguments import whole_number
from coachwhip.client import PeerError, position_command
from coachwhip.errors import CoachwhipError
from coachwhip.uci.commands import Command, Go, Perft, SetOption, SetPosition, Word, Work
from coachwhip.uci.options import CHESS960, OPTIONS, find_option
from coachwhip.uci.parser import parse
from coachwhip.uci.pipes import decode

DEFAULT_COUNTS = {"commands": 100_000, "threads": 2000}
MANGLED_SHARE = 0.25
# Larger values are valid, but would make a run slow.
CEILINGS = {"Hash": 4, "Threads": 3, "MultiPV": 4}
MAX_PERFT_DEPTH = 2
FILES = {"empty": b"", "noise": random.Random(0).randbytes(4096)}
ODD_WORDS = [
    *["", "-1", "0", "1e999", "nan", "9" * 30, "-", "0000", "e1g1", "a7a8k", "KQkq", "/", "é", '"'],
    *["moves", "fen", "startpos", "name", "value", "go", "ponder", "infinite", "<empty>"],
]
PLAIN_COMMANDS = [
    *["isready", "stop", "ponderhit"] * 4,
    *["uci", "ucinewgame", "eval", "debug on", "debug off", "go perft 1", "", "register later"],
]


class Games:
    """Random games, from the start, from Chess960, and from pieces strewn over the board."""

    def __init__(self, chooser: random.Random) -> None:
        self._chooser = chooser
        self._board = chess.Board()

    def next_position(self, chess960: bool) -> chess.Board:
        board, chooser = self._board, self._chooser
        if board.chess960 != chess960 or chooser.random() < 0.12:
            board = self._board = self._start(chess960)
        if board.move_stack and chooser.random() < 0.2:
            board.pop()
        for _ in range(chooser.randrange(5)):
            if moves := list(board.legal_moves):
                board.push(chooser.choice(moves))
        return board.copy()

    def _start(self, chess960: bool) -> chess.Board:
        chooser = self._chooser
        if chooser.random() < 0.4:
            shuffled = chess.Board.from_chess960_pos(chooser.randrange(960))
            return shuffled if chess960 else chess.Board()
        while True:
            board = chess.Board(None, chess960=chess960)
            pieces = ["K", "k", *chooser.choices("PPPNBRQpppnbrq", k=chooser.choice([1, 2, 6, 15]))]
            for symbol, square in zip(
                pieces, chooser.sample(chess.SQUARES, len(pieces)), strict=True
            ):
                board.set_piece_at(square, chess.Piece.from_symbol(symbol))
            board.turn = chooser.random() < 0.5
            board.halfmove_clock = chooser.choice([0, 0, 0, 95, 99, 120])
            if not board.pawns & chess.BB_BACKRANKS and not board.was_into_check():
                return board


@dataclass(frozen=True)
class Expectation:
    board: chess.Board | None
    """None after a mangled position, which only the engine's own `d` can tell."""
    chess960: bool


class Fuzzer:
    def __init__(self, host: Host, seed: int) -> None:
        self.tally: Counter[str] = Counter()
        self.last_round: list[bytes] = []
        self._host = host
        self._chooser = random.Random(seed)
        self._games = Games(self._chooser)
        self._board: chess.Board | None = chess.Board()
        self._chess960 = False

    def play_round(self) -> None:
        """Up to thirty commands, in writes that are cut anywhere, and then all their answers."""
        chooser, lines, searches, owed = self._chooser, [], [], Counter[str]()
        needs_stop = chooser.random() < 0.2
        for _ in range(chooser.randint(1, 30)):
            text, board = self._valid_command()
            is_mangled = chooser.random() < MANGLED_SHARE
            line = self._mangle(text) if is_mangled else text.encode()
            command = _understood(line)
            if _is_out_of_bounds(command):
                continue
            self._follow(command, None if is_mangled else board)
            if isinstance(command, Go):
                lines.append(b"d")
                searches.append(Expectation(self._board, self._chess960))
                needs_stop |= is_mangled or command.limits.infinite or command.limits.ponder
            owed.update(readyok=command is Word.IS_READY, uciok=command is Word.UCI)
            self.tally.update(commands=1, mangled=is_mangled)
            lines.append(line)
        self.last_round = lines + [b"stop"] * needs_stop
        data = b"".join(line + chooser.choice([b"\n", b"\r\n"]) for line in self.last_round)
        cut = chooser.randrange(len(data) + 1)
        self._host.write(data[:cut])
        self._host.write(data[cut:])
        self._check_answers(searches, owed)

    def search_on_threads(self) -> None:
        """One search on eight threads, after changes that rebuild the table or the threads."""
        chooser, host = self._chooser, self._host
        board = self._games.next_position(chess960=False)
        changes = [
            f"setoption name Hash value {chooser.randint(1, 8)}",
            f"setoption name Threads value {chooser.randint(1, 12)}",
            f"setoption name MultiPV value {chooser.choice([1, 1, 3])}",
            "ucinewgame",
        ]
        lines = [change for change in changes if chooser.random() < 0.15]
        lines += ["setoption name Threads value 8", position_command(board)]
        limit = chooser.choice(["depth 4", "nodes 5000", "movetime 13", "infinite", "infinite"])
        lines.append(f"go {limit}")
        self.last_round = [line.encode() for line in lines]
        host.send(*lines)
        said = []
        if limit == "infinite" or chooser.random() < 0.3:
            if chooser.random() < 0.7:  # Stop it in mid-search, not before it starts.
                said = host.read_until("info depth")
            host.send("stop")
        SearchOutput(said + host.read_until("bestmove")).check(board)
        self._check_silence()
        self.tally.update(searches=1)

    def _valid_command(self) -> tuple[str, chess.Board | None]:
        share = self._chooser.random()
        if share < 0.25:
            board = self._games.next_position(self._chess960)
            return position_command(board), board
        if share < 0.43:
            return self._go(), None
        if share < 0.6:
            return self._set_option(), None
        return self._chooser.choice(PLAIN_COMMANDS), None

    def _go(self) -> str:
        pick = self._chooser.choice
        clocks = f"wtime {pick([-5, 0, 1, 20])} btime {pick([0, 1, 20])}"
        parts = [pick([f"depth {pick([0, 1, 2, 3])}", f"nodes {pick([1, 300])}", "movetime 1"])]
        extras = [clocks, "winc 3 binc 3", "movestogo 1", "mate 2", "ponder", "infinite"]
        parts += [extra for extra in extras if self._chooser.random() < 0.08]
        if self._board and self._chooser.random() < 0.1:
            moves = [move.uci() for move in self._board.pseudo_legal_moves][:: pick([3, 50])]
            parts.append(" ".join(["searchmoves", *moves]))
        self._chooser.shuffle(parts)
        return " ".join(["go", *parts])

    def _set_option(self) -> str:
        chooser = self._chooser
        option = chooser.choice(OPTIONS)
        values: list[object]
        if isinstance(option.default, bool):
            values = ["true", "false"]
        elif isinstance(option.default, int):
            least, most = option.bounds
            values = [least - 1, most + 1, chooser.randint(least, CEILINGS.get(option.name, most))]
        else:
            values = [*option.choices] or [*FILES, "absent", ".", "<empty>"]
        if option.name not in CEILINGS and option.default:
            values += [option.default] * 2
        return f"setoption name {option.name} value {chooser.choice(values)}"

    def _mangle(self, text: str) -> bytes:
        chooser, words = self._chooser, text.split() or [""]
        place = chooser.randrange(len(words))
        match chooser.randrange(6):
            case 0:
                del words[place]
            case 1:
                words[place] = chooser.choice(ODD_WORDS)
            case 2:
                words.insert(place, chooser.choice(ODD_WORDS))
            case 3:
                words.append(words.pop(place))
            case 4:
                return text[: chooser.randrange(len(text) + 1)].encode()
            case _:
                line = bytearray(text.encode() or b" ")
                noise = chooser.choice([b"12345678KQRPkqrp/", bytes(range(256))])
                line[chooser.randrange(len(line))] = chooser.choice(noise)
                return bytes(line).replace(b"\r", b" ").replace(b"\n", b" ")
        return chooser.choice([" ", "\t", "  "]).join(words).encode()

    def _follow(self, command: Command | None, board: chess.Board | None) -> None:
        if isinstance(command, SetPosition):
            self._board = board
        elif isinstance(command, SetOption) and find_option(command.name) is CHESS960:
            self._board, self._chess960 = None, bool(CHESS960.read(command.value))

    def _check_answers(self, searches: list[Expectation], owed: Counter[str]) -> None:
        for expected in searches:
            answer = SearchOutput(self._host.read_until("bestmove"))
            owed.subtract(answer.lines)
            if expected.board is None and not answer.variations:
                require(answer.move == "0000" and answer.notices, f"no cause: {answer.lines}")
                self.tally.update(refusals=1)
                continue
            shown = [line[5:] for line in answer.lines if line.startswith("Fen: ")]
            board = expected.board or chess.Board(shown[-1], chess960=expected.chess960)
            require(shown[-1:] == [board.fen()], f"{shown[-1:]} is not {board.fen()}")
            answer.check(board)
            self.tally.update(searches=1)
        while owed["readyok"] > 0 or owed["uciok"] > 0:
            line = self._host.read_line()
            require(not line.startswith("bestmove"), f"{line} answers no go")
            owed[line] -= 1
        require(owed["readyok"] == owed["uciok"] == 0, "one question got two answers")
        self._check_silence()

    def _check_silence(self) -> None:
        extra = [line for line in self._host.ask() if line.startswith(("bestmove", "info depth"))]
        require(not extra, f"{extra} answers no go")


def _understood(line: bytes) -> Command | None:
    """The command that the engine will take a line for, if it takes it for any."""
    try:
        command = parse(decode(line), lambda _warning: None)
        if isinstance(command, SetOption):
            find_option(command.name).read(command.value)
        return command
    except CoachwhipError:
        return None


def _is_out_of_bounds(command: Command | None) -> bool:
    """Whether it would end the run, take long, or name a file outside the scratch folder."""
    match command:
        case SetOption(name, text):
            option = find_option(name)
            value = option.read(text)
            if isinstance(value, int):
                return value > CEILINGS.get(option.name, value)
            return any(mark in text for mark in ("/", "\\", ":", "..", "~"))
        case Perft(depth):
            return depth > MAX_PERFT_DEPTH
    return command is Word.QUIT or (isinstance(command, Work) and not isinstance(command, Go))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", nargs="?", choices=DEFAULT_COUNTS, default="commands")
    parser.add_argument("--count", type=whole_number(1), help="of commands, or of searches")
    parser.add_argument("--seed", type=whole_number(0), default=1)
    options = parser.parse_args()
    count = options.count or DEFAULT_COUNTS[options.mode]
    usual = "release" if os.environ.get("COACHWHIP_EXECUTABLE") else "checked"
    variant = {"COACHWHIP_VARIANT": os.environ.get("COACHWHIP_VARIANT") or usual}
    with tempfile.TemporaryDirectory() as folder, Host((), variant, Path(folder)) as host:
        for name, contents in FILES.items():
            Path(folder, name).write_bytes(contents)
        fuzzer = Fuzzer(host, options.seed)
        try:
            while options.mode == "commands" and fuzzer.tally["commands"] < count:
                fuzzer.play_round()
            while options.mode == "threads" and fuzzer.tally["searches"] < count:
                fuzzer.search_on_threads()
            host.close_input()
            host.read_to_end()
        except PeerError as fault:
            print(*fuzzer.last_round, sep="\n", file=sys.stderr)
            print(f"Fault with seed {options.seed}: {fault}", file=sys.stderr)
            return 1
    print("No fault:", ", ".join(f"{number} {name}" for name, number in fuzzer.tally.items()))
    return 0


if __name__ == "__main__":
    sys.exit(main())
