"""The kernels behind `coachwhip book`. Playing needs only `probing.ENTRIES`."""

from coachwhip.board.conversion import SETUP_ENTRIES
from coachwhip.book.blocks import keep_proven, merge_blocks, read_entries, write_entries
from coachwhip.book.book_moves import ENTRIES
from coachwhip.book.move_statistics import sum_plays
from coachwhip.book.plays import read_games
from coachwhip.book.tallies import add_plays, close_ranks, empty_table, move_tallies
from coachwhip.native.program import Program

BOOKS = Program(
    "books",
    *SETUP_ENTRIES,
    *ENTRIES,
    read_games,
    add_plays,
    move_tallies,
    close_ranks,
    empty_table,
    merge_blocks,
    read_entries,
    keep_proven,
    write_entries,
    sum_plays,
)
