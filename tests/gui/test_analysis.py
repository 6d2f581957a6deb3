"""The analysis board and the reviews, through the page's calls."""

import json
import random
from contextlib import closing
from queue import SimpleQueue

import chess
import chess.gaviota
import chess.pgn
import chess.polyglot
import pytest

from bench.processes.gui import PageError
from bench.processes.host import HANG_SECONDS
from coachwhip.book.book_moves import built_in_book
from coachwhip.driver.limits import Limits
from coachwhip.driver.reports import Score
from coachwhip.gui.engines import EnginePool
from coachwhip.gui.live_lines import LiveLines
from coachwhip.gui.questions import slip_of
from coachwhip.review.findings import Finding
from coachwhip.review.verdicts import Choice, Slip
from tests.gui.support import GAMES_OF_B, review_all, served
from tests.reference import reference_path
from tests.support import OPERA, SCHOLAR, assert_nothing_lost, coachwhip, comment_of, games_in

BEFORE_THE_BLUNDER = ["e2e4", "e7e5", "f1c4", "b8c6", "d1h5"]


def place(*path, fen=chess.STARTING_FEN):
    return [fen, False, path]


def route(*path):
    return [[uci, 0] for uci in path]


def exported(tab, number):
    (game,) = games_in(tab.call("pgn", number))
    return game


def lines_of(node):
    if not node.variations:
        return [""]
    return [f"{each.san()} {rest}".strip() for each in node.variations for rest in lines_of(each)]


def random_games(count):
    """Between Ann and others, who move at random."""
    chooser, texts = random.Random(1), []
    for number in range(count):
        board = chess.Board()
        while board.ply() < 16 and not board.is_game_over():
            board.push(chooser.choice(list(board.legal_moves)))
        game = chess.pgn.Game.from_board(board)
        game.headers["White"], game.headers["Black"] = ["Ann", f"No. {number}"][:: (-1) ** number]
        game.headers["Result"] = chooser.choice(["1-0", "0-1", "1/2-1/2"])
        texts.append(str(game))
    return "\n\n".join(texts)


def test_the_lines_deepen_are_legal_and_belong_to_the_position_last_shown(tab):
    tab.send("look", place(), 1)
    facts = tab.call("look", place("e2e4", "c7c5"), 2)
    board = chess.Board(facts["fen"])
    assert facts["opening"] == "B20 Sicilian Defense"
    assert {text.split()[1] for text in facts["legal"]} == set(map(board.san, board.legal_moves))
    report = tab.event("lines", lambda report: report["token"] == 2 and report["depth"] >= 5)
    assert len({line["moves"][0] for line in report["lines"]}) == 3
    for line in report["lines"]:
        board.variation_san([chess.Move.from_uci(text.split()[0]) for text in line["moves"]])
    assert tab.event("lines")["depth"] > report["depth"]


def test_a_search_that_ends_at_once_reports_its_first_and_last_depths_and_no_other(monkeypatch):
    monkeypatch.setattr("coachwhip.gui.live_lines.LIMITS", Limits(depth=6))
    monkeypatch.setattr("coachwhip.gui.live_lines.REPORT_SECONDS", HANG_SECONDS)
    reports = SimpleQueue()
    with closing(LiveLines(EnginePool({}, print))) as lines:
        lines.start(chess.Board(), reports.put)
        assert [reports.get(timeout=HANG_SECONDS)["depth"] for _ in range(2)] == [1, 6]


def test_the_books_moves_are_those_that_python_chess_finds(tab):
    with chess.polyglot.open_reader(built_in_book()) as book:
        moves = {entry.move.uci() for entry in book.find_all(chess.Board())}
    rows = tab.call("look", place(), None)["book"]
    assert {row["move"].split()[0] for row in rows} == moves


@pytest.mark.parametrize(
    "fen", ["8/8/8/8/8/2k5/8/KR6 w - - 0 1", "4k3/8/4K3/4P3/8/8/8/8 b - - 0 1"]
)
def test_the_tablebases_results_are_gaviotas(tab, fen):
    rows, board = tab.call("look", place(fen=fen), None)["tablebase"], chess.Board(fen)
    assert len(rows) == board.legal_moves.count()
    with chess.gaviota.open_tablebase(str(reference_path("gaviota"))) as tables:
        assert rows[0]["mate"] == (abs(tables.probe_dtm(board)) + 1) // 2
        for row in rows:
            board.push_uci(row["move"].split()[0])
            assert row["outcome"] == ["draw", "loss", "win"][tables.probe_wdl(board)]
            board.pop()


