"""Drives the page that the real command writes, in a real browser."""

import re

import chess
import chess.pgn
import pytest
from playwright.sync_api import sync_playwright

from tests.reference import peer_program
from tests.support import BROKEN, OPERA, SCHOLAR, coachwhip, games_in

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
SCREENS = [(320, 568), (390, 750), (700, 360), (768, 1024), (1366, 650)]
ODD_MOVES = """[Variant "Chess960"]
[FEN "1r2k2r/6P1/8/8/3p4/8/4P3/5KR1 w Gb - 0 1"]

1. e4 dxe3 2. O-O O-O-O 3. gxh8=N -- 4. Kg2 *
"""
MISSED_PROMOTION = '[FEN "k7/2P5/1K6/8/8/8/8/7N w - - 0 1"]\n\n1. Ng3 *\n'
GAMES = [OPERA, BROKEN, SCHOLAR, ODD_MOVES, MISSED_PROMOTION]
BLUNDER = "3/6"  # 3... Nf6, which allows the scholar's mate.


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "games.pgn").write_text("\n".join(GAMES), encoding="utf-8")
    done = coachwhip("analyse", "games.pgn", "--nodes", 1500, "--html", "--player", "b", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder / "games.annotated.html"


@pytest.fixture(scope="module")
def tab():
    program = peer_program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS).new_page(
            has_touch=True
        )


@pytest.fixture
def visit(tab, file):
    """Fails the test if a script throws, or the page asks for any other file."""
    errors, requests = [], set()
    listeners = {"pageerror": lambda error: errors.append(error)}
    listeners["request"] = lambda request: requests.add(request.url.partition("#")[0])
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_at(place, screen=SCREENS[-1]):
        tab.set_viewport_size({"width": screen[0], "height": screen[1]})
        tab.goto("about:blank")
        tab.goto(f"{file.as_uri()}#{place}")
        return tab

    yield open_at
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert (errors, requests) == ([], {file.as_uri()})


def shown_board(page):
    board = chess.BaseBoard.empty()
    men = "men => men.map(man => [man.dataset.on, man.getAttribute('href')])"
    for square, name in page.eval_on_selector_all("#board use", men):
        colour, kind = name.removeprefix("#").split("-")
        man = chess.Piece(chess.PIECE_NAMES.index(kind), colour == "white")
        board.set_piece_at(chess.parse_square(square), man)
    return board.board_fen()


def position(text, plies):
    game = games_in(text)[0]
    return [game, *game.mainline()][plies].board()


def place_of(page):
    return page.evaluate("location.hash")[1:]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def centre_of(page, square):
    box = page.locator(f'[data-square="{square}"]').bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap_move(page, uci):
    for square in (uci[:2], uci[2:]):
        page.touchscreen.tap(*centre_of(page, square))


def is_on_screen(page, selector):
    box, screen = page.locator(selector).bounding_box(), page.viewport_size
    fits_across = box["x"] >= 0 and box["x"] + box["width"] <= screen["width"]
    return fits_across and box["y"] >= 0 and box["y"] + box["height"] <= screen["height"]


def test_castling_en_passant_promotion_and_a_null_move_are_drawn_as_python_chess_plays_them(visit):
    page = visit("4/0")
    for node in games_in(ODD_MOVES)[0].mainline():
        press(page, "ArrowRight")
        assert shown_board(page) == node.board().board_fen()


def test_names_and_comments_stay_text(visit):
    page = visit("1/6")
    assert page.inner_text("#players").startswith("<b>O'Neil & Co")
    assert "<img src=x onerror=alert(1)>" in page.inner_text("#occasion")
    assert "Weak <i>already</i>" in page.inner_text("#remark")
    assert page.locator("img, b, i").count() == 0


def test_the_address_opens_the_same_game_move_and_side(visit):
    page = visit("1")
    press(page, "ArrowRight", "ArrowRight", "ArrowRight", "f")
    page = visit(place_of(page))
    assert shown_board(page) == position(OPERA, 3).board_fen()
    assert centre_of(page, "a1")[1] < centre_of(page, "a8")[1]


@pytest.mark.parametrize("screen", SCREENS)
def test_the_board_and_the_tapped_move_are_both_seen_on_any_screen(visit, screen):
    page = visit("1", screen)
    move = '#moves [data-node="31"]'
    page.tap(move)
    assert shown_board(page) == position(OPERA, 31).board_fen()
    assert all(is_on_screen(page, each) for each in ("#board", "nav", "#remark", move))
    assert page.locator("#board").bounding_box()["width"] >= 240
    overflows = "panels => panels.filter(each => each.scrollWidth > each.clientWidth).length"
    assert page.eval_on_selector_all("html, #panels, #overview, #remark", overflows) == 0


