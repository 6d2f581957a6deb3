"""How quickly `coachwhip gui` answers, in Chromium. Linux only.

Times are taken in the page. Beside each stands the server's CPU time, which a busy machine changes
less. The large store is a few real reviews, each copied under other dates and positions.

example:
  python -m bench.gui
"""

import argparse
import itertools
import os
import random
import statistics
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import chess

from bench.processes.browser import PROGRAMS, Tab, started_browser
from bench.processes.gui import Caller, GuiServer, started_gui
from bench.processes.usage import usage_of
from bench.reference import DATA
from coachwhip.gui.deck import Deck
from coachwhip.gui.library import Library
from coachwhip.gui.review_queue import keep_review
from coachwhip.gui.store import Store
from coachwhip.pgn.games import read_game
from coachwhip.pgn.passages import is_game, passages_in
from coachwhip.play.record import Record
from coachwhip.resources import find_program

ORIGINALS, BACKGROUND_GAMES, ANSWERED_CARDS = 6, 100, 2000
PAUSE_SECONDS = 0.3
PLAYER = "Player"
"""Has a side in every game of the reference data's file."""
SCREENS = {"games": "#library", "report": "#habits", "practice": "#kinds", "card": "#feedback"}

# From the key that makes the move to the first of the lines for the new position.
TIME_MOVE = """(san) => new Promise((resolve) => {
  const [box, lines] = ["typed", "lines"].map((id) => document.getElementById(id));
  const start = performance.now();
  new MutationObserver((_, observer) => {
    if (lines.matches(".stale")) return;
    observer.disconnect();
    resolve(performance.now() - start);
  }).observe(lines, { childList: true });
  box.value = san;
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
})"""
# From the start of the page's loading.
TIME_SHOWN = """(selector) => new Promise(function check(resolve) {
  if (document.querySelector(selector)?.checkVisibility()) resolve(performance.now());
  else setTimeout(() => check(resolve), 5);
})"""


def cpu_of(server: GuiServer) -> float:
    return usage_of(server.process.pid).cpu_seconds


def share_of_a_core() -> float:
    """Tells how far other work on the machine stretches the times."""
    began, used = time.perf_counter(), time.process_time()
    while time.process_time() < used + 0.5:
        pass
    return 0.5 / (time.perf_counter() - began)


def report(name: str, milliseconds: list[float], cpu_seconds: list[float] | None = None) -> None:
    ordered = sorted(milliseconds)
    figures = f"median {statistics.median(ordered):5.0f} ms, slowest {ordered[-1]:5.0f} ms"
    cpu = f", server CPU {1000 * statistics.median(cpu_seconds):4.0f} ms" if cpu_seconds else ""
    print(f"{name:38}{figures}{cpu}", flush=True)


def time_starts(tab: Tab, folder: Path, rounds: int) -> None:
    times, cpu = [], []
    for _ in range(rounds + 1):  # The first may have to compile.
        tab.open("about:blank")
        began = time.perf_counter()
        with started_gui(folder) as server:
            tab.open(server.address)
            tab.run(TIME_SHOWN, "#board .figure")
            times.append(1000 * (time.perf_counter() - began))
            cpu.append(cpu_of(server))
    report("Start, to a usable page", times[1:], cpu[1:])


def time_moves(tab: Tab, server: GuiServer, name: str, count: int) -> None:
    with server.tab() as caller:
        number = caller.call("new_board")
    tab.open(f"{server.address}#analyse/{number}")
    board, chooser = chess.Board(), random.Random(name)
    times: list[float] = []
    while len(times) < count:
        tab.wait_for("() => !!document.querySelector('#people:not([inert]) button')")
        san = board.san_and_push(chooser.choice(list(board.legal_moves)))
        if board.is_game_over():
            break
        times.append(tab.run(TIME_MOVE, san))
    tab.open("about:blank")
    report(name, times)


def time_answers(caller: Caller, count: int) -> None:
    """The same calls as the page makes for a move, with no browser to draw the answer."""
    board, chooser, number = chess.Board(), random.Random(count), caller.call("new_board")
    path: list[str] = []
    times: list[float] = []
    while len(times) < count:
        path.append(board.uci(chooser.choice(list(board.legal_moves)), chess960=True))
        board.push_uci(path[-1])
        if board.is_game_over():
            break
        began, token = time.perf_counter(), number * count + len(path)
        caller.send("look", [chess.STARTING_FEN, False, path], token)
        caller.send("edit", "add", number, [[uci, 0] for uci in path])
        while caller.event("lines")["token"] != token:
            pass
        times.append(1000 * (time.perf_counter() - began))
        time.sleep(PAUSE_SECONDS)
    caller.call("look_away")
    report("  The server's part", times)


