"""A game of PGN, held so that it can be written back with every word of its author's.

python-chess's reader would not do: it drops `;` comments, repeated tags and whatever it cannot
make out, all without a word, and its writer fills in tags that were not there.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import chess

from coachwhip.board.conversion import check_playable
from coachwhip.board.notation import read_move, read_position
from coachwhip.errors import PositionError
from coachwhip.quoting import quoted

LINE_WIDTH = 79
RESULTS = ("1-0", "0-1", "1/2-1/2", "*")
STANDARD_NAMES = ("", "standard", "chess", "normal", "classical", "fromposition")
CHESS960_NAMES = ("chess960", "fischerandom", "fischerrandom", "frc", "freestyle")
NULL_MOVES = ("--", "Z0", "0000", "@@@@")
GLYPHS = {
    symbol: f"${number}"
    for number, symbols in {
        **{1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 10: "=", 13: "∞", 146: "N"},
        **{14: "+= +/= ⩲", 15: "=+ =/+ ⩱", 16: "+/- ±", 17: "-/+ ∓", 18: "+-", 19: "-+"},
    }.items()
    for symbol in symbols.split()
}

RESULT_PATTERN = "1[-\N{EN DASH}]0|0[-\N{EN DASH}]1|(?:1/2|½)(?:[-\N{EN DASH}](?:1/2|½))?|[*]"

_FIGURINES = str.maketrans("♔♕♖♗♘♚♛♜♝♞\N{EN DASH}", "KQRBNKQRBN-", "♙♟")
_TOKEN = re.compile(
    r"""(?P<tag>\[\s*(?P<name>\w+)\s*"(?P<value>(?:\\.|[^\\\n]){0,100000}?)"\s*\])
    |(?P<note>\{[^}]*\}|;.*|^%.*|\$[0-9]+)
    |(?P<result>RESULT)
    |(?P<filler>[0-9]*[.…]+|[1-9][0-9]*(?=\s)|e\.p\.)
    |(?P<word>[!?]{1,2}|[^\s{}();$!?*]+|\S)""".replace("RESULT", RESULT_PATTERN),
    re.VERBOSE | re.MULTILINE,
)
# The N of a novelty must stand apart, as it would be taken from e8=N.
_ATTACHED = "|".join(re.escape(symbol) for symbol in GLYPHS if symbol != "N")
_MOVE_AND_SYMBOL = re.compile(rf"(.+?)(?:e\.p\.)?({_ATTACHED})?")

Note = list[str]
"""The tokens of one glyph, one comment or one whole variation."""


@dataclass
class Ply:
    move: chess.Move
    number: int
    colour: chess.Color
    san: str
    notes: list[Note] = field(default_factory=list)


@dataclass
class Game:
    header: list[str] = field(default_factory=list)
    """Its lines, as they were written."""
    tags: dict[str, str] = field(default_factory=dict)
    start: chess.Board = field(default_factory=chess.Board)
    preface: list[Note] = field(default_factory=list)
    plies: list[Ply] = field(default_factory=list)
    result: str = ""

    def text(self) -> str:
        return "\n".join([*self.header, "", *_wrapped(self._tokens())])

    def _tokens(self) -> Iterator[str]:
        notes = self.preface
        yield from (token for note in notes for token in note)
        for ply in self.plies:
            yield numbered(ply.number, ply.colour, ply.san, bool(notes) or ply is self.plies[0])
            notes = ply.notes
            yield from (token for note in notes for token in note)
        yield self.result


def numbered(number: int, colour: chess.Color, san: str, is_after_break: bool = True) -> str:
    if colour == chess.WHITE:
        return f"{number}. {san}"
    return f"{number}... {san}" if is_after_break else san


def read_game(text: str) -> Game:
    """Raises PositionError if any part of it, even of a variation, cannot be played."""
    reader = _Reader()
    for token in _TOKEN.finditer(text):
        match token.lastgroup:
            case "tag":
                reader.read_tag(token["name"], token["value"])
            case "note":
                reader.read_note(token[0])
            case "result":
                reader.read_result(_standard_result(token[0]))
            case "word":
                reader.read_word(token[0])
    return reader.finish()


def _standard_result(text: str) -> str:
    return "1/2-1/2" if text.startswith(("1/2", "½")) else text.replace("\N{EN DASH}", "-")


class _Reader:
    def __init__(self) -> None:
        self._game = Game()
        self._notes = self._game.preface
        self._boards: list[chess.Board] = []  # The main line's, then one for each open variation.

    def read_tag(self, name: str, value: str) -> None:
        if self._boards:
            raise PositionError(f"the tag {quoted(name)} is among the moves")
        self._game.header += [*(note[0] for note in self._notes), f'[{name} "{value}"]']
        self._game.tags[name] = re.sub(r'\\(["\\])', r"\1", value)
        self._notes.clear()

    def read_note(self, token: str) -> None:
        if len(self._boards) > 1:
            self._notes[-1].append(token)
        else:
            self._notes.append([token])

    def read_result(self, result: str) -> None:
        if len(self._boards) > 1:  # Only a game may have one.
            self.read_note(f"{{ {result} }}")
        elif self._game.result not in ("", result):
            raise PositionError("it has two results")
        else:
            self._game.result = result

    def read_word(self, word: str) -> None:
        board = self._board()
        if word in GLYPHS:
            self.read_note(GLYPHS[word])
        elif word == "{":
            raise PositionError("a comment is never closed")
        elif self._game.result:
            raise PositionError(f"{quoted(word)} comes after the result")
        elif word == "(":
            if not board.move_stack:
                raise PositionError("a variation follows no move")
            self.read_note(word)
            self._boards.append(board.copy(stack=1))
            self._boards[-1].pop()
        elif word == ")":
            if len(self._boards) == 1:
                raise PositionError("a variation is closed that was never opened")
            self.read_note(word)
            self._boards.pop()
        elif parts := _MOVE_AND_SYMBOL.fullmatch(word):
            move, symbol = parts.groups()
            self._read_move(board, move)
            if symbol == "+=" and board.is_check() and not move.endswith("+"):
                symbol = "="  # The plus was the check's.
            if symbol:
                self.read_note(GLYPHS[symbol])

    def finish(self) -> Game:
        board = self._board()
        if len(self._boards) > 1:
            raise PositionError("a variation is never closed")
        tagged = self._game.tags.get("Result") or board.result()
        self._game.result = self._game.result or (tagged if tagged in RESULTS else "*")
        return self._game

    def _board(self) -> chess.Board:
        if not self._boards:
            self._game.start = _start_of(self._game.tags)
            self._boards.append(self._game.start.copy())
        return self._boards[-1]

    def _read_move(self, board: chess.Board, word: str) -> None:
        number, colour = board.fullmove_number, board.turn
        try:
            is_null = word in NULL_MOVES
            move = chess.Move.null() if is_null else read_move(board, word.translate(_FIGURINES))
        except PositionError:
            raise PositionError(
                f"{quoted(numbered(number, colour, word))} cannot be played"
            ) from None
        san = board.san_and_push(move)
        if len(self._boards) > 1:
            is_after_break = not self._notes[-1][-1][0].isdigit() or "..." in self._notes[-1][-1]
            self.read_note(numbered(number, colour, san, is_after_break))
        else:
            if is_null:
                check_playable(board)
            self._game.plies.append(Ply(move, number, colour, san))
            self._notes = self._game.plies[-1].notes


def _start_of(tags: dict[str, str]) -> chess.Board:
    variant = re.sub(r"[\s_-]", "", tags.get("Variant", "").lower())
    if variant not in STANDARD_NAMES + CHESS960_NAMES:
        raise PositionError(f"the variant {quoted(tags['Variant'])} is not chess")
    return read_position(tags.get("FEN") or "startpos", True if variant in CHESS960_NAMES else None)


def _with_brackets_attached(tokens: Iterable[str]) -> list[str]:
    words = [""]
    for token in tokens:
        if token.startswith(";") and "}" not in token:  # Many programs see only this kind.
            token = f"{{ {token[1:].strip()} }}"
        needs_line_end = token.startswith((";", "%")) or words[-1].startswith((";", "%"))
        if not needs_line_end and (token == ")" or words[-1] in ("(", "")):
            words[-1] += token
        else:
            words.append(token)
    return words


def _wrapped(tokens: Iterable[str]) -> Iterator[str]:
    """A comment is never broken up, however long it is."""
    line = ""
    for token in _with_brackets_attached(tokens):
        if line and (token.startswith("%") or len(line) + 1 + len(token) > LINE_WIDTH):
            yield line
            line = ""
        line = f"{line} {token}" if line else token
        if token.startswith((";", "%")):
            yield line
            line = ""
    yield line
