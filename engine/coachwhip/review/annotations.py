"""Writes the engine's findings into a game, in place of those of an earlier run.

A move has one comment, with the author's words first. Each addition can be told from them, so that
it can be taken out again:

    12. Qh5 $4 { Bold! [%eval -8.10,14] [%coachwhip $4] Blunder: Qh5 leaves the queen hanging to
    Nxh5. Coachwhip prefers Nf3. } (12. Nf3 Nc6 13. d4 { Coachwhip's line: +0.35 })

`[%coachwhip $4]` is there only if the glyph is ours.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

import chess

from coachwhip.pgn.games import Game, Note, Ply, numbered
from coachwhip.review.findings import Finding
from coachwhip.review.judgements import Judgement
from coachwhip.review.marks import authors_notes
from coachwhip.review.opening_names import Opening
from coachwhip.review.summary import Summary
from coachwhip.review.variations import is_move, steps_of
from coachwhip.version import __version__

MOVE_GLYPHS = [[f"${number}"] for number in range(1, 7)]
GOOD_MOVE_GLYPH = 1

_OUR_TAG = re.compile(r'\[Annotator "Coachwhip [0-9]\S*"\]')


def annotated(summary: Summary) -> Game:
    game = summary.game
    header = [line for line in game.header if not _OUR_TAG.fullmatch(line)]
    if header != game.header or "Annotator" not in game.tags:
        header.append(f'[Annotator "Coachwhip {__version__}"]')
    side_moves = _side_moves(summary) if summary.sidelines is not None else None
    plies = [
        replace(ply, notes=_notes_for(summary, index, side_moves))
        for index, ply in enumerate(game.plies)
    ]
    return replace(game, header=header, plies=plies)


def numbered_line(board: chess.Board, moves: Sequence[chess.Move]) -> Iterator[str]:
    board = board.copy(stack=False)
    for index, move in enumerate(moves):
        yield numbered(board.fullmove_number, board.turn, board.san_and_push(move), index == 0)


def _side_moves(summary: Summary) -> Iterator[tuple[Ply, Judgement]]:
    """For each move of the variations, in the order that they are written."""
    by_key = summary.by_position()
    return ((step.ply, by_key[step.key]) for step in steps_of(summary.game) if not step.is_main)


def _notes_for(
    summary: Summary, index: int, side_moves: Iterator[tuple[Ply, Judgement]] | None
) -> list[Note]:
    """Glyphs, then the comment, then variations."""
    each = summary.moves[index]
    notes, before = authors_notes(each.ply.notes), each.choice.before
    variations = [_with_comments_joined(note) for note in notes if note[0] == "("]
    if side_moves:
        variations = [list(_reviewed(note, side_moves)) for note in variations]
    opening = summary.opening if index + 1 == summary.theory_plies else None
    marks = _verdict(each, [note for note in notes if note[0] != "("], opening)

    # The best move here is the better one after a slip, or the refutation of the slip before.
    line: Sequence[chess.Move] = ()
    if index and summary.moves[index - 1].slip and not each.choice.is_best:
        line = summary.moves[index - 1].refutation
    if each.slip:
        line = max(line, each.better, key=len)
    lines = [(line, before)]
    if each.slip and each.refutation and index + 1 == len(summary.moves):
        # A variation needs a move to stand in for, so this one repeats the game's last.
        lines.append(((each.choice.move, *each.refutation), each.choice.after))
    for line, finding in lines:
        tokens = list(numbered_line(each.choice.board, line))
        if tokens and not any(_first_move(note) == tokens[0] for note in variations):
            variations.append(["(", *tokens, f"{{ Coachwhip's line: {finding.score_text} }}", ")"])
    return [*marks, *variations]


def _reviewed(variation: Note, side_moves: Iterator[tuple[Ply, Judgement]]) -> Iterator[str]:
    """Its moves get glyphs and comments, but no lines, which would pass for the author's."""
    tokens = deque(variation)
    while tokens:
        if not is_move(token := tokens.popleft()):
            yield token
            continue
        notes = []
        while tokens[0] not in ("(", ")") and not is_move(tokens[0]):
            notes.append([tokens.popleft()])
        ply, each = next(side_moves)
        yield numbered(ply.number, ply.colour, ply.san)
        yield from (note[0] for note in _verdict(each, authors_notes(notes)))


def _verdict(each: Judgement, notes: list[Note], opening: Opening | None = None) -> list[Note]:
    """The author's glyphs and comments, with ours."""
    words = [_words_in(note) for note in notes if _is_comment(note)]
    marks = [note for note in notes if not _is_comment(note)]
    words += _evaluation(each.choice.after)
    glyph = each.slip.glyph if each.slip else GOOD_MOVE_GLYPH if each.is_only_move else None
    if glyph and not any(note in MOVE_GLYPHS for note in marks):
        marks.insert(0, [f"${glyph}"])
        words.append(f"[%coachwhip ${glyph}]")
    comment = " ".join(filter(None, [*words, *_remarks(each, opening)]))
    return [*marks, [f"{{ {comment} }}"]] if comment else marks


def _evaluation(finding: Finding) -> list[str]:
    if finding.score.mate == 0:  # Checkmate has no score in PGN.
        return []
    number = f"#{finding.score.mate}" if finding.score.mate else None
    number = number or f"{(finding.score.centipawns or 0) / 100:.2f}"
    return [f"[%eval {number},{finding.depth}]" if finding.depth else f"[%eval {number}]"]


def _remarks(each: Judgement, opening: Opening | None) -> Iterator[str]:
    board, after = each.choice.board, each.choice.after
    if each.slip:
        verdict = f"{each.slip.name.capitalize()}: {each.reason.sentence}"
        yield f"{verdict} Coachwhip prefers {board.san(each.better[0])}."
    elif each.is_only_move:
        yield "Coachwhip finds no other good move."
    if after.is_proved_win:
        winner = "White" if after.score_text[0] == "+" else "Black"
        yield f"Coachwhip finds a {after.score_text[1:]} for {winner}."
    if opening:
        yield f'Coachwhip knows the opening to here, as "{opening.eco} {opening.name}".'


def _is_comment(note: Note) -> bool:
    """One that can stand in braces."""
    return note[0].startswith("{") or (note[0].startswith(";") and "}" not in note[0])


def _words_in(comment: Note) -> str:
    return comment[0][1:].removesuffix("}").strip()


def _with_comments_joined(variation: Note) -> Note:
    tokens: Note = []
    for token in variation:
        if tokens and _is_comment([token]) and _is_comment(tokens[-1:]):
            token = f"{{ {_words_in([tokens.pop()])} {_words_in([token])} }}"
        tokens.append(token)
    return tokens


def _first_move(variation: Note) -> str | None:
    return next(filter(is_move, variation), None)
