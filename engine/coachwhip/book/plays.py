"""Turns a piece of PGN into a batch of plays: the moves made, with who made them and the result.

These kernels read only games that are written plainly, as programs write them. `pgn` says what PGN
means: they leave to it any game in which they meet something else, or a move that they cannot play.
"""

from coachwhip.board.bitboards import NO_SQUARE, Square
from coachwhip.board.pieces import WHITE, Colour
from coachwhip.board.position import Position
from coachwhip.board.zobrist import Key
from coachwhip.book.movetext import MAX_DEPTH, MainLine, read_moves
from coachwhip.book.scanner import END, IS_BLANK, Scanner, peek, read_run
from coachwhip.book.tags import UNFINISHED, WIN, Tags, read_tags, starts_game
from coachwhip.native.intrinsics import copy
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import U8, U16, Bool, Int, Record, Span

# How the reading of a game ended.
READ, NEEDS_TEXT, NEEDS_ROOM, NEEDS_SETUP, NEEDS_HELP = range(5)


class Play(Record):
    """The result and the rating are those of the side that moved."""

    key: Key
    move: U16
    result: U8
    rating: U16
    opponent_rating: U16


class Reader(Record):
    scanner: Scanner
    has_all_text: Bool
    least_rating: Int
    colours: Int  # A bit for each colour whose moves are wanted.
    usual_start: Position
    # Whether Python has set up the game at the cursor from its FEN and Variant tags.
    is_set_up: Bool
    setup_start: Position
    setup_passed: Square
    first_side: Colour
    tags: Tags
    main_line: MainLine
    games_met: Int
    games_used: Int
    games_with_variations: Int
    plays: Span[Play]
    play_count: Int


@kernel
def is_repeat(main_line: MainLine, ply: Int) -> Bool:
    """A move counts once a game, however often its position comes round."""
    earlier = ply - 4
    while earlier >= 0:
        if (
            main_line.keys[earlier] == main_line.keys[ply]
            and main_line.moves[earlier] == main_line.moves[ply]
        ):
            return True
        earlier -= 2
    return False


@kernel
def record_plays(reader: Reader) -> None:
    main_line, tags = reader.main_line, reader.tags
    result = main_line.result if tags.result == UNFINISHED else tags.result
    for ply in range(min(main_line.plies, main_line.depth)):
        side = reader.first_side ^ ply & 1
        if reader.colours >> side & 1 and not is_repeat(main_line, ply):
            play = reader.plays[reader.play_count]
            reader.play_count += 1
            play.key, play.move = main_line.keys[ply], main_line.moves[ply]
            play.result = result if side == WHITE or result == UNFINISHED else WIN - result
            play.rating = tags.white_rating if side == WHITE else tags.black_rating
            play.opponent_rating = tags.black_rating if side == WHITE else tags.white_rating


@kernel
def read_game(reader: Reader) -> Int:
    """Returns what it needs, or else READ."""
    scanner, tags, main_line = reader.scanner, reader.tags, reader.main_line
    if not (starts_game(scanner) and read_tags(scanner, tags)):
        return NEEDS_HELP
    has_setup = tags.fen.end > tags.fen.start or tags.variant.end > tags.variant.start
    if has_setup and not reader.is_set_up:
        return NEEDS_SETUP
    copy(main_line.positions[0], reader.setup_start if has_setup else reader.usual_start)
    reader.first_side = main_line.positions[0].side
    main_line.passed = reader.setup_passed if has_setup else NO_SQUARE
    main_line.is_followed = min(tags.white_rating, tags.black_rating) >= reader.least_rating
    if not read_moves(scanner, main_line):
        return NEEDS_HELP
    is_disputed = (
        max(tags.result, main_line.result) < UNFINISHED and tags.result != main_line.result
    )
    return NEEDS_HELP if is_disputed else READ


@kernel
def read_games(reader: Reader) -> Int:
    """Reads whole games only, and leaves the cursor at the start of the next."""
    scanner = reader.scanner
    while reader.play_count + MAX_DEPTH <= len(reader.plays):
        game_start, scanner.ran_out = scanner.cursor, False
        read_run(scanner, IS_BLANK)
        need = NEEDS_TEXT if peek(scanner, 0) == END else read_game(reader)
        if scanner.ran_out and not reader.has_all_text:
            need = NEEDS_TEXT
        if need != READ:
            scanner.cursor = game_start
            return need
        reader.is_set_up = False
        reader.games_met += 1
        if reader.main_line.is_followed:
            reader.games_used += 1
            if reader.main_line.has_variations:
                reader.games_with_variations += 1
            record_plays(reader)
    return NEEDS_ROOM
