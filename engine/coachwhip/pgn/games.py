"""A game of PGN, held so that it can be written back with every word of its author's.

python-chess's reader would not do: it drops `;` comments, repeated tags and whatever it cannot
make out, all without a word, and its writer fills in tags that were not there.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import chess

from coachwhip.board.conversion import check_playable
from coachwhip.board.notation import PLAIN_LETTERS, read_move
from coachwhip.errors import PositionError
from coachwhip.files.quotations import quoted
from coachwhip.files.texts import Warn
from coachwhip.pgn.clocks import clock_readings, starting_seconds
from coachwhip.pgn.languages import ENGLISH, Language, has_foreign_letter, languages_to_try
from coachwhip.pgn.last_words import last_words, with_result_marked
from coachwhip.pgn.layout import tag_line, wrapped
from coachwhip.pgn.passages import is_game, passages_in
from coachwhip.pgn.results import UNFINISHED, result_named
from coachwhip.pgn.starts import start_of
from coachwhip.pgn.tokens import Token, tokens_of
from coachwhip.pgn.words import notes_for, split_word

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
    clock: float | None = None
    """The seconds that the mover has left after it, by its comment."""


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
        return "\n".join([*self.header, "", *wrapped(self._tokens())])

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


class _MoveError(PositionError):
    """A word that cannot be played."""

    def __init__(self, word: Token, label: str) -> None:
        super().__init__(f"{quoted(label)} cannot be played")
        self.word = word


def games_in_file(path: Path, encoding: str | None, warn: Warn) -> Iterator[Game]:
    return readable_games(passages_in(path, encoding, warn), lambda text: warn(f"{path}: {text}"))


def readable_games(passages: Iterable[str], warn: Warn) -> Iterator[Game]:
    """`warn` is told of each game that is left out, and of what was assumed in the others."""
    for number, text in enumerate(filter(is_game, passages), 1):
        try:
            game = read_game(text)
        except PositionError as error:
            warn(f"game {number} could not be read, and is left out: {error}")
            continue
        for remark in game.remarks:
            warn(f"game {number}: {remark}")
        yield game


def read_game(text: str) -> Game:
    """Reads one passage. Raises PositionError if its main line cannot be played."""
    tokens = with_result_marked(list(tokens_of(text)))
    _check_is_one_game(text, tokens)
    errors: dict[Language, _MoveError] = {}
    for language in languages_to_try([token.text for token in tokens if token.kind == "word"]):
        try:
            game = _read_to_last_move(text, tokens, language)
        except _MoveError as error:
            errors[language] = error
            continue
        if language is not ENGLISH:
            game.remarks.append(f"its pieces are read by their letters in {language.name}")
        return game
    raise _likeliest_error(errors)


def _likeliest_error(errors: dict[Language, _MoveError]) -> PositionError:
    """That of the language in which most of the game could be played."""
    language = max([ENGLISH, *errors], key=lambda language: errors[language].word.start)
    error = errors[language]
    if language is not ENGLISH:
        return PositionError(f"{error}, if the pieces have their letters in {language.name}")
    if has_foreign_letter(error.word.text):
        return PositionError(f"{error}: no one language's letters for the pieces fit the game")
    return PositionError(str(error))


def _check_is_one_game(text: str, tokens: list[Token]) -> None:
    """With no tags, move numbers or result, lines that each make a game may be several games."""
    if any(token.kind in ("tag", "number", "result") for token in tokens):
        return
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) > 1 and all(map(_is_playable, lines)):
        raise PositionError(
            f"its {len(lines)} lines may be one game or {len(lines)}:"
            " number the moves, or end each game with its result"
        )


def _is_playable(line: str) -> bool:
    try:
        return bool(read_game(line).plies)
    except PositionError:
        return False


def _read_to_last_move(text: str, tokens: list[Token], language: Language) -> Game:
    try:
        return _read(text, iter(tokens), language)
    except _MoveError as error:
        if not (rest := last_words(tokens, error.word, language)):
            raise
        comment = rest[0]._replace(kind="comment", text=_as_comment(text, rest))
        start = tokens.index(rest[0])
        game = _read(text, iter([*tokens[:start], comment, *tokens[start + len(rest) :]]), language)
        words = quoted(text[rest[0].start : rest[-1].end])
        game.remarks.append(f"{words} is no legal move, so it is kept as a comment at the end")
        return game


def _read(text: str, tokens: Iterator[Token], language: Language) -> Game:
    game = Game()
    notes, board, last_result = game.preface, None, ""
    for token in tokens:
        if token.kind == "tag":
            if board:
                raise PositionError(f"the tag {quoted(token.name)} is among the moves")
            _add_tag(game, token)
        elif token.kind == "result":
            last_result = result_named(token.text)
            tagged = game.tags.get("Result", "").translate(PLAIN_LETTERS)
            if last_result == UNFINISHED and token.text != "*" and token.text not in tagged:
                notes.append([_note_for(token)])
                game.remarks.append(f"its last word, {quoted(token.text)}, is taken for a forfeit")
        elif token.kind == "word":
            board = board or _set_up(game)
            if last_result:
                raise PositionError(f"{quoted(token.text)} comes after the result")
            ply, signs = _play(board, token, language)
            if ply:
                game.plies.append(ply)
                notes = ply.notes
            notes += [[sign] for sign in signs]
        elif token.kind == "bracket":
            if token.text == "(":  # One that closes nothing is a slip that does no harm.
                board = board or _set_up(game)
                variation = [token, *_to_closing_bracket(tokens)]
                try:
                    notes.append(list(_rewritten(board, variation, language)))
                except PositionError as error:  # It need not cost the whole game.
                    game.remarks.append(f"a variation is taken as a comment: {error}")
                    notes.append([_as_comment(text, variation)])
        elif token.kind != "number":
            notes.append([_note_for(token)])
    _set_result(game, board or _set_up(game), last_result)
    _set_clocks(game)
    return game


def _add_tag(game: Game, tag: Token) -> None:
    name = _TAG_NAMES.get(tag.name.lower(), tag.name)
    game.header += [*(note[0] for note in game.preface), tag_line(name, tag.text)]
    game.tags[name] = tag.text
    game.preface.clear()


def _set_up(game: Game) -> chess.Board:
    fen, variant = game.tags.get("FEN", ""), game.tags.get("Variant", "")
    game.start = start_of(fen, variant, game.remarks.append)
    return game.start.copy()


def _set_result(game: Game, end: chess.Board, after_moves: str) -> None:
    tagged = result_named(game.tags.get("Result", ""))
    known = [result for result in (tagged, after_moves) if result not in ("", UNFINISHED)]
    game.result = known[0] if known else after_moves or tagged or end.result()
    if len(set(known)) > 1:
        game.remarks.append(f"its moves end {after_moves}, but its tag's {tagged} is taken")


def _set_clocks(game: Game) -> None:
    comments = [" ".join(note[0] for note in ply.notes) for ply in game.plies]
    readings = clock_readings(comments, starting_seconds(game.tags))
    for ply, reading in zip(game.plies, readings, strict=True):
        ply.clock = reading


def _note_for(token: Token) -> str:
    if token.kind == "open_comment":
        raise PositionError("a comment is never closed")
    return f"{{ {token.text} }}" if token.kind in ("aside", "result") else token.text


def _play(board: chess.Board, word: Token, language: Language) -> tuple[Ply | None, list[str]]:
    """The word's move, if it has one, which is made on the board; and the notes for its signs."""
    name, signs = split_word(word.text)
    ply, number, colour = None, board.fullmove_number, board.turn
    if name:
        try:
            move = (
                chess.Move.null() if name == "--" else read_move(board, language.in_english(name))
            )
        except PositionError:
            raise _MoveError(word, numbered(number, colour, word.text)) from None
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


def _as_comment(text: str, tokens: list[Token]) -> str:
    words = text[tokens[0].start : tokens[-1].end].replace("{", "(").replace("}", ")").split()
    return f"{{ {' '.join(words)} }}"


def _rewritten(board: chess.Board, tokens: list[Token], language: Language) -> Iterator[str]:
    boards, is_after_break = [board], True  # The main line's, then one for each open variation.
    for token in tokens:
        notes: list[str] = []
        if token.kind == "word":
            ply, notes = _play(boards[-1], token, language)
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
