import chess
import chess.pgn
import chess.polyglot
import pytest

from coachwhip.book.book_moves import built_in_book
from coachwhip.grower.analysis import Analyses, Candidate
from coachwhip.grower.growth import weigh
from tests.book.support import code_of, entries_in

SMALL = ["--positions", 60, "--nodes", 1500]
WIDE = ["--positions", 250, "--nodes", 300]


def lines_of(path, is_seeded=False):
    """The moves of each position that the book reaches, by the first line to get there."""
    boards, reached, lines = [chess.Board()], set(), {}
    with chess.polyglot.open_reader(path) as reader:
        for board in boards:
            key = chess.polyglot.zobrist_hash(board)
            moves = [entry.move for entry in reader.find_all(board)]
            if plays := {(key, code_of(board, move)) for move in moves} - reached:
                reached |= plays
                lines[tuple(move.uci() for move in board.move_stack)] = moves
                for move in moves:
                    boards.append(board.copy())
                    boards[-1].push(move)
    assert is_seeded or reached == entries_in(path).keys(), "a move is illegal or out of reach"
    return lines


def test_the_built_in_book_is_large_varied_and_answers_every_sound_first_move():
    lines = lines_of(built_in_book(), is_seeded=True)
    assert len(lines) >= 2000
    sound = "e2e4 d2d4 c2c4 g1f3 g2g3 b2b3 b1c3 e2e3 d2d3 c2c3 f2f4 b2b4 a2a3 h2h3"
    assert [move for move in sound.split() if (move,) not in lines] == []
    assert len(lines["e2e4",]) >= 3
    assert len(lines["d2d4",]) >= 3
    assert max(map(len, lines)) >= 10


def test_the_built_in_book_answers_the_openings_of_club_players():
    with built_in_book().with_name("openings.pgn").open() as stream:
        games = list(iter(lambda: chess.pgn.read_game(stream), None))
    lines = [chess.Board().variation_san(game.mainline_moves()) for game in games]
    kings_gambit, london = "1. e4 e5 2. f4", "1. d4 d5 2. Bf4"
    dragon = "1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 g6"
    for opening in (kings_gambit, london, dragon):
        assert any(line.startswith(opening) for line in lines), opening
    boards = [node.board() for game in games for node in game.mainline()]
    with chess.polyglot.open_reader(built_in_book()) as reader:
        assert [board.fen() for board in boards if not any(reader.find_all(board))] == []


def test_a_refuted_move_drops_out_and_a_worse_one_weighs_less():
    trap, best, second = Candidate("a", 60, "A"), Candidate("b", 30, "B"), Candidate("c", 12, "C")
    analyses = {"A": [Candidate("x", 300, "X")], "B": [Candidate("y", -30, "Y")]}
    assert weigh([trap, best, second], analyses, ply=9) == {best: 1000, second: 500}


@pytest.fixture
def whole_run(book_command, tmp_path):
    assert book_command("grow", "-o", "whole.bin", "--jobs", 1, *SMALL)[0] == 0
    return tmp_path / "whole.bin"


def test_a_grown_book_is_the_same_on_more_cores(book_command, tmp_path, whole_run):
    book_command("grow", "-o", "b.bin", "--jobs", 3, *SMALL)
    assert (tmp_path / "b.bin").read_bytes() == whole_run.read_bytes()
    lines = lines_of(whole_run)
    assert len(lines) >= 60
    assert all((move.uci(),) in lines for move in lines[()])


def test_growth_goes_on_after_an_interruption(book_command, tmp_path, monkeypatch, whole_run):
    search, asked = Analyses._search, []

    def interrupted_once(self, analyst, question):
        asked.append(question)
        if len(asked) == 40:
            raise KeyboardInterrupt
        return search(self, analyst, question)

    monkeypatch.setattr(Analyses, "_search", interrupted_once)
    status, _, errors = book_command("grow", "-o", "b.bin", "--jobs", 1, *SMALL)
    assert status == 130
    assert "b.bin.journal" in errors
    with (tmp_path / "b.bin.journal").open("a") as journal:
        journal.write('["torn')
    book_command("grow", "-o", "b.bin", "--jobs", 1, *SMALL)
    assert (tmp_path / "b.bin").read_bytes() == whole_run.read_bytes()
    assert not set(asked[1:39]) & set(asked[39:])
    assert not (tmp_path / "b.bin.journal").exists()


def test_the_journal_of_another_engine_is_not_believed(book_command, tmp_path, whole_run):
    answer = f'["{chess.Board().epd()}", 20, 10000, [["g2g4", 900]]]'
    (tmp_path / "b.bin.journal").write_text(f'["coachwhip book journal 1", []]\n{answer}\n')
    book_command("grow", "-o", "b.bin", "--jobs", 1, *SMALL)
    assert (tmp_path / "b.bin").read_bytes() == whole_run.read_bytes()


def test_the_openings_of_given_games_are_answered_with_the_engine_s_own_moves(
    book_command, tmp_path
):
    (tmp_path / "g.pgn").write_text("1. e4 e5 2. Qh5 Nc6 3. Qxe5+ Be7 *\n\n1. e4 e4 *\n")
    status, _, errors = book_command("grow", "-o", "b.bin", "--games", "g.pgn", *WIDE)
    assert status == 0
    assert "game 2 could not be read" in errors
    board = chess.Board()
    for san in ("e4", "e5", "Qh5", "Nc6", "Qxe5+"):
        board.push_san(san)
    with chess.polyglot.open_reader(tmp_path / "b.bin") as reader:
        assert [board.san(entry.move) for entry in reader.find_all(board)] == ["Nxe5"]


def test_games_that_cannot_be_used_are_refused(book_command, tmp_path):
    (tmp_path / "g.pgn").write_text('[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]\n\n1. e4 *\n')
    status, _, errors = book_command("grow", "-o", "b.bin", "--games", "g.pgn")
    assert status != 0
    assert "g.pgn has no game from the usual start" in errors
