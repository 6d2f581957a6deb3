"""`bench`: a fixed search of fixed positions. The node count identifies how the engine plays."""

import time
from collections.abc import Callable

import chess

from coachwhip.driver.control import Control
from coachwhip.driver.limits import Limits
from coachwhip.engine import Engine
from coachwhip.settings import Settings

BENCH_DEPTH = 16

# From the engine's own games, at every stage.
POSITIONS = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r1b1k2r/ppppqppp/8/2b1Q3/8/2PB4/PPP2PPP/R1B1K2R w KQkq - 1 9",
    "r3r3/1p1k1pp1/pPpp3p/8/2PbB1bP/1R4P1/P1P2P2/2B1R1K1 w - - 5 23",
    "8/8/3p4/1pp2K2/k7/2P5/P7/8 w - - 2 46",
    "r1b1kbnr/1pp3pp/p4p2/4P3/4N3/2P5/PP3PPP/R1BK1B1R w kq - 0 10",
    "7r/1Bk3pp/p2r2b1/P7/1R1B1b2/1KP2P2/1P4PP/4R3 b - - 2 24",
    "5b2/1k4Bp/8/P7/1PK5/2P5/6P1/8 w - - 0 48",
    "r2qk2r/5ppp/p1pb1n2/5b2/3Pp3/P1N1P3/1P3PPP/R1BQKB1R w KQkq - 0 11",
    "1b1r3k/r4p2/B4p2/5b2/3P3p/P3P2P/1P1B1PP1/2R2RK1 w - - 1 26",
    "1Q6/8/2P3k1/5p2/P4B2/5P1P/8/6K1 w - - 1 50",
    "rn1qr1k1/pp3ppp/3b1nb1/2p5/2Pp2P1/N2P1N1P/PP2PPB1/R1BQ1RK1 w - - 1 12",
    "rb4k1/1R3p2/p1n3bB/2r2p2/8/5N1P/P4PB1/2R3K1 b - - 1 27",
    "r3k1nr/pb1p1pb1/2p1p1pp/q3P3/5B2/2N3PB/PPP1QP1P/2KR3R w kq - 0 13",
    "8/p2p2bk/b3p1Rp/3pPp1P/P4P2/1Pr5/2P2P2/1K1R4 w - - 0 29",
    "r2q1rk1/p2b1pb1/1pn1pn1p/2Pp2p1/3P4/P1N2NBP/1P3PP1/2RQKB1R w K - 0 14",
    "3r4/2q3k1/R1b1pb1p/2p2pp1/2N1p3/P6P/4QPP1/5RK1 b - - 0 30",
    "3r2nr/pkpn3p/1p2bppb/4p3/2P1P3/2N2NBP/PP2BPP1/1K1R3R w - - 8 15",
    "3r4/1k5p/1p5b/3N2pP/p1n3B1/3p1P2/PP4P1/K3R3 w - - 2 32",
    "8/8/kn6/1pR5/pP3r2/P7/K7/8 w - - 8 58",
    "r1b2rk1/p1pqnp2/1p3n1p/6p1/3Pp3/BQP3PN/P3PPBP/R3K2R w KQ - 0 16",
    "6k1/p4p2/1pB4p/2P5/5P2/B2Pp3/n6P/4K3 b - - 1 33",
]


def run_benchmark(
    depth: int = BENCH_DEPTH,
    report: Callable[[str], None] = print,
    control: Control | None = None,
    hash_mb: int = Settings.hash_mb,
    threads: int = Settings.threads,
) -> None:
    """Uses an engine of its own, so that no option changes the count."""
    control = control or Control()
    nodes, seconds = 0, 0.0
    with Engine(hash_mb=hash_mb, threads=threads) as engine:
        for number, fen in enumerate(POSITIONS, 1):
            engine.new_game()
            started = time.perf_counter()
            result = engine.search(chess.Board(fen), Limits(depth=depth), control=control)
            nodes, seconds = nodes + result.nodes, seconds + time.perf_counter() - started
            report(f"Position {number}/{len(POSITIONS)}: {result.move} after {result.nodes} nodes")
            if control.is_stopped:
                break
    report(f"{nodes} nodes {int(nodes / seconds)} nps")
