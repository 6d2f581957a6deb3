import subprocess

import chess
import chess.engine
import pytest

from bench.processes.host import InfoLine, SearchOutput, engine_command, notices_in
from coachwhip.client import position_command
from tests.games import KIWIPETE, random_game
from tests.uci.helpers import (
    EXIT_SECONDS,
    MATE_IN_ONE,
    SHALLOW,
    board_after,
    megabytes,
    needs_proc,
    search,
    shown_fen,
)

BOARDS = [board.copy() for board in random_game(0, 11)]


def moves_in(lines):
    return [line for line in lines if line.startswith("bestmove")]


def test_isready_is_answered_during_a_search_which_goes_on(host):
    said = host.ask("go infinite")
    said += host.read_until("info depth") + host.ask()
    depth = max(InfoLine(line).number("depth") for line in said)
    said += host.read_until(f"info depth {depth + 1} ")
    assert not moves_in(said)
    host.answer("stop")


def test_stop_and_ponderhit_when_idle_do_nothing(host):
    assert host.ask("stop", "ponderhit", "stop") == []
    assert search(host, chess.Board(), "depth 5").best.number("depth") == 5


def test_many_searches_in_one_write_are_answered_in_order(host):
    host.send(*(line for board in BOARDS for line in (position_command(board), "go depth 3")))
    for board in BOARDS:
        assert host.answer().check(board).best.number("depth") == 3


def test_a_search_that_waited_for_another_gets_all_its_time(host):
    host.send("go movetime 200", "go movetime 200")
    assert min(host.answer().best.number("depth") for _ in range(2)) > 1


def test_stop_ends_every_go_before_it_and_none_after(host):
    searches = [line for board in BOARDS for line in (position_command(board), "go depth 99")]
    host.send(*searches, "stop", "go depth 5")
    for board in BOARDS:
        host.answer().check(board)
    assert host.answer().check(BOARDS[-1]).best.number("depth") == 5


@pytest.mark.parametrize("first", ["go", "go infinite", "go ponder wtime 100 btime 100"])
def test_a_new_go_ends_an_unbounded_one(host, first):
    host.answer(first, position_command(BOARDS[1]), "go depth 4").check(BOARDS[0])
    assert host.answer().check(BOARDS[1]).best.number("depth") == 4


def test_commands_sent_during_a_search_take_effect_after_it(host):
    host.send("go infinite")
    said = host.read_until("info depth")
    changes = ["setoption name Hash value 2", "setoption name MultiPV value 2", "ucinewgame"]
    said += host.ask(*changes, position_command(BOARDS[1]))
    host.send("stop")
    first = SearchOutput(said + host.read_until("bestmove")).check(BOARDS[0])
    assert {variation.number("multipv") for variation in first.variations} == {1}
    assert host.answer("go depth 2").check(BOARDS[1]).variations[-1].number("multipv") == 2


@needs_proc
@pytest.mark.parametrize("before", [[], ["go infinite", "stop"]])
def test_readyok_waits_until_the_hash_is_touched(host, before):
    said = host.ask(*before, "setoption name Hash value 300")
    assert megabytes(host.process.pid, "VmRSS") > 300
    assert len(moves_in(said)) == len(before) // 2


def test_go_as_the_first_word_searches_the_start_position(start):
    start().answer("go depth 3").check(chess.Board())


@pytest.mark.parametrize(
    "text",
    [
        b"position\tstartpos  \t moves   e2e4\n",
        b"\r\n\r\n  position startpos moves e2e4 \r\n",
        b"\xef\xbb\xbfposition startpos moves e2e4\n",
        b"please position startpos moves e2e4\n",
        b"\xff\x00\x1b nonsense\n# position fen\nregister later\nposition startpos moves e2e4\n",
    ],
)
def test_untidy_text_is_tolerated(host, text):
    host.write(text)
    answer = host.answer("go quickly depth\t2 please").check(board_after(moves="e2e4"))
    assert answer.best.number("depth") == 2


def test_an_unknown_command_is_named(host):
    assert host.ask("xyzzy 1") == ["info string unknown command 'xyzzy 1'"]


def test_pondering_with_no_limit_answers_at_ponderhit(host):
    host.ask("go ponder")
    host.answer("ponderhit").check(chess.Board())


def test_at_the_end_of_input_a_bounded_search_finishes(start):
    host = start()
    host.write(f"go depth {SHALLOW}".encode())  # Not even a line end.
    host.close_input()
    assert SearchOutput(host.read_to_end()).check(chess.Board()).best.number("depth") == SHALLOW


