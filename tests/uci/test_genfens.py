import chess
import pytest

from bench.processes.host import engine_command, notices_in
from tests.games import KIWIPETE

SHUFFLED = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1"


def fens_in(lines):
    return [notice[8:] for notice in notices_in(lines) if notice.startswith("genfens ")]


def said_for(host, order):
    host.send(f"genfens {order}", "d")
    return host.read_until("Checkers")


def test_openbench_gets_the_same_openings_for_the_same_seed(host, start):
    order = f"12 seed {2**64 - 1} book None "
    fens = fens_in(start([*engine_command(), f"genfens {order}", "quit"]).read_to_end())
    boards = [chess.Board(fen) for fen in fens]
    assert len(set(fens)) == 12 and {board.ply() for board in boards} == {8, 9}
    assert all(board.is_valid() and not board.is_game_over() for board in boards)
    host.send("setoption name Skill Level value 0")
    assert fens_in(said_for(host, order)) == fens
    assert not set(fens_in(said_for(host, "12 seed 1 book None"))) & set(fens)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_openings_start_from_the_good_lines_of_a_book(host, tmp_path, encoding):
    book = tmp_path / "my book.epd"
    book.write_bytes(f'{KIWIPETE[:-4]} id "x";\r\n\r\nbroken\r\n{SHUFFLED}\r\n'.encode(encoding))
    said = said_for(host, f"12 seed 1 book {book} plies 0")
    assert len(fens_in(said)) == 12 and set(fens_in(said)) <= {KIWIPETE, SHUFFLED}
    assert SHUFFLED in fens_in(said)
    assert sum("line 3 is skipped" in line for line in said) == 1


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (None, "cannot read"),
        ("", "not a list of positions"),
        ("1. e4 e5 *", "not a list of positions"),
        ("R5k1/5ppp/8/8/8/8/8/4K3 b - -", "already over"),
    ],
)
def test_a_useless_book_is_named(host, tmp_path, contents, cause):
    book = tmp_path / "book.epd"
    if contents is not None:
        book.write_text(contents)
    said = said_for(host, f"2 seed 1 book {book}")
    assert (
        not fens_in(said) and cause in notices_in(said)[-1] and "book.epd" in notices_in(said)[-1]
    )
