"""An engine inside other programs: interrupts, threads, processes, asyncio and exit."""

import asyncio
import gc
import inspect
import json
import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import chess
import pytest

from coachwhip import CoachwhipError, Control, Engine, Limits, PositionError
from coachwhip.benchmark import POSITIONS
from tests.games import KIWIPETE
from tests.support import all_end, running_threads

PATIENCE = 120  # Seconds, after which a wait counts as a hang.
PAWN_ENDING = chess.Board("6k1/6pp/8/8/8/8/6PP/7K w - - 0 1")
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


@pytest.fixture
def engine():
    with Engine(hash_mb=1) as engine:
        yield engine


def run_python(*arguments):
    done = subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, timeout=PATIENCE, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@needs_fork
def test_interrupts_at_random_moments_leave_a_working_engine(engine, tmp_path):
    (tmp_path / "positions").write_text("\n".join(POSITIONS))

    options = ["--only", "interrupts", "--json", "--positions", tmp_path / "positions"]
    figures = json.loads(run_python("-m", "bench.api", *options))
    assert (figures["interrupts"], figures["wrong searches after one"]) == (200, 0)


def add_a_thread(engine):
    engine.configure(threads=1)
    engine.configure(threads=2)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize(
    ("use", "least_calls"),
    [
        (lambda engine: engine.search(PAWN_ENDING, Limits(depth=2)), 100),
        (lambda engine: list(engine.search_many([PAWN_ENDING], Limits(depth=2))), 100),
        (lambda engine: engine.evaluate_many([PAWN_ENDING]), 50),
        (lambda engine: engine.perft(PAWN_ENDING, 1), 50),
        (add_a_thread, 50),
    ],
    ids=["search", "search_many", "evaluate_many", "perft", "configure"],
)
def test_an_interrupt_at_each_call_leaves_a_working_engine(engine, use, least_calls):
    """Python takes a signal on entering a function and after a call into C. This tries each."""

    def interrupted_at(event):
        events, struck = iter(range(event)), []

        def count(frame, kind, _argument):
            code = frame.f_code
            is_watched = "coachwhip" in code.co_filename or code.co_filename == threading.__file__
            if is_watched and kind in ("call", "c_return") and next(events, None) is None:
                struck.append(code)
                raise KeyboardInterrupt

        try:
            sys.setprofile(count)
            use(engine)
        except KeyboardInterrupt:
            return True
        finally:
            sys.setprofile(None)
        # Python ignores an error in a generator that it is clearing away.
        assert all(code.co_flags & inspect.CO_GENERATOR for code in struck)
        return bool(struck)

    expected, event = engine.search(PAWN_ENDING, Limits(depth=2)).lines, 0
    use(engine)  # The first use imports modules.
    gc.collect()  # Or an interrupt could strike what another test left behind.
    while interrupted_at(event):
        engine.configure(threads=1)
        engine.new_game()
        assert engine.search(PAWN_ENDING, Limits(depth=2)).lines == expected
        event += 1
    assert event > least_calls


def test_a_second_thread_is_told_that_the_engine_is_busy(engine):
    control, has_started = Control(), threading.Event()
    with ThreadPoolExecutor() as pool:
        first = pool.submit(engine.search, KIWIPETE, Limits(), lambda _: has_started.set(), control)
        assert has_started.wait(PATIENCE)
        for call in (engine.evaluate, lambda fen: engine.evaluate_many([fen])):
            with pytest.raises(CoachwhipError, match="busy"):
                call(KIWIPETE)
        control.stop()
        assert first.result().move


def test_closing_stops_a_search(engine):
    has_started = threading.Event()
    with ThreadPoolExecutor() as pool:
        control = Control()
        found = pool.submit(engine.search, KIWIPETE, Limits(), lambda _: has_started.set(), control)
        assert has_started.wait(PATIENCE)
        engine.close()
        try:
            assert found.result(PATIENCE).move
        finally:
            control.stop()


def test_a_search_that_stops_itself_is_still_busy(engine):
    def stop_and_evaluate(_progress):
        control.stop()
        engine.evaluate(KIWIPETE)

    control = Control()
    with pytest.raises(CoachwhipError, match="busy"):
        engine.search(KIWIPETE, Limits(), stop_and_evaluate, control)


def test_an_error_that_is_kept_holds_no_thread(engine):
    before = running_threads()
    with pytest.raises(PositionError) as caught:
        list(engine.search_many([KIWIPETE, "bad"], Limits(depth=2)))
    assert all_end(running_threads() - before)
    assert caught.value.index == 1


def answer_from(engine, answers):
    engine.new_game()
    single = engine.search(KIWIPETE, Limits(depth=4)).lines
    answers.put((single, next(engine.search_many([KIWIPETE], Limits(depth=4))).lines))


