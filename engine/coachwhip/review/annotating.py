"""Writes the engine's findings into a game, in place of those of an earlier run.

Each addition can be told from the author's own notes, so that it can be taken out again:

    12. Qh5 $4 { [%eval -2.10,14] [%coachwhip $4] Blunder: Coachwhip prefers Nf3. }
    (12. Nf3 Nc6 13. d4 { Coachwhip's line: +0.35 })

`[%coachwhip $4]` is there only if the glyph is ours.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import chess

from coachwhip.pgn.games import Game, Note, numbered
from coachwhip.review.judging import Finding, Judgement, judge
from coachwhip.version import __version__

MOVE_GLYPHS = [[f"${number}"] for number in range(1, 7)]

_OUR_GLYPH = re.compile(r"\[%coachwhip\s+(\$[0-9]+)\]")
_OUR_WORDS = re.compile(
    rf"(\[%eval\s[^\[\]]*\]|{_OUR_GLYPH.pattern}"
    r"|(Inaccuracy|Mistake|Blunder):\s+Coachwhip\s+prefers\s+[^\s.]+\.)\s*"
)
_OUR_LINE = re.compile(r"\{\s*Coachwhip's\s+line:\s+[-+#.0-9]+\s*\}")
_OUR_TAG = re.compile(r'\[Annotator "Coachwhip [0-9]\S*"\]')


def annotated(game: Game, findings: Sequence[Finding]) -> Game:
    header = [line for line in game.header if not _OUR_TAG.fullmatch(line)]
    if header != game.header or "Annotator" not in game.tags:
        header.append(f'[Annotator "Coachwhip {__version__}"]')
    plies = [
        replace(judgement.ply, notes=_notes_for(board, judgement))
        for board, judgement in judge(game, findings)
    ]
    return replace(game, header=header, plies=plies)


def authors_notes(notes: Sequence[Note]) -> list[Note]:
    """A line of ours becomes the author's once it has been extended or commented on."""
    kept = []
    for note in notes:
        if note[0].startswith(("{", ";")) and _OUR_WORDS.search(note[0]):
            rest = _OUR_WORDS.sub("", note[0])
            kept += [[rest]] if rest.strip("{}; \n") else []
        elif not _is_our_line(note):
            kept.append(note)
    for glyph in (glyph for note in notes for glyph in _OUR_GLYPH.findall(note[0])):
        if [glyph] in kept:
            kept.remove([glyph])
    return kept


def _is_our_line(note: Note) -> bool:
    is_signed = note[0] == "(" and bool(_OUR_LINE.fullmatch(note[-2]))
    return is_signed and all(token[0].isalnum() for token in note[1:-2])


def _notes_for(board: chess.Board, judgement: Judgement) -> list[Note]:
    notes, after = authors_notes(judgement.ply.notes), judgement.after
    words = []
    if after.score.mate != 0:  # Checkmate has no score in PGN.
        depth = f",{after.depth}" if after.depth else ""
        words.append(f"[%eval {str(after.score).removeprefix('+')}{depth}]")
    if slip := judgement.slip:
        if not any(note in MOVE_GLYPHS for note in notes):
            notes.insert(0, [f"${slip.glyph}"])
            words.append(f"[%coachwhip ${slip.glyph}]")
        better = board.san(judgement.before.line[0])
        words.append(f"{slip.name.capitalize()}: Coachwhip prefers {better}.")
        line = list(_numbered_line(board, judgement.before.line))
        if not any(_starts_with(note, line) for note in notes):
            notes.append(["(", *line, f"{{ Coachwhip's line: {judgement.before.score} }}", ")"])
    if words:
        place = next((index for index, note in enumerate(notes) if note[0] == "("), len(notes))
        notes.insert(place, [f"{{ {' '.join(words)} }}"])
    return notes


def _starts_with(note: Note, line: Sequence[str]) -> bool:
    """Whether the author has a variation with the same first move already."""
    moves = (token for token in note if token[0].isalnum())
    return note[0] == "(" and next(moves, None) == line[0]


def _numbered_line(board: chess.Board, moves: Sequence[chess.Move]) -> Iterator[str]:
    board = board.copy(stack=False)
    for index, move in enumerate(moves):
        yield numbered(board.fullmove_number, board.turn, board.san_and_push(move), index == 0)