def time_lines(tab: Tab, folder: Path, games: list[str], count: int) -> None:
    with started_gui(folder) as server, server.tab() as caller:
        time_moves(tab, server, "Move, to the first line", count)
        time_answers(caller, count)
        server.upload("\n\n".join(games).encode())
        caller.call("review_all")
        time_moves(tab, server, "The same, during a review", count)
        time_answers(caller, count)
        if not caller.call("hello")["review"]["waiting"]:
            sys.exit("the review ended before the moves did")
        caller.call("stop_review")


def fill_store(folder: Path, originals: list[str], games: int, cards: int) -> None:
    with started_gui(folder, "--nodes", 5000) as server, server.tab() as caller:
        numbers = server.upload("\n\n".join(originals).encode())["numbers"]
        caller.call("review_all")
        caller.event("review", lambda progress: not progress["waiting"])
    with closing(Store(folder / "data")) as store:
        library = Library(store)
        entries, deck = itertools.cycle(list(map(library.entry, numbers))), Deck(library)
        with store.transaction():
            for day, entry in zip(range(games - len(numbers)), entries, strict=False):
                assert entry.summary
                date = f"{2020 + day // 336}.{1 + day // 28 % 12}.{1 + day % 28}"
                copy = Record(read_game(entry.row["pgn"]))
                copy.set_tags({"Date": date})
                number, _ = library.add(copy.game)
                keep_review(library, number, entry.summary, entry.findings)
            # The opponents' mistakes make up the number, if the player's are too few.
            store.run("UPDATE mistakes SET position = position || game")
            store.run(
                """UPDATE mistakes SET mover = ?1 WHERE rowid IN
                (SELECT rowid FROM mistakes ORDER BY mover != ?1 LIMIT ?2)""",
                *(PLAYER, cards),
            )
            own = "SELECT position, kind FROM mistakes WHERE mover = ? LIMIT ?"
            for index, (position, kind) in enumerate(store.run(own, PLAYER, ANSWERED_CARDS)):
                deck.record_answer(position, kind, is_right=index % 3 > 0)
        print(f"With {len(library.headings())} reviewed games and {deck.counts()['cards']} cards:")


def time_screens(tab: Tab, folder: Path, rounds: int) -> None:
    """Each round has a new server, so that nothing is in its memory."""
    screens = SCREENS | {"analyse/500": "#summary"}
    figures: dict[str, list[tuple[float, float]]] = {screen: [] for screen in screens}
    for _ in range(rounds):
        with started_gui(folder) as server, server.tab() as caller:
            caller.call("begin_practice", None)
            caller.call("prefer", {"hidesLines": True})
            for screen, selector in screens.items():
                before = cpu_of(server)
                tab.open(f"{server.address}#{screen}")
                figures[screen].append((tab.run(TIME_SHOWN, selector), cpu_of(server) - before))
                tab.open("about:blank")
    for screen, pairs in figures.items():
        report(f"Opening #{screen}", [wall for wall, _ in pairs], [cpu for _, cpu in pairs])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--moves", type=int, default=40)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--cards", type=int, default=5000)
    options = parser.parse_args()
    programs = [find_program(name) or sys.exit(f"no {name}") for name in PROGRAMS["chromium"]]
    texts = filter(is_game, passages_in(DATA / "human" / "rated-1250.pgn"))
    games = list(itertools.islice(texts, BACKGROUND_GAMES))
    with TemporaryDirectory() as scratch, started_browser("chromium", programs) as browser:
        os.environ["COACHWHIP_ANALYSIS"] = scratch  # Or a second run would have nothing to review.
        small, large = Path(scratch, "small"), Path(scratch, "large")
        small.mkdir()
        large.mkdir()
        tab = browser.new_tab()
        tab.resize(1366, 768)
        print(f"A busy loop gets {share_of_a_core():.0%} of a core, of {os.cpu_count()}")
        time_starts(tab, small, options.rounds)
        time_lines(tab, small, games, options.moves)
        fill_store(large, games[:ORIGINALS], options.games, options.cards)
        time_screens(tab, large, options.rounds)


if __name__ == "__main__":
    main()
