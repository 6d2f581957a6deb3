"""Drives the page that the real command writes, in real browsers."""

import json
import re

import chess
import pytest

from tests.support import BROKEN, OPERA, SCHOLAR, coachwhip, games_in
from tests.web.pages import DESKTOP, PHONE, SMALL_PHONE, with_hands

SCREENS = [SMALL_PHONE, PHONE, (700, 360), (768, 1024), (1366, 650)]
ODD_MOVES = """[Variant "Chess960"]
[FEN "1r2k2r/6P1/8/8/3p4/8/4P3/5KR1 w Gb - 0 1"]

1. e4 dxe3 2. O-O O-O-O 3. gxh8=N -- 4. Kg2 *
"""
MISSED_PROMOTION = '[FEN "k7/2P5/1K6/8/8/8/8/7N w - - 0 1"]\n\n1. Ng3 *\n'
# 1. Rb7 keeps a mate in one, but misses Ra8#.
SLOWER_MATE = '[FEN "7k/R7/6K1/8/8/8/8/1R6 w - - 0 1"]\n\n1. Rbb7 *\n'
# Black twice allows mate, and another program has had its say.
TWO_BLUNDERS = """[White "C"]\n[Black "B"]\n[Result "1-0"]\n[Annotator "lichess.org"]

1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 $6 { Inaccuracy. g6 was best. } (3... g6 4. Qf3 Nf6) 4. Qf3 Nh5
5. Qxf7# 1-0
"""
FOOLS_MATE = '[White "B"]\n[Black "D"]\n[Result "0-1"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n'
GAMES = [OPERA, BROKEN, SCHOLAR, ODD_MOVES, MISSED_PROMOTION, SLOWER_MATE, TWO_BLUNDERS, FOOLS_MATE]
BLUNDER = "3/6"  # 3... Nf6, which allows the scholar's mate.