@pytest.mark.parametrize("go", ["go infinite", "go ponder movetime 100"])
def test_at_the_end_of_input_an_unbounded_search_stops(start, go):
    host = start()
    host.send(go)
    host.close_input()
    SearchOutput(host.read_to_end()).check(chess.Board())


@pytest.mark.parametrize("work", ["go depth 99", "go perft 12", "bench 60", "genfens 1000000"])
def test_quit_ends_the_process_in_mid_work(start, work):
    host = start()
    host.ask(work)
    host.send("quit")
    assert host.process.wait(EXIT_SECONDS) == 0
    assert len(moves_in(host.read_to_end())) == (work == "go depth 99")


def test_a_script_that_ends_with_quit_gets_its_count(start):
    host = start()
    host.send("go perft 5", "quit")
    assert host.read_to_end()[-1] == "Nodes searched: 4865609"


@pytest.mark.usefixtures("shared_hosts")
@pytest.mark.parametrize("closes_input", [False, True])
def test_the_process_ends_when_nobody_reads_it(closes_input):
    pipe = subprocess.PIPE
    with subprocess.Popen(engine_command(), stdin=pipe, stdout=pipe, stderr=pipe) as process:
        try:
            # Perft says nothing for hours, so no failed write can be what ends it.
            process.stdin.write(b"go perft 12\nisready\n")
            process.stdin.flush()
            assert b"readyok\n" in iter(process.stdout.readline, b"")
            if closes_input:
                process.stdin.close()
            process.stdout.close()
            assert process.wait(EXIT_SECONDS) == 0
            assert process.stderr.read() == b""
        finally:
            process.kill()


def test_a_line_over_a_megabyte_is_refused(host):
    moves = " g1f3 g8f6 f3g1 f6g8" * 53_000
    (notice,) = notices_in(host.ask(f"position startpos moves{moves}"))
    assert "1048576 bytes at most" in notice
    assert host.answer("go depth 1").move == "0000"


@needs_proc
def test_an_endless_line_takes_bounded_memory(start):
    host = start()
    host.ask()
    before = megabytes(host.process.pid, "VmHWM")
    for _ in range(100):
        host.write(b"x" * (1 << 20))
    assert len(host.ask("")) == 1
    assert megabytes(host.process.pid, "VmHWM") < before + 20


def test_a_line_reaches_its_mate_for_either_side(host):
    board = chess.Board("r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq - 0 1")
    answer = search(host, board, "mate 3")
    board.push_uci(answer.move)
    assert (answer.best.mate, search(host, board, "depth 12").best.mate) == (3, -2)


def test_a_line_ends_at_a_draw(host):
    answer = search(host, chess.Board("4k3/rn6/8/8/8/8/6NR/4K3 w - - 98 90"), "depth 8")
    assert len(answer.best.moves) <= 2 and answer.best.number("depth") == 8


def test_d_eval_and_perft_describe_the_position(host):
    assert shown_fen(host, f"position fen {KIWIPETE}") == KIWIPETE
    assert "1 | R . . . K . . R" in host.ask("d")
    host.send("go perft 3")
    *counts, blank, total = host.read_until("Nodes")
    assert (len(counts), blank, total) == (48, "", "Nodes searched: 97862")
    assert sum(int(line.split(": ")[1]) for line in counts) == 97862
    (ahead,) = host.ask("position fen 4k3/pppp4/8/8/8/8/PPPP4/3QK3 w - -", "eval")
    (behind,) = host.ask("position fen 4k3/pppp4/8/8/8/8/PPPP4/3QK3 b - -", "eval")
    assert float(ahead.split()[1]) > 2 and float(behind.split()[1]) < -2


def test_debug_tells_where_the_move_came_from(host):
    host.send("debug on")
    assert "from the search" in search(host, chess.Board()).notices[0]
    host.send("debug off")
    assert not search(host, chess.Board()).notices


@pytest.mark.usefixtures("shared_hosts")
@pytest.mark.parametrize("chess960", [False, True])
def test_python_chess_plays_ponders_and_analyses(chess960):
    with chess.engine.SimpleEngine.popen_uci(engine_command()) as engine:
        board = chess.Board.from_chess960_pos(100) if chess960 else chess.Board()
        while board.ply() < 30 and not board.is_game_over():
            board.push(engine.play(board, chess.engine.Limit(depth=3), ponder=True).move)
        info = engine.analyse(chess.Board(MATE_IN_ONE), chess.engine.Limit(depth=3))
    assert info["score"].white() == chess.engine.Mate(1)
    assert {"depth", "seldepth", "nodes", "nps", "hashfull", "tbhits", "time", "pv"} <= set(info)
