"""Adds a file, or pasted text, to the library: games of PGN, or one position."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from coachwhip.board.continuation import board_reached
from coachwhip.errors import FileError, PositionError
from coachwhip.gui.library import Library, blank_game
from coachwhip.pgn.games import Game, read_game, readable_games
from coachwhip.pgn.move_tree import Node, with_tree
from coachwhip.pgn.passages import is_game, passages_in

MAX_BYTES, MAX_GAMES = 16 << 20, 10_000
TOO_LARGE = f"it is larger than {MAX_BYTES >> 20} MB: split it into smaller files"

# Any quotes and label, up to the start of something like a FEN.
_FEN_LEAD = re.compile(r"[^\w\[{;%]*((position\s+)?fen:?\s*)?(?=startpos\b|\w+(/\w+){3})", re.I)
# The end of a FEN's line, or a move's number that is in no operation of EPD.
_FEN_END = re.compile(r'\n|\s(?=[0-9]+\.+\s*[A-Za-z][^";\n]*$)', re.MULTILINE)
_ENCODING_ADVICE = {
    "give --encoding": "save it as UTF-8",
    "--encoding names another": "save it as UTF-8",
}


@dataclass
class Imported:
    numbers: list[int] = field(default_factory=list)
    new: int = 0
    remarks: list[str] = field(default_factory=list)
    """What was left out or assumed."""


def import_file(library: Library, path: Path) -> Imported:
    """Raises CoachwhipError, and adds nothing, if it is too large or has nothing to add."""
    done = Imported()
    passages = list(_within_limit(passages_in(path, None, done.remarks.append)))
    for theirs, ours in _ENCODING_ADVICE.items():  # The page has no such flag.
        done.remarks = [remark.replace(theirs, ours) for remark in done.remarks]
    if lead := _FEN_LEAD.match(text := "\n".join(passages).strip()):
        number = library.add_board(_game_from_fen(text[lead.end() :], done.remarks.append))
        return Imported([number], 1, done.remarks)
    texts = list(filter(is_game, passages))
    if len(texts) > MAX_GAMES:
        raise FileError(f"it has {len(texts):,} games, and the limit is {MAX_GAMES:,} at a time")
    if not (games := list(readable_games(texts, done.remarks.append))):
        raise PositionError(done.remarks[-1] if texts else "it has no game of PGN, and no FEN")
    with library.store.transaction():
        added = [library.add(game) for game in games]
    done.numbers = list(dict.fromkeys(number for number, _ in added))
    done.new = sum(is_new for _, is_new in added)
    return done


def _within_limit(passages: Iterator[str]) -> Iterator[str]:
    """A compressed file is measured as it is unpacked."""
    length = 0
    for passage in passages:
        if (length := length + len(passage)) > MAX_BYTES:
            raise FileError(TOO_LARGE)
        yield passage


def _game_from_fen(text: str, remark: Callable[[str], None]) -> Game:
    """Moves may follow it, after the word "moves" as in UCI, or as in PGN."""
    fen, rest = (*_FEN_END.split(text, maxsplit=1), "")[:2]
    if rest and (_FEN_LEAD.match(rest) or not is_game(rest)):
        raise PositionError("a FEN is one line: give one position at a time")
    end = board_reached(fen, None, remark)
    if "/" in fen and len(fen.split()) == 1:
        remark("the FEN does not say who is to move, so White is")
    board, node = end.root(), (root := Node())
    blank = blank_game(board)
    for move in end.move_stack:
        node = node.add(board, move)
    game = with_tree(blank, root)
    if rest:
        game = read_game(game.text().removesuffix(game.result) + rest)
        for each in game.remarks:
            remark(each)
    return game