@needs_fork
def test_a_forked_process_can_use_an_engine_that_was_busy(engine):
    expected = engine.search(KIWIPETE, Limits(depth=4)).lines
    context, control = multiprocessing.get_context("fork"), Control()
    answers = context.Queue()
    child = context.Process(target=answer_from, args=(engine, answers), daemon=True)

    def fork(_progress):
        if child.pid is None:
            child.start()
        control.stop()

    assert engine.search(KIWIPETE, Limits(), fork, control).move
    assert answers.get(timeout=PATIENCE) == (expected, expected)


@needs_fork
def test_results_that_a_fork_cut_off_are_an_error(engine):
    def go_on():
        with pytest.raises(CoachwhipError, match="fork"):
            list(results)

    results = engine.search_many(POSITIONS, Limits(depth=1))
    next(results)
    child = multiprocessing.get_context("fork").Process(target=go_on, daemon=True)
    child.start()
    child.join(PATIENCE)
    assert (child.exitcode, len(list(results))) == (0, len(POSITIONS) - 1)


def test_an_engine_its_results_and_its_errors_cross_to_a_spawned_process(engine):
    engine.configure(multipv=2)
    search = partial(engine.search, limits=Limits(depth=3))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        result = pool.apply_async(search, [POSITIONS[5]]).get(PATIENCE)
        with pytest.raises(PositionError, match=r"^position 1: a FEN has 8 ranks"):
            pool.apply_async(engine.evaluate_many, [[KIWIPETE, "8/8"]]).get(PATIENCE)
    assert (result.lines, result.score.turn) == (search(POSITIONS[5]).lines, chess.BLACK)


def test_async_searches_take_turns_and_report_on_the_loop(engine):
    reporters = set()

    async def main():
        def note(_progress):
            reporters.add(threading.current_thread())

        searches = [engine.search_async(fen, Limits(depth=4), note) for fen in POSITIONS[:4]]
        return await asyncio.gather(*searches)

    results = asyncio.run(main())
    engine.new_game()
    assert [each.lines for each in results] == [
        engine.search(fen, Limits(depth=4)).lines for fen in POSITIONS[:4]
    ]
    assert reporters == {threading.current_thread()}


def test_cancelling_stops_a_search_and_frees_the_engine(engine):
    async def main():
        running, waiting = (asyncio.create_task(engine.search_async(KIWIPETE)) for _ in range(2))
        await asyncio.sleep(0.05)
        for task in (waiting, running):
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(engine.search_async(KIWIPETE), 0.05)
        assert engine.evaluate(KIWIPETE)
        with pytest.raises(TimeoutError):
            several = asyncio.gather(*(engine.search_async(KIWIPETE) for _ in range(3)))
            await asyncio.wait_for(several, 0.05)
        return engine.search(KIWIPETE, Limits(depth=2))

    assert asyncio.run(main()).move


def test_a_callback_may_be_none_but_not_a_coroutine():
    async def note(_progress):
        pass

    with Engine(on_notice=None, hash_mb=1) as engine:
        assert engine.search("startpos", Limits(mate=1)).move
        with pytest.raises(CoachwhipError, match="async def"):
            asyncio.run(engine.search_async("startpos", Limits(depth=1), note))


def test_numpy_is_imported_where_no_interrupt_can_strike(engine):
    program = """
import sys, threading
from coachwhip import Engine
importers = set()
def note(event, arguments):
    if event == "import" and arguments[0].startswith("numpy._core"):
        importers.add(threading.current_thread() is threading.main_thread())
sys.addaudithook(note)
Engine().evaluate_many(["startpos"])
print(importers)
"""
    assert run_python("-c", program) == "{False}\n"


def test_python_exits_past_an_engine_that_is_still_at_work(engine):
    program = f"""
import threading
from coachwhip import Engine, Limits
engine = Engine(threads=2)
results = engine.search_many(["R5k1/5ppp/8/8/8/8/8/6K1 b", "startpos"], Limits(depth=100))
print(next(results).score)
has_started = threading.Event()
arguments = "{KIWIPETE}", Limits(), lambda _: has_started.set()
threading.Thread(target=engine.search, args=arguments, daemon=True).start()
has_started.wait()
"""
    assert run_python("-c", program) == "#0\n"


def test_playing_loads_neither_numpy_nor_asyncio(engine):
    program = """
import sys
from coachwhip import Engine, Limits
Engine().search("startpos", Limits(depth=1))
print(*{"numpy", "asyncio", "numba", "chess.engine"} & sys.modules.keys())
"""
    assert run_python("-c", program) == "\n"
