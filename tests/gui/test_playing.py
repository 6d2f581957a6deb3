"""Games against the engine, through the page's calls. python-chess reads what is saved."""

import sys
import time

import chess
import pytest

from bench.processes.gui import PageError
from bench.processes.usage import usage_of
from tests.gui.support import NEW_GAME, PROMOTION_FEN, served
from tests.support import coachwhip, games_in

FILE = "coachwhip-games.pgn"


def start(tab, **terms):
    tab.call("start_game", NEW_GAME | terms)
    tab.forget_events()
    tab.call("watch_game")
    return settled(tab)


def settled(tab, is_wanted=lambda view: True):
    return tab.event("game", lambda view: view and not view["isThinking"] and is_wanted(view))


def act(tab, view, action, uci=""):
    tab.call("act", action, view["fen"], uci)
    return settled(tab, lambda later: {**later, "clocks": 0} != {**view, "clocks": 0})


def saved(server):
    return games_in((server.folder / FILE).read_text(encoding="utf-8"))


def ucis(view):
    return [text.split()[0] for text in view["moves"]]


def moves_of(game):
    return [move.uci() for move in game.mainline_moves()]


def test_the_terminal_and_the_page_resume_each_others_game(tmp_path):
    with served(tmp_path) as server:
        with server.tab() as tab:
            view = act(tab, start(tab, elo=1200, name="Ann"), "move", "e2e4")
            held = coachwhip("play", "--resume", cwd=tmp_path)
            assert "being played in another window" in held.stderr
        assert coachwhip("play", "--resume", typed="a3\n", cwd=tmp_path).returncode == 0
        with server.tab() as tab:
            tab.call("watch_game")
            assert tab.event("game") == {}  # It was taken up elsewhere.
            assert [game["mayResume"] for game in tab.call("lobby")["games"]] == [True]
            tab.call("resume_game", 1)
            later = settled(tab)
    (game,) = saved(server)
    assert ucis(later)[:3] == [*ucis(view), "a2a3"] and ucis(later) == moves_of(game)
    assert later["names"] == {"white": "Ann", "black": "Coachwhip (Elo 1200)"}


def test_a_kill_loses_no_move_and_the_tutor_asks_again(tmp_path):
    fen = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"
    with served(tmp_path) as server, server.tab() as tab:
        view = act(tab, start(tab, fen=fen, tutor=True), "move", "f1a6")
        assert "Ba6" in view["warning"]
        server.kill()
    with served(tmp_path) as server, server.tab() as tab:
        tab.call("watch_game")
        again = settled(tab)
        assert (again["moves"], again["warning"]) == (view["moves"], view["warning"])
        assert act(tab, again, "insist")["moves"][1].endswith("xa6")
    assert len(moves_of(saved(server)[0])) == 2