in_both_by_touch = with_hands("chromium touch", "firefox touch")


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "games.pgn").write_text("\n".join(GAMES), encoding="utf-8")
    done = coachwhip("analyse", "games.pgn", "--nodes", 1500, "--html", "--player", "b", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder / "games.annotated.html"


@pytest.fixture
def visit(page, file):
    return lambda place, screen=None: page.open(f"{file.as_uri()}#{place}", screen)


def position(text, plies):
    game = games_in(text)[0]
    return [game, *game.mainline()][plies].board()


def test_the_page_may_ask_for_no_other_file(file):
    text = file.read_text(encoding="utf-8")
    assert "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-" in text
    assert not re.search(r"<(link|script)[^>]* (href|src)=|^import |@import|url\(", text, re.M)


@with_hands("firefox keyboard")
def test_castling_en_passant_promotion_and_a_null_move_are_drawn_as_python_chess_plays_them(visit):
    page = visit("4/0")
    for node in games_in(ODD_MOVES)[0].mainline():
        page.press("Right")
        assert page.shows(node.board())


def test_names_and_comments_stay_text(visit):
    page = visit("1/6")
    assert page.see("#players").startswith("<b>O'Neil & Co")
    assert "<img src=x onerror=alert(1)>" in page.see("#occasion")
    assert "Weak <i>already</i>" in page.see("#remark")
    assert page.texts("img, i, #players b") == []


def test_the_address_opens_the_same_game_move_and_side(visit):
    page = visit("1")
    page.press("Right", "Right", "Right", "f")
    page = visit(page.place)
    assert page.shows(position(OPERA, 3))
    assert page.centre_of("a1")[1] < page.centre_of("a8")[1]


@pytest.mark.parametrize(("place", "words"), [("99", "no game 99"), ("3/50", "has 7 plies")])
def test_an_address_that_names_nothing_gets_a_message(visit, place, words):
    assert words in visit(place).see("#notice")


@in_both_by_touch
def test_the_board_the_graph_and_every_button_are_in_sight_on_any_screen(visit):
    page = visit("1")
    move = '#moves [data-node="31"]'
    page.use(move)
    assert page.shows(position(OPERA, 31))
    assert page.is_in_sight(move)
    visit(BLUNDER)
    for screen in SCREENS:
        page.tab.resize(*screen)
        parts = ["#board", "#graph", "#first", "#flip", "#try", "#better", "#refutation"]
        assert [part for part in parts if not page.is_in_sight(part)] == [], screen
        assert page.box("#board")["width"] >= 240
        assert page.faults_of_layout() == []


@with_hands("chromium touch")
def test_a_phone_needs_no_hover_and_does_not_flash(visit):
    page = visit("1", SMALL_PHONE)
    pixels = """() => {
      const text = document.querySelector("#board text");
      return parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
    }"""
    assert page.run(pixels) >= 7.5
    flash = "() => getComputedStyle(document.querySelector('#board svg')).webkitTapHighlightColor"
    assert page.run(flash) == "rgba(0, 0, 0, 0)"
    page.use("#panel")
    assert "Inaccuracies ?!" in page.see("#counts")
    assert "?? blunder" in visit("report", SMALL_PHONE).see(".legend")


def test_the_summary_says_who_had_which_colour(visit):
    page = visit("3")
    assert [page.see(f'#players p[data-side="{side}"]') for side in ("white", "black")] == [
        "A",
        "B",
    ]
    assert page.texts("#counts th")[1:] == ["White", "Black"]
    assert "B Black, accuracy" in page.see("#remark")


def test_checkmate_shows_no_percentage(visit):
    assert visit("3/7").see("#remark .heading") == "4. Qxf7# checkmate"


@with_hands("chromium mouse", "firefox touch")
def test_the_move_list_follows_the_graph_a_critical_moment_and_start(visit):
    page = visit("1", (1200, 480))
    graph = page.box("#graph")
    page.tab.point(page.hand, [(graph["right"] - 2, graph["y"] + 10)])
    assert page.place == "1/33/white"
    assert page.is_in_sight('[data-node="33"]')
    page.use("#first")
    assert page.is_in_sight('[data-node="1"]')
    page.use("#moments button:last-child")
    assert page.is_in_sight(f'[data-node="{page.place.split("/")[1]}"]')


def test_the_better_line_has_an_arrow_a_caption_for_each_move_and_a_way_back(visit):
    page = visit(BLUNDER)
    assert page.see("#reason") == "Nf6 allows mate in 1 with Qxf7#."
    assert page.see("#cause") == "Allowed mate"
    assert "players rated 1500" in page.see("#findable")
    assert not page.has(".arrow.better")
    assert page.attribute(".arrow.threat", "data-move") == "h5f7"
    page.use("#better")
    board = position(SCHOLAR, 5)
    assert page.shows(board)
    san = board.san_and_push(chess.Move.from_uci(page.attribute(".arrow.better", "data-move")))
    page.press("Right")
    assert page.shows(board)
    assert page.see("#remark .heading").startswith(f"3... {san} Better than 3... Nf6??")
    page.press("Right")
    assert "White's best reply" in page.see("#remark .heading")
    page.use("#leave")
    assert page.place == f"{BLUNDER}/black"


def test_home_and_end_stay_in_the_line_that_is_shown(visit):
    page = visit("3/6-better-1")
    page.press("End")
    assert page.place == f"3/6-better-{len(page.texts('#remark .line button'))}/black"
    page.press("Home")
    assert page.place == "3/6-better-0/black"
    page = visit("1/5.e5d4.f3d4")
    page.press("End")
    assert page.see("#remark strong") == "4... Nf6"
    page.press("Home")
    assert page.see("#remark strong") == "3... exd4"
    page.press("Escape", "Home")
    assert page.place == "1/0/white"


def test_a_broken_game_is_listed_with_the_reason(visit):
    page = visit("1")
    page.select("#games", "2")
    assert "'2. Ke3' cannot be played" in page.see("#article")


def test_the_authors_variations_and_glyphs_are_shown_and_can_be_played(visit):
    page = visit("1")
    assert "Author: !!" in page.see("#moves")
    page.use("#moves button >> 4. Qxd4!")
    board = position(OPERA, 5)
    for san in ("exd4", "Qxd4"):
        board.push_san(san)
    assert page.shows(board)
    assert "also" in page.see("#remark")


def test_a_move_has_one_verdict_and_another_programs_is_told_apart(visit):
    page = visit("7/6")
    assert page.see("#remark strong") == "3... Nf6?? Blunder"
    assert page.see("#remark .comment") == "lichess.org: ?! Inaccuracy. g6 was best."
    main_line = [text.split()[0].rstrip("?!") for text in page.texts("#moves .row button")]
    assert main_line == [node.san() for node in games_in(TWO_BLUNDERS)[0].mainline()]
    page.use("label >> author's notes")
    assert "g6" not in page.see("#moves")


def test_the_arrows_step_through_the_game_whatever_has_the_focus(visit):
    page = visit(BLUNDER)
    for control in ("#games", "#flip", "#better", "#moments button", "#moves [aria-current]"):
        page.run("(selector) => document.querySelector(selector).focus()", control)
        page.press("Left", "Left", "Right")
        assert page.place == "3/5/black"
        assert page.run("() => document.activeElement.tagName") != "BODY"
        page.press("Right")


@with_hands("firefox touch")
def test_trying_again_accepts_every_sound_defence_and_refutes_the_rest(visit):
    page = visit(BLUNDER)
    page.use("#try")
    page.move("a7a4")
    assert page.see("#feedback") == "The pawn on a7 cannot move to a4."
    page.move("a7a6")
    assert re.fullmatch(r"a6 is a blunder .*: the reply is Qxf7#\.", page.see("#feedback"))
    page.use("#again")
    page.move("d8e7")  # Another test plays g6.
    assert page.attribute("#feedback", "class") == "good"


def test_the_games_own_move_is_refused_though_it_keeps_a_mate(visit):
    page = visit("6/1-try")
    page.move("b1b7")
    assert page.see("#feedback") == "Rbb7 is the move of the game. Look for another."
    assert page.attribute("#feedback", "class") != "good"


def test_no_move_is_given_a_better_score_than_the_best(file):
    def rank(score):
        is_mate = score.startswith("#")
        return 1e4 / int(score[1:]) if is_mate else float(score)

    bodies = re.findall(r'data-kind="body">(.*)</script>', file.read_text(encoding="utf-8"))
    checked = 0
    for body in map(json.loads, bodies[:2]):  # Both start with White's move.
        for node in (node for node in body["nodes"] if "options" in node):
            is_white = white_moved(body["nodes"], node)
            best, *others = (rank(option["score"]) for option in node["options"])
            assert best == (max if is_white else min)(best, *others)
            checked += 1
    assert checked


def white_moved(nodes, node):
    return "parent" in node and not white_moved(nodes, nodes[node["parent"]])


@with_hands("chromium touch", "firefox mouse", "firefox touch")
def test_a_promotion_is_chosen_on_the_board(visit):
    page = visit("5/1-try")
    page.move("c7c8r")
    assert page.see("#feedback.good").startswith("c8=R#")


@in_both_by_touch
def test_a_finger_can_drag_a_piece(visit):
    page = visit("3/6-try/black")
    page.tab.point("touch", [page.centre_of(square) for square in ("g7", "f6", "g6")])
    assert page.see("#feedback.good").startswith("g6")


@with_hands("chromium keyboard", "firefox keyboard")
def test_a_mistake_can_be_found_and_practised_by_keyboard_alone(visit):
    page = visit("3")
    page.press("End", "p", "t", *"Ke6", "Enter")
    assert "not a legal move" in page.see("#feedback")
    page.press(*"nf6", "Enter")
    assert "the move of the game" in page.see("#feedback")
    page.press("Enter", *"g6", "Enter")
    assert page.attribute("#feedback", "class") == "good"


@in_both_by_touch
def test_practice_shows_its_progress_goes_on_after_an_answer_and_ends(visit):
    best = visit("7/8-better-0").attribute(".arrow.better", "data-move")
    page = visit("7", SMALL_PHONE)
    page.use("#practise-black")
    assert page.see("#progress").startswith("Mistake 1 of 2")
    assert not page.has("#moves .aside")
    page.use("#better >> Answer")
    page.use("#onward >> Next mistake")
    assert page.see("#progress").startswith("Mistake 2 of 2")
    page.move(best)
    assert page.faults_of_layout() == []
    page.use("#onward >> Finish")
    assert page.see("#feedback") == "That is all. You found 1 of 2 at the first try."
    page.use("#repeat")
    assert page.see("#feedback").startswith("3... Nf6?? was played")


@with_hands("chromium touch")
def test_the_report_opens_first_and_leads_to_every_moment_of_a_kind(visit):
    page = visit("", SMALL_PHONE)
    assert page.see("#article h1") == "B: 3 games"
    assert page.see("#habits tbody").split()[:3] == ["Allowing", "mate", "4"]  # The worst.
    page.use("#habits .opener")
    assert len(page.texts("#habits a")) == 4
    assert page.faults_of_layout() == []
    assert "players rated 1500 find a good move" in page.see("#lessons li")
    page.use("#habits a >> 3... Nf6 against A")
    assert page.shows(position(SCHOLAR, 6))


def test_the_openings_can_be_sorted_and_lead_to_their_games(visit):
    page = visit("report", DESKTOP)
    assert page.see("#worst") == "Worst: Bishop's Opening, as Black, with 0% from 2 games."
    names = page.texts("#openings .opener")
    assert names[0].startswith("Bishop's Opening")
    page.use("#openings th button >> Opening")
    assert page.texts("#openings .opener") == sorted(names) != names
    page.use("#openings .opener >> Bishop")
    assert page.texts("#openings a") == ["Game 3, against A", "Game 7, against C"]
    page.use("#openings a >> Game 7")
    assert page.see("#players").startswith("C")


@with_hands("chromium keyboard", "firefox keyboard")
def test_page_down_scrolls_the_report(visit):
    page = visit("3", (700, 360))
    page.press("r")
    page.see("#article h1")
    page.press("PageDown")
    assert page.wait_for("() => document.getElementById('article').scrollTop")


def test_only_the_game_that_is_opened_is_read(page, file, tmp_path):
    """This is what keeps a page of 500 games quick: the others' bodies here are not even JSON."""
    first, others = file.read_text(encoding="utf-8").split('data-kind="body">', 1)
    spoilt = others.replace('data-kind="body">', 'data-kind="body">!')
    (tmp_path / "page.html").write_text(f'{first}data-kind="body">{spoilt}', encoding="utf-8")
    assert page.open((tmp_path / "page.html").as_uri() + "#1/33").shows(position(OPERA, 33))


@with_hands("chromium mouse")
def test_a_slip_in_a_variation_has_its_reason_and_the_report_has_the_repertoire(page, tmp_path):
    (tmp_path / "games.pgn").write_text('[White "A"]\n\n1. e4 e5 2. Nf3 Nc6 (2... Qg5) *')
    (tmp_path / "lines.pgn").write_text("1. e4 c5 *")
    flags = ["--html", "--variations", "--player", "A", "--repertoire", "lines.pgn"]
    assert coachwhip("analyse", "games.pgn", "--nodes", 1500, *flags, cwd=tmp_path).returncode == 0
    address = (tmp_path / "games.annotated.html").as_uri()
    page.open(address)
    assert page.texts("#departures li") == [
        "Game 1, 1... e5: the opponent left it, where it has c5"
    ]
    page.open(f"{address}#1/3.d8g5")
    assert page.texts("#reason")[0].startswith("Qg5 leaves the queen hanging")
