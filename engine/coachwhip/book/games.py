"""Turns a piece of PGN into a batch of plays: the moves made, with who made them and the result."""

from coachwhip.board.bitboards import NO_SQUARE, Square
from coachwhip.board.keys import Key
from coachwhip.board.pieces import WHITE, Colour
from coachwhip.board.position import Position
from coachwhip.book.movetext import MAX_DEPTH, NO_FAULT, Game, read_moves
from coachwhip.book.scanner import Scanner
from coachwhip.book.tags import UNFINISHED, WIN, Tags, read_tags
from coachwhip.native.intrinsics import copy
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import U8, U16, Bool, Int, Record, Span

# Why `read_games` has returned.
NEEDS_TEXT, NEEDS_ROOM, NEEDS_SETUP, MET_BROKEN_GAME = range(4)
# What Python has made of the FEN and Variant tags of the game at the cursor.
NOT_ASKED, PLAYABLE, UNPLAYABLE = range(3)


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
    setup: Int
    setup_start: Position
    setup_passed: Square
    tags: Tags
    game: Game
    games_met: Int
    games_used: Int
    plays: Span[Play]
    play_count: Int


@kernel
def is_repeat(game: Game, ply: Int) -> Bool:
    """A move counts once a game, however often its position comes round."""
    earlier = ply - 4
    while earlier >= 0:
        if game.keys[earlier] == game.keys[ply] and game.moves[earlier] == game.moves[ply]:
            return True
        earlier -= 2
    return False


@kernel
def record_plays(reader: Reader, first_side: Colour) -> None:
    game, tags = reader.game, reader.tags
    result = game.result if tags.result == UNFINISHED else tags.result
    for ply in range(min(game.plies, game.depth)):
        side = first_side ^ ply & 1
        if reader.colours >> side & 1 and not is_repeat(game, ply):
            play = reader.plays[reader.play_count]
            reader.play_count += 1
            play.key, play.move = game.keys[ply], game.moves[ply]
            play.result = result if side == WHITE or result == UNFINISHED else WIN - result
            play.rating = tags.white_rating if side == WHITE else tags.black_rating
            play.opponent_rating = tags.black_rating if side == WHITE else tags.white_rating


@kernel
def is_cut_short(reader: Reader) -> Bool:
    return reader.scanner.ran_out and not reader.has_all_text


@kernel
def read_games(reader: Reader) -> Int:
    """Reads whole games only, and leaves the cursor at the start of the next."""
    scanner, tags, game = reader.scanner, reader.tags, reader.game
    while scanner.cursor < len(scanner.text):
        if reader.play_count + MAX_DEPTH > len(reader.plays):
            return NEEDS_ROOM
        game_start, scanner.ran_out = scanner.cursor, False
        read_tags(scanner, tags)
        has_setup = tags.fen.end > tags.fen.start or tags.variant.end > tags.variant.start
        if has_setup and reader.setup == NOT_ASKED:
            scanner.cursor = game_start
            return NEEDS_TEXT if is_cut_short(reader) else NEEDS_SETUP

        start = reader.setup_start if has_setup else reader.usual_start
        is_strong = min(tags.white_rating, tags.black_rating) >= reader.least_rating
        is_wanted = is_strong and reader.setup != UNPLAYABLE
        copy(game.positions[0], start)
        game.passed = reader.setup_passed if has_setup else NO_SQUARE
        game.is_followed = is_wanted
        read_moves(scanner, game)
        if is_cut_short(reader):
            scanner.cursor = game_start
            return NEEDS_TEXT

        reader.setup = NOT_ASKED
        if tags.count or game.has_move_numbers or game.plies:  # Otherwise it is stray text.
            reader.games_met += 1
            if is_wanted and game.fault != NO_FAULT:
                return MET_BROKEN_GAME
            if is_wanted:
                reader.games_used += 1
                record_plays(reader, start.side)
    return NEEDS_TEXT
