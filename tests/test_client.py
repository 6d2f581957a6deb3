import chess
import chess.engine
import pytest

from coachwhip.client import Client, OfferedOption
from coachwhip.errors import SettingError
from tests.reference import peer_program


@pytest.mark.parametrize("fen", [chess.STARTING_FEN, "k7/8/1K6/8/8/8/8/7R b - - 0 1"])
def test_a_search_is_heard_as_python_chess_hears_it(fen):
    board, command = chess.Board(fen), [peer_program("stockfish")]
    with Client(command) as ours, chess.engine.SimpleEngine.popen_uci(command) as theirs:
        ours.greet()
        report = ours.play(board, "depth 6")
        expected = theirs.play(board, chess.engine.Limit(depth=6), info=chess.engine.INFO_ALL)
        assert (ours.name, set(ours.options)) == (
            theirs.id["name"],
            set(map(str.lower, theirs.options)),
        )
    score = expected.info["score"].relative
    assert (report.move, report.depth, report.nodes) == (expected.move, 6, expected.info["nodes"])
    assert (report.score.centipawns, report.score.mate) == (score.score(), score.mate())


@pytest.mark.parametrize(
    ("kind", "details", "given", "sent", "bad"),
    [
        ("spin", " default 1 min -2 max 9", "-2", "-2", "10"),
        ("check", " default false", "True", "true", "yes"),
        ("combo", " default Solid var Solid var Very Risky", "very risky", "Very Risky", "Very"),
    ],
)
def test_a_value_is_held_to_the_options_declaration(kind, details, given, sent, bad):
    option = OfferedOption("Style", kind, details)
    assert option.checked(given) == sent
    with pytest.raises(SettingError, match="Style is"):
        option.checked(bad)