def test_the_coach_explains_any_move_and_the_threat(tab):
    blunder = tab.call("why_not", place(*BEFORE_THE_BLUNDER, "a7a6"), 1200)
    assert (blunder["slip"], blunder["cause"]) == ("blunder", "allowed_mate")
    assert blunder["refutation"] == ["h5f7 Qxf7#"] and 0 < blunder["findable"] < 1
    assert tab.call("why_not", place(*BEFORE_THE_BLUNDER, "g7g6"), 1200)["slip"] is None
    assert tab.call("threat", place(*BEFORE_THE_BLUNDER))["line"][0] == "h5f7 Qxf7#"
    assert "in check" in tab.call("threat", place("e2e4", "f7f6", "d1h5"))["reason"]


@pytest.mark.parametrize(
    ("opening", "is_named"), [("e2e4 e7e5 g1f3 f7f5", True), ("a2a4 g8h6", False)]
)
def test_a_known_opening_is_no_inaccuracy_to_the_coach_as_it_is_none_in_a_review(opening, is_named):
    *earlier, move = map(chess.Move.from_uci, opening.split())
    board = chess.Board()
    for each in earlier:
        board.push(each)
    best = Finding(Score(centipawns=0), line=(chess.Move.from_uci("d7d5"),))
    choices = (Choice(board, move, best, Finding(Score(centipawns=n))) for n in range(0, 900, 10))
    slips = {choice.slip: slip_of(choice) for choice in choices}
    assert slips[Slip.INACCURACY] is (None if is_named else Slip.INACCURACY)
    assert slips[Slip.BLUNDER] is Slip.BLUNDER


def test_weaker_players_are_less_sure_to_take_a_free_queen(tab):
    free_queen = place("e2e4", "e7e5", "g1f3", "d8h4")
    weak, strong = (tab.call("people", free_queen, rating)[0] for rating in (600, 2200))
    assert weak["move"] == strong["move"] == "f3h4 Nxh4"
    assert weak["share"] < strong["share"]


def test_a_saved_tree_keeps_all_of_its_authors_and_gains_the_new_line(server, tab):
    (number,) = server.upload(OPERA.encode())["numbers"]
    tab.call("edit", "add", number, route("e2e4", "c7c5", "g1f3"))
    game = exported(tab, number)
    assert_nothing_lost(games_in(OPERA)[0], game)
    assert "e4 c5 Nf3" in lines_of(game)
    with pytest.raises(PageError, match="not a legal move"):
        tab.call("edit", "add", number, route("e2e4", "e2e4"))


def test_two_tabs_add_to_one_board_and_a_kill_loses_nothing(tmp_path):
    with served(tmp_path) as server, server.tab() as tab, server.tab() as other:
        number = tab.call("open_game", None)["number"]
        tab.call("edit", "add", number, route("e2e4", "e7e5"))
        assert other.event("edited") == {"number": number}
        other.call("edit", "add", number, route("d2d4", "d7d5"))
        tab.call("edit", "add", number, route("e2e4", "c7c5"))
        other.call("edit", "promote", number, route("e2e4", "c7c5"))
        tab.call("edit", "delete", number, route("d2d4", "d7d5"))
        server.kill()
    with served(tmp_path) as server, server.tab() as tab:
        assert tab.call("open_game", None)["number"] == number
        assert lines_of(exported(tab, number)) == ["e4 c5", "e4 e5", "d4"]
        assert tab.call("new_board") != number


def test_a_game_imported_twice_counts_once_and_gains_the_new_notes(server, tab):
    text = '[White "Li, Ann"]\n[Black "Bo"]\n[Date "2026.03.04"]\n\n1. b3 g6 2. Bb2 *'
    copy = '[White "ann li"]\n[Black "Bo"]\n[Date "2026.3.4"]\n\n1. b3 {mine} g6 (1... e5) 2. Bb2 *'
    first, second = server.upload(text.encode()), server.upload(f"{copy}\n\n{copy}".encode())
    assert second["numbers"] == first["numbers"] and second["new"] == 0
    game = exported(tab, *first["numbers"])
    assert lines_of(game) == ["b3 g6 Bb2", "b3 e5"] and comment_of(game.next()) == "mine"
    assert server.upload(text.replace("03.04", "03.05").encode())["new"] == 1


