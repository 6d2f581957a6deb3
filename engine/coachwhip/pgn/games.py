"""A game of PGN, held so that it can be written back with every word of its author's.

python-chess's reader would not do: it drops `;` comments, repeated tags and whatever it cannot
make out, all without a word, and its writer fills in tags that were not there.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import chess

from coachwhip.board.conversion import check_playable
from coachwhip.board.notation import read_move
from coachwhip.errors import PositionError
from coachwhip.files.quotations import quoted
from coachwhip.pgn.starts import start_of
from coachwhip.pgn.tokens import Token, tokens_of
from coachwhip.pgn.words import notes_for, split_word

LINE_WIDTH = 79
RESULTS = {"1-0": "1-0", "0-1": "0-1", "1/2": "1/2-1/2", "½": "1/2-1/2", "*": "*"}
"""By how each starts."""
# The tags that are acted on, in whatever case they come.
_TAG_NAMES = {
    name.lower(): name
    for name in ("Black", "BlackElo", "FEN", "Result", "SetUp", "Variant", "White", "WhiteElo")
}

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
    """Its lines, in the order that they were written."""
    tags: dict[str, str] = field(default_factory=dict)
    start: chess.Board = field(default_factory=chess.Board)
    preface: list[Note] = field(default_factory=list)
    plies: list[Ply] = field(default_factory=list)
    result: str = ""
    remarks: list[str] = field(default_factory=list)
    """What had to be assumed or passed over, for the user to be told."""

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
    """Reads one passage. Raises PositionError if its main line cannot be played."""
    game, tokens = Game(), tokens_of(text)
    notes, board, last_result = game.preface, None, ""
    for token in tokens:
        if token.kind == "tag":
            if board:
                raise PositionError(f"the tag {quoted(token.name)} is among the moves")
            _add_tag(game, token)
        elif token.kind == "result":
            last_result = _result_named(token.text)
        elif token.kind == "word":
            board = board or _set_up(game)
            if last_result:
                raise PositionError(f"{quoted(token.text)} comes after the result")
            ply, signs = _play(board, token.text)
            if ply:
                game.plies.append(ply)
                notes = ply.notes
            notes += [[sign] for sign in signs]
        elif token.kind == "bracket":
            if token.text == "(":  # One that closes nothing is a slip that does no harm.
                board = board or _set_up(game)
                notes.append(_variation(game, board, [token, *_to_closing_bracket(tokens)], text))
        elif token.kind != "number":
            notes.append([_note_for(token)])
    _set_result(game, board or _set_up(game), last_result)
    return game


def _add_tag(game: Game, tag: Token) -> None:
    name = _TAG_NAMES.get(tag.name.lower(), tag.name)
    escaped = tag.text.replace("\\", "\\\\").replace('"', '\\"')
    game.header += [*(note[0] for note in game.preface), f'[{name} "{escaped}"]']
    game.tags[name] = tag.text
    game.preface.clear()


def _set_up(game: Game) -> chess.Board:
    fen, variant = game.tags.get("FEN", ""), game.tags.get("Variant", "")
    game.start = start_of(fen, variant, game.remarks.append)
    return game.start.copy()


def _result_named(text: str) -> str:
    plain = "".join(token.text for token in tokens_of(text)).replace(" ", "").replace(":", "-")
    return next((result for start, result in RESULTS.items() if plain.startswith(start)), "")


def _set_result(game: Game, end: chess.Board, after_moves: str) -> None:
    tagged = _result_named(game.tags.get("Result", ""))
    known = [result for result in (tagged, after_moves) if result not in ("", "*")]
    game.result = known[0] if known else after_moves or tagged or end.result()
    if len(set(known)) > 1:
        game.remarks.append(f"its moves end {after_moves}, but its tag's {tagged} is taken")


def _note_for(token: Token) -> str:
    if token.kind == "open_comment":
        raise PositionError("a comment is never closed")
    return f"{{ {token.text} }}" if token.kind in ("aside", "result") else token.text


def _play(board: chess.Board, word: str) -> tuple[Ply | None, list[str]]:
    """The word's move, if it has one, which is made on the board; and the notes for its signs."""
    name, signs = split_word(word)
    ply, number, colour = None, board.fullmove_number, board.turn
    if name:
        try:
            move = chess.Move.null() if name == "--" else read_move(board, name)
        except PositionError:
            written = quoted(numbered(number, colour, word))
            raise PositionError(f"{written} cannot be played") from None
        ply = Ply(move, number, colour, board.san_and_push(move))
        if not move:
            check_playable(board)
    return ply, list(notes_for(signs, bool(ply) and board.is_check())) if signs else []


def _to_closing_bracket(tokens: Iterator[Token]) -> Iterator[Token]:
    depth = 1
    for token in tokens:
        if token.kind == "tag":
            break
        yield token
        if token.kind == "bracket" and not (depth := depth + (1 if token.text == "(" else -1)):
            return
    raise PositionError("a variation is never closed")


def _variation(game: Game, board: chess.Board, tokens: list[Token], text: str) -> Note:
    """One that cannot be played is kept as a comment, so that it does not cost the game."""
    try:
        return list(_rewritten(board, tokens))
    except PositionError as error:
        game.remarks.append(f"a variation is taken as a comment: {error}")
        words = text[tokens[0].start : tokens[-1].end].replace("{", "(").replace("}", ")").split()
        return [f"{{ {' '.join(words)} }}"]


def _rewritten(board: chess.Board, tokens: list[Token]) -> Iterator[str]:
    boards, is_after_break = [board], True  # The main line's, then one for each open variation.
    for token in tokens:
        notes: list[str] = []
        if token.kind == "word":
            ply, notes = _play(boards[-1], token.text)
            if ply:
                yield numbered(ply.number, ply.colour, ply.san, is_after_break)
                is_after_break = False
        elif token.kind != "number":
            notes = [_note_for(token)]
        if notes == ["("]:
            if not boards[-1].move_stack:
                raise PositionError("it follows no move")
            boards.append(boards[-1].copy(stack=1))
            boards[-1].pop()
        elif notes == [")"]:
            boards.pop()
        is_after_break |= bool(notes)
        yield from notes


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