def test_the_coordinates_can_be_read_on_a_phone(visit):
    pixels = "text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"
    assert visit("1", (375, 667)).eval_on_selector("#board text", pixels) >= 10


def test_the_better_line_has_its_own_caption_its_arrow_and_a_way_back(visit):
    page = visit(BLUNDER)
    assert page.inner_text("#reason") == "Nf6 allows mate in 1 with Qxf7#."
    assert page.locator(".arrow.better").count() == 0
    assert page.get_attribute(".arrow.threat", "data-move") == "h5f7"
    page.click("#better")
    board = position(SCHOLAR, 5)
    assert shown_board(page) == board.board_fen()
    san = board.san_and_push(chess.Move.from_uci(page.get_attribute(".arrow.better", "data-move")))
    press(page, "ArrowRight")
    assert shown_board(page) == board.board_fen()
    assert page.inner_text("#remark strong") == f"3... {san}"
    press(page, "Escape")
    assert place_of(page) == f"{BLUNDER}/black"
    page.click("#better")
    page.tap("#leave")
    assert place_of(page) == f"{BLUNDER}/black"


def test_a_broken_game_is_listed_with_the_reason(visit):
    page = visit("1")
    page.select_option("#games", "2")
    page.wait_for_selector("#article pre")
    assert "'2. Ke3' cannot be played" in page.inner_text("#article")


def test_the_authors_variations_and_glyphs_are_shown_and_can_be_played(visit):
    page = visit("1")
    assert "16. Qb8+!!" in page.inner_text("#moves")
    page.click("#moves >> text=4. Qxd4!")
    board = position(OPERA, 5)
    for san in ("exd4", "Qxd4"):
        board.push_san(san)
    assert shown_board(page) == board.board_fen()
    assert "also" in page.inner_text("#remark")


@pytest.mark.parametrize("control", ["#games", "#flip", "#better", "#moments button"])
def test_the_arrows_step_through_the_game_whatever_has_the_focus(visit, control):
    page = visit(BLUNDER)
    page.locator(control).first.focus()
    press(page, "ArrowLeft", "ArrowLeft", "ArrowRight")
    assert place_of(page) == "3/5/black"
    assert page.evaluate("document.activeElement.tagName") != "BODY"


def test_trying_again_accepts_every_sound_defence_and_refutes_the_rest(visit):
    page = visit(BLUNDER)
    page.tap("#try")
    assert not page.is_visible("#moments")
    tap_move(page, "a7a6")
    assert re.fullmatch(r"a6 is a blunder .*: the reply is Qxf7#\.", page.inner_text("#feedback"))
    for defence in ("g7g6", "d8e7"):
        press(page, "Escape", "t")
        tap_move(page, defence)
        assert page.get_attribute("#feedback", "class") == "good"


def test_a_man_can_be_dragged_and_a_promotion_chosen(visit):
    page = visit("5/1-try")
    page.mouse.move(*centre_of(page, "c7"))
    page.mouse.down()
    page.mouse.move(*centre_of(page, "c8"))
    page.mouse.up()
    page.click("#remark >> text=c8=R#")
    assert page.get_attribute("#feedback", "class") == "good"


def test_a_mistake_can_be_found_and_practised_by_keyboard_alone(visit):
    page = visit("3")
    press(page, "End", "p", "t")
    page.keyboard.type("Ke6\n")
    assert "not a legal move" in page.inner_text("#feedback")
    page.keyboard.type("nf6\n")
    assert "the move of the game" in page.inner_text("#feedback")
    press(page, "Enter")
    page.keyboard.type("g6\n")
    assert page.get_attribute("#feedback", "class") == "good"


def test_the_report_opens_first_and_links_to_the_position(visit):
    page = visit("", SCREENS[0])
    assert page.inner_text("#article h1") == "B: 1 game"
    assert "Allowing mate, 1 time" in page.inner_text("#habits")
    assert page.eval_on_selector("#article", "each => each.scrollWidth <= each.clientWidth")
    page.click("#costliest a")
    page.wait_for_selector("#board")
    assert shown_board(page) == position(SCHOLAR, 6).board_fen()


def test_only_the_game_that_is_opened_is_read(tab, file, tmp_path):
    """This is what keeps a page of 500 games quick: the others' bodies here are not even JSON."""
    first, others = file.read_text(encoding="utf-8").split('data-kind="body">', 1)
    spoilt = others.replace('data-kind="body">', 'data-kind="body">!')
    (tmp_path / "page.html").write_text(f'{first}data-kind="body">{spoilt}', encoding="utf-8")
    tab.goto((tmp_path / "page.html").as_uri() + "#1/33")
    assert shown_board(tab) == position(OPERA, 33).board_fen()