def test_a_variation_that_repeats_a_move_is_changed_without_the_move_itself(server, tab):
    text = b"1. g3 b6 (1... b6 2. Bg2) 1-0"
    (number,) = server.upload(text)["numbers"]
    repeated = [["g2g3", 0], ["b7b6", 1]]
    tab.call("edit", "add", number, [*repeated, ["h2h3", 0]])
    assert lines_of(exported(tab, number)) == ["g3 b6", "g3 b6 Bg2", "g3 b6 h3"]
    tab.call("edit", "delete", number, repeated)
    assert lines_of(exported(tab, number)) == ["g3 b6"]
    server.upload(text)
    assert lines_of(exported(tab, number)) == ["g3 b6", "g3 b6 Bg2"]


@pytest.mark.parametrize("tail", [" 0 1", "", ' bm e4; id "1. a test 1-0";', " 0 1\r\n\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_fen_is_read_however_it_was_saved(server, tab, tail, encoding):
    epd = "4k3/8/8/8/8/8/4P3/4K2R w K -"
    (number,) = server.upload((epd + tail).encode(encoding))["numbers"]
    assert exported(tab, number).board().epd() == epd


@pytest.mark.parametrize("form", ["FEN: {}", "position fen {}", "\u201c{}\u201d", "\u200b{}"])
def test_a_fen_is_read_as_it_was_copied_from_a_forum_or_a_log(server, tab, form):
    fen = "4k3/8/8/8/8/8/4P3/4K2R b K - 3 9"
    (number,) = server.upload(form.format(fen).encode())["numbers"]
    assert exported(tab, number).board().fen() == fen


@pytest.mark.parametrize(
    "moves", [" moves b1a1 e8e7\n", " 1. O-O-O Ke7", "\n\n1.O-O-O {at last}\nKe7 *", "\nO-O-O Ke7"]
)
def test_a_fen_may_have_moves_after_it(server, tab, moves):
    fen = "4k3/8/8/8/8/8/8/RK6 w A - 0 1"
    (number,) = server.upload(f" {fen}{moves}".encode())["numbers"]
    game = exported(tab, number)
    assert game.board().chess960 and game.board().shredder_fen() == fen
    assert lines_of(game) == ["O-O-O Ke7"]


def test_what_is_assumed_of_a_file_is_said_with_no_flag_that_the_page_lacks(server):
    assert "so White is" in server.upload(b"4k3/8/8/8/8/8/8/RK6")["remarks"][0]
    (remark,) = server.upload('[White "Müller, Jürgen"]\n\n1. a3 *'.encode("cp1252"))["remarks"]
    assert remark.endswith("save it as UTF-8")


def test_a_review_ends_in_a_report_and_its_notes_are_saved_with_the_tree(tmp_path):
    with served(tmp_path) as server, server.tab() as tab:
        scholar, fork = server.upload(GAMES_OF_B.encode())["numbers"]
        review_all(tab)
        report = tab.call("report")["report"]
        assert (report["name"], report["overall"]["losses"]) == ("B", 2)
        tab.call("edit", "add", scholar, route(*BEFORE_THE_BLUNDER, "d8e7"))
        blunder = list(exported(tab, scholar).mainline())[5]
        assert "Blunder: Nf6 allows mate" in comment_of(blunder)
        assert "Qe7" in [each.san() for each in blunder.parent.variations]

        assert server.upload(tab.call("pgn", scholar).encode())["new"] == 0
        assert not any("comment" in node for node in tab.call("open_game", scholar)["nodes"])
        tab.call("remove_game", fork)
        assert tab.call("report") is None  # Either player may now be the user.
        tab.call("choose_player", "B")
        assert tab.call("report")["report"]["overall"]["games"] == 1
        tab.call("choose_player", "A")
        assert tab.call("report")["report"]["overall"]["wins"] == 1


def test_the_report_is_the_one_that_analyse_gives(tmp_path):
    (tmp_path / "games.pgn").write_text(random_games(5))
    flags = ["--nodes", 1500, "--player", "Ann", "--json"]
    expected = json.loads(coachwhip("analyse", "games.pgn", *flags, cwd=tmp_path).stdout)["player"]
    with served(tmp_path, "games.pgn") as server, server.tab() as tab:
        review_all(tab)
        report = tab.call("report")["report"]
    for part in ("name", "overall", "colours", "phases", "time_trouble"):
        assert report[part] == expected[part]
    assert all(opening in expected["openings"] for opening in report["openings"])
    assert len(report["openings"]) == len(expected["openings"])
    lessons = [
        [(each["game"], each["ply"]) for each in one["lessons"]] for one in (report, expected)
    ]
    assert lessons[0] == lessons[1] != []


def test_a_review_can_be_stopped_or_killed_and_keeps_the_games_that_it_finished(tmp_path):
    games = random_games(200)

    def reviewed(tab):
        return {game["number"] for game in tab.call("games") if "accuracy" in game}

    with served(tmp_path) as server, server.tab() as tab:
        server.upload(games.encode())
        tab.call("review_all")
        first = tab.event("review", lambda progress: progress.get("finished"))["finished"]
        server.kill()
    with served(tmp_path) as server, server.tab() as tab:
        assert first in reviewed(tab)
        tab.event("review", lambda progress: progress.get("finished"))
        (urgent,) = server.upload(SCHOLAR.replace("1-0", "*").encode())["numbers"]
        tab.call("review_game", urgent)
        assert tab.event("review", lambda each: each.get("finished") == urgent)["waiting"] > 0
        tab.call("stop_review")
        assert not any(game["isWaiting"] for game in tab.call("games"))
        assert 3 <= len(reviewed(tab)) < 201


@pytest.mark.parametrize("cut", [" 4. Qxf7# 1-0", " 1-0"])
def test_a_game_that_was_reviewed_unfinished_counts_once_with_its_result(tmp_path, cut):
    unfinished = SCHOLAR.replace(cut, " *").replace("1-0", "*").replace("e5", "e5 {as ever}")
    with served(tmp_path) as server, server.tab() as tab:
        (number,) = server.upload(unfinished.encode())["numbers"]
        review_all(tab)
        tab.call("choose_player", "B")
        assert server.upload(SCHOLAR.encode()) == {"numbers": [number], "new": 0, "remarks": []}
        tab.event("review", lambda progress: progress.get("finished"))
        assert server.upload(unfinished.encode())["numbers"] == [number]
        overall, game = tab.call("report")["report"]["overall"], exported(tab, number)
    assert (overall["games"], overall["losses"], overall["blunders"]) == (1, 1, 1)
    assert game.headers["Result"] == "1-0" and game.end().board().is_checkmate()
    assert "as ever" in comment_of(game.next().next())


def test_moves_tried_after_an_unfinished_game_are_no_part_of_it_once_it_has_ended(server, tab):
    text = '[White "Al"]\n[Black "Bo"]\n\n1. h4 h5 {}'
    (number,) = server.upload(text.format("*").encode())["numbers"]
    tab.call("edit", "add", number, route("h2h4", "h7h5", "a2a4"))
    server.upload(text.format("0-1").encode())
    game = exported(tab, number)
    assert lines_of(game) == ["h4 h5", "h4 h5 a4"] and game.headers["Result"] == "0-1"
    others = [text.format("2. g3 1-0"), "1. h4 *", "1. h4 h5 1-0"]
    assert server.upload("\n\n".join(others).encode())["new"] == 3


def test_a_game_whose_main_line_is_put_right_is_reviewed_in_place_of_the_old_one(tmp_path):
    with served(tmp_path) as server, server.tab() as tab:
        (number,) = server.upload(SCHOLAR.encode())["numbers"]
        review_all(tab)
        tab.call("choose_player", "B")
        assert tab.call("deck")["cards"] == 1
        for change in ("add", "promote"):
            tab.call("edit", change, number, route(*BEFORE_THE_BLUNDER, "g7g6"))
        assert tab.call("review_game", number) == number
        tab.event("review", lambda progress: progress.get("finished"))
        overall = tab.call("report")["report"]["overall"]
        assert (overall["games"], overall["blunders"], tab.call("deck")["cards"]) == (1, 0, 0)
        assert "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#" in lines_of(exported(tab, number))
