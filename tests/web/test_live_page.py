"""Takes `coachwhip gui` through playing, analysing and practising, in real browsers."""

import chess
import pytest

from tests.gui.support import FORK_FEN, GAMES_OF_B, PROMOTION_FEN, copy_of_reviewed_games, served
from tests.support import OPERA, SCHOLAR, games_in
from tests.web.pages import IS_IN_SIGHT, PHONE, SMALL_PHONE, Page, with_hands

OPEN_GAME = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"


@pytest.fixture
def server(tmp_path):
    with served(tmp_path) as server:
        yield server


@pytest.fixture
def practised(tmp_path_factory, tmp_path):
    with served(copy_of_reviewed_games(tmp_path_factory, tmp_path)) as server:
        yield server


def board_after(moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for san in moves.split():
        board.push_san(san)
    return board


def saved_games(server):
    return games_in((server.folder / "coachwhip-games.pgn").read_text(encoding="utf-8"))


def open_text(page, text):
    with page.panel():
        page.use("#open")
        page.paste("#pasted", text)
        page.use("#confirm")
        page.wait_until("dialog", is_there=False)


@with_hands("chromium mouse", "firefox keyboard", "chromium touch")
def test_a_game_is_played_from_its_terms_to_its_review(page, server):
    page.open(server.address)
    page.paste("#fen", OPEN_GAME)
    page.select("#elo", "2800")
    page.use("label >> 5+3")
    page.use("label >> Warn me")
    page.use("#start")
    page.move("f1a6")
    assert "Ba6" in page.see("#warning")
    page.use("#undo >> Take it back")
    assert page.shows(chess.Board(OPEN_GAME))
    page.move("g1f3")
    page.wait_until(".player[data-side=white] .clock.running")
    page.tab.reload()
    page.use("#hint")
    board = saved_games(server)[0].end().board()
    assert len(board.move_stack) == 2 and page.shows(board)
    hint = board.parse_uci(page.attribute(".arrow.better", "data-move"))
    assert page.see("#advice") == f"Hint: {board.san(hint)}"
    page.use("#draw")
    assert "declines the draw" in page.see("#message")
    assert page.faults_of_layout() == []
    page.use("#resign")
    page.use("#confirm")
    assert page.see("#ending") == "White resigns: 0-1"

    page.use("#rematch")
    page.use("label >> Black")
    page.paste("#fen", PROMOTION_FEN)
    page.use("#start")
    page.move("b2b1r")
    assert page.see("#ending") == "White is checkmated: 0-1"
    assert saved_games(server)[1].end().san() == "b1=R#"
    page.use("#review")
    page.see("#lines")
    with page.panel():
        assert "Accuracy" in page.see("#summary")


@with_hands("firefox mouse", "chromium keyboard", "chromium touch")
def test_a_game_is_pasted_questioned_varied_saved_and_played_on(page, server):
    page.open(server.address + "#analyse")
    open_text(page, SCHOLAR)
    page.see("#moves >> Qxf7#")
    for step in ("#last", "#previous", "#previous"):
        page.use(step)
    page.use("#threat")
    assert "Qxf7#" in page.see("#reason")
    assert page.attribute(".arrow.threat", "data-move") == "h5f7"
    page.move("a7a6")
    assert page.see("#score >> #1")
    assert page.attribute(".arrow.line", "data-move") == "h5f7"
    assert float(page.attribute("#bar", "style").split()[1].rstrip("%;")) > 90
    page.use("#why")
    assert page.see("#reason") == "a6 allows mate in 1 with Qxf7#."
    assert page.is_in_sight("#reason") and page.faults_of_layout() == []
    page.tab.reload()
    assert page.shows(board_after("e4 e5 Bc4 Nc6 Qh5 a6"))
    page.use("#lines button >> Qxf7#")
    assert page.see("#depth >> checkmated")

    page.use("#first")
    page.use("#first")
    page.use("#next")
    with page.panel():
        assert page.see("#opening >> King's Pawn")
        page.select("#rating", "1000")
        assert "%" in page.see("#people button >> e5")
        page.use("#book button >> c5")
        (game,) = games_in(page.downloads("#save"))
        assert [each.san() for each in game.next().variations] == ["e5", "c5"]
        assert list(game.mainline())[4].variations[1].end().san() == "Qxf7#"
    open_text(page, "8/8/8/8/8/1k6/7r/K7 b - - 0 1")
    page.see("#score >> #-1")
    with page.panel():
        assert page.see("#tablebase p") == "Black wins: mate in 1"
        page.use("#play-on")
    page.use("#start")
    page.move("h2h1")
    assert page.see("#ending") == "White is checkmated: 0-1"


@with_hands("chromium mouse", "chromium keyboard", "firefox touch")
def test_a_file_is_reviewed_and_its_mistakes_are_practised_to_the_end(page, server, tmp_path):
    (tmp_path / "mine.pgn").write_text(GAMES_OF_B)
    page.open(server.address + "#games")
    page.use("#open")
    page.tab.choose_file("#file", tmp_path / "mine.pgn")
    page.use("#review >> Review 2 games")
    assert page.see("#article h1") == "B: 2 games"
    page.use("#screens a >> Practice")
    assert page.see("#unseen strong") == "2"
    page.use("#start")
    for _ in range(2):
        if "Black" in page.see("#feedback >> to play"):
            page.move("a7a6")
            assert page.see("#reason") == "a6 allows mate in 1 with Qxf7#."
            assert page.shows(board_after("e4 e5 Bc4 Nc6 Qh5 a6 Qxf7#"))
            page.use("#again")
            page.move("d8e7")
            assert page.see("#return") == "It comes back in 10 minutes."
        else:
            assert page.shows(chess.Board(FORK_FEN))
            page.move("d5c7")
            page.see("#feedback >> Keep going")
            page.tab.reload()
            page.move("c7a8")
            assert "days" in page.see("#return")
        assert page.faults_of_layout() == []
        page.use("#onward")
    assert page.see("#today strong") == "1 of 2"
    assert page.see("#outlook") == "Nothing is due. The next card comes back in 10 minutes."
    assert page.see("#kinds tr >> Allowing mate").split()[-2:] == ["0.50", "0%"]


def test_a_second_tab_follows_and_a_killed_server_is_announced(page, server):
    server.upload(b"1. e4 1-0")
    page.open(server.address + "#analyse/1/1")
    other = Page(page.tab.browser.new_tab())
    try:
        other.open(f"{server.address}#{page.place}")
        other.move("c7c5")
        page.see("#moves >> c5")
    finally:
        other.tab.close()
    assert page.see("#moves .variation") == "1. e4c5"  # The game itself is as it was.
    page.move("e7e5")
    page.use("#delete")
    page.wait_until("#moves button >> e5", is_there=False)
    page.use("#moves .variation button >> c5")
    page.use("#promote")
    page.see("#moves .row >> c5")
    page.use("#delete")
    assert "a move of the game itself" in page.see("#question")
    page.use("#cancel")
    server.kill()
    assert "are saved. " in page.see("#stopped")


def test_chess960_castling_a_move_made_in_advance_and_a_sketch(page, server):
    fen = "6k1/6pp/8/8/8/8/6PP/RK6 w A - 0 1"
    page.open(server.address + "#new")
    page.paste("#fen", fen)
    page.use("#start")
    page.move("b1a1")
    page.move("h2h3")
    page.see('#moves [data-node="4"]')
    assert [node.san() for node in saved_games(server)[0].mainline()][::2] == ["O-O-O", "h3"]
    page.tab.point("mouse", [page.centre_of("d1"), page.centre_of("d8")], button=2)
    assert page.has(".arrow.sketch")


def test_names_stay_text_and_bad_input_names_its_cause(page, server, tmp_path):
    page.open(server.address + "#games")
    page.use("#open")
    page.paste("#pasted", "1. e4 e5 2. Ke3 *")
    page.use("#confirm")
    assert "'2. Ke3' cannot be played" in page.see("#complaint")
    with (tmp_path / "huge.pgn").open("wb") as huge:
        huge.truncate(17 << 20)
    page.tab.choose_file("#file", tmp_path / "huge.pgn")
    assert page.see("#complaint >> huge.pgn is larger than 16 MB")
    page.run("() => document.getElementById('pasted').value = ''")
    page.paste("#pasted", OPERA)
    page.use("#confirm")
    assert page.see("#players").startswith("<b>O'Neil & Co")
    assert "Weak <i>already</i>" in page.see("#moves")
    assert page.texts("img, i, #players b") == []
    page.move("e2e5")
    assert page.see("#notice") == "The pawn on e2 cannot move to e5."
    page.use("#screens a >> Games")
    assert "<b>O'Neil" in page.see("#library")
    page.run("() => location.hash = 'analyse/99'")
    assert page.see("#notice >> no game 99")


def test_another_name_is_made_the_users_and_given_up_again(page, practised):
    page.open(practised.address + "#games")
    page.select("#alias", "C")
    page.see("#aliases button >> C")
    page.use("#screens a >> Report")
    assert page.see("#article h1") == "B: 2 games"
    page.use("#screens a >> Games")
    page.use("#aliases button >> C")
    page.wait_until("#aliases button", is_there=False)


@with_hands("chromium touch")
def test_a_reviewed_slip_keeps_its_verdict_when_asked_and_its_move_stays_in_sight(page, practised):
    page.open(practised.address + "#analyse/1/6", (1366, 900))
    verdict = page.see("#remark .words >> Blunder")
    page.use("#why")
    assert page.attribute(".arrow.threat", "data-move") == "h5f7"
    assert page.see("#remark .words") == verdict
    page.tab.resize(*PHONE)
    assert page.wait_for(IS_IN_SIGHT, "#moves [aria-current]")


@with_hands("chromium touch")
def test_every_screen_fits_any_display(page, practised):
    page.open(practised.address + "#practice")
    page.use("#start")
    page.see("#feedback")
    page.use("#screens a >> Play")
    page.use("#start >> Start the game")
    page.see("#status")
    screens = {
        "play": ["#board", ".player", "#hint", "#resign", "#flip"],
        "analyse/1/6": ["#board", "#bar", "#graph", "#why", "#delete", "#flip"],
        "card": ["#board", "#feedback", "#reveal", "#flip"],
        "new": ["#elo"],
        "games": ["#game-1"],
        "report": ["#practise"],
        "practice": ["#due"],
    }
    for place, parts in screens.items():
        page.run("(place) => location.hash = place", place)
        page.wait_until(parts[-2] if len(parts) > 1 else parts[0])
        for size in (SMALL_PHONE, PHONE, (700, 360), (768, 1024), (1366, 650)):
            page.tab.resize(*size)
            assert [part for part in parts if not page.is_in_sight(part)] == [], (place, size)
            assert page.faults_of_layout() == [], (place, size)