def test_two_tabs_share_the_game_and_a_stale_move_is_refused(server, tab):
    view = start(tab)
    with server.tab() as other:
        other.call("watch_game")
        later = act(tab, view, "move", "d2d4")
        assert settled(other, lambda seen: seen["moves"])["moves"] == later["moves"]
        other.call("act", "move", view["fen"], "e2e4")
        refused = settled(other, lambda seen: "message" in seen)
    assert "moved on" in refused["message"] and refused["moves"] == later["moves"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_closed_tab_keeps_its_last_move_and_leaves_no_search(tmp_path):
    """With this clock the engine would think for minutes, and the review has as long to go."""
    fen = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P4/2PBPN2/PP1N1PPP/R2QK2R w KQ - 0 30"
    with served(tmp_path, "--nodes", 300_000) as server:
        server.upload(b"1. a3 a6 2. b3 b6 3. c3 c6 4. d3 d6 5. e3 e6 6. f3 f6 7. g3 g6 *")
        with server.tab() as tab:
            view = start(tab, fen=fen, elo=None, clock="180+180")
            tab.call("review_all")
            tab.call("look", [fen, False, []], 1)
            tab.call("act", "move", view["fen"], "e1h1")
            tab.event("game", lambda view: view["clocks"]["running"] == "black")
            tab.event("lines")
        assert falls_idle(server)
        assert moves_of(saved(server)[0]) == ["e1g1"]
        with server.tab() as tab:
            assert tab.call("hello")["review"]["waiting"] == 1
            tab.call("watch_game")
            tab.event("game", lambda view: view["isThinking"])
            view = start(tab)
            tab.send("act", "move", view["fen"], "h2h4")  # And the tab goes, with no answer.
        assert falls_idle(server)
        assert moves_of(saved(server)[1])[0] == "h2h4"


def falls_idle(server):
    for _ in range(40):
        before = usage_of(server.process.pid).cpu_seconds
        time.sleep(0.5)
        if abs(usage_of(server.process.pid).cpu_seconds - before) < 0.01:
            return True
    return False


def test_a_flag_falls_with_no_word_from_the_page(server, tab):
    view = act(tab, start(tab, elo=400, clock="0.05+0"), "move", "e2e4")
    assert view["clocks"]["running"] == "white"
    assert settled(tab, lambda view: view["ending"])["ending"]["reason"] == "White loses on time"
    assert saved(server)[-1].headers["Termination"] == "time forfeit"


def test_chess960_starts_at_random_and_the_engine_moves_first_for_black(server, tab):
    view = start(tab, chess960=True, colour="black")
    game = saved(server)[-1]
    assert game.headers["Variant"].lower() == "chess960"
    assert game.board().chess960_pos() is not None and moves_of(game) == ucis(view) != []
    assert len(view["legal"]) == game.end().board().legal_moves.count()


def test_a_draw_is_agreed_in_a_dead_ending_and_can_be_taken_back(server, tab):
    view = act(tab, start(tab, fen="4k3/8/8/p7/P7/8/8/4K3 w - - 0 60"), "draw")
    assert view["ending"]["reason"] == "Draw by agreement"
    assert saved(server)[-1].headers["Result"] == "1/2-1/2"
    assert not act(tab, view, "undo")["ending"]
    assert saved(server)[-1].headers["Result"] == "*"


def test_a_name_stays_text_in_the_file(server, tab):
    name = 'O"Neil\\ ]\n[Result "1-0"]'
    act(tab, start(tab, name=name, fen=PROMOTION_FEN, colour="black"), "move", "b2b1r")
    game = saved(server)[-1]
    assert not game.errors and game.headers["Result"] == "0-1"
    assert game.end().board().is_checkmate()
    assert tab.call("lobby")["games"][0]["tags"]["Black"] == name.replace("\n", "")


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"fen": "8/8/8/8/8/8/8/K7 w"}, "king"),
        ({"fen": "7k/5Q2/6K1/8/8/8/8/8 b"}, "already over"),
        ({"clock": "soon"}, "as in 5"),
        ({"elo": 9000}, "400 to 2800"),
    ],
)
def test_bad_terms_are_refused_and_the_game_in_play_goes_on(tab, terms, cause):
    view = start(tab)
    with pytest.raises(PageError, match=cause):
        tab.call("start_game", NEW_GAME | terms)
    assert "not a legal move" in act(tab, view, "move", "e2e5")["message"]
    assert view["fen"] == chess.STARTING_FEN


def test_the_tutors_warning_of_a_stalemate_can_be_passed_over(tab):
    view = start(tab, fen="7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", tutor=True)
    tab.call("act", "move", view["fen"], "f1f7")
    view = settled(tab, lambda view: "warning" in view)
    assert "stalemate" in view["warning"]
    view = act(tab, view, "insist")
    assert "warning" not in view and view["ending"]["reason"] == "Draw by stalemate"


def test_a_game_that_cannot_be_saved_outlasts_a_reload_during_the_engines_turn(tmp_path):
    with served(tmp_path) as server:
        with server.tab() as tab:
            view = act(tab, start(tab, elo=400), "move", "e2e4")
            (tmp_path / FILE).chmod(0o400)
            tab.call("act", "move", view["fen"], "a2a3")
            assert "not saved" in tab.event("game", lambda view: view["isThinking"])["message"]
        time.sleep(0.2)  # For the server to see that the tab has gone.
        with server.tab() as tab:
            with pytest.raises(PageError, match="write-protected"):
                tab.call("resume_game", 1)
            tab.call("watch_game")
            assert ucis(settled(tab))[::2] == ["e2e4", "a2a3"]


def test_an_unfinished_game_can_be_resumed_however_many_have_ended_since(tmp_path):
    game = '[White "Ann"]\n[Black "Coachwhip"]\n[Result "{0}"]\n\n1. e4 e5 {0}\n\n'.format
    (tmp_path / FILE).write_text(game("*") + 20 * game("0-1"))
    with served(tmp_path) as server, server.tab() as tab:
        listed = [(each["number"], each["mayResume"]) for each in tab.call("lobby")["games"]]
    assert listed == [*((number, False) for number in range(21, 9, -1)), (1, True)]
