import random

import chess
import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coachwhip.driver.reports import Line, Score
from coachwhip.errors import PositionError
from coachwhip.pgn.games import read_game
from coachwhip.pgn.splitting import split_games
from coachwhip.review.annotating import annotated
from coachwhip.review.judging import Finding, Slip, finding_from, judge
from tests.support import OPERA, assert_nothing_lost, games_in


def split(text):
    return list(split_games(iter([text.encode()])))


def random_tree(seed):
    chooser, game = random.Random(seed), chess.pgn.Game()
    if seed % 3 == 0:
        game.setup(chess.Board.from_chess960_pos(seed % 960))
    nodes = [game]
    for _ in range(30):
        parent = nodes[-1] if chooser.random() < 0.7 else chooser.choice(nodes)
        if moves := list(parent.board().legal_moves):
            comment = chooser.choice(["", "", "(why?) 1-0; $3", '[Event "x"] {', "é\n\n1. e4"])
            nags = chooser.sample([1, 2, 4, 14, 146], chooser.randrange(2))
            nodes.append(parent.add_variation(chooser.choice(moves), comment=comment, nags=nags))
    return game


def random_findings(game, seed):
    chooser, board, findings = random.Random(seed), game.start.copy(), []
    for ply in [*game.plies, None]:
        line = tuple(chooser.sample(list(board.legal_moves), min(1, board.legal_moves.count())))
        findings.append(
            Finding(Score(chooser.randint(-300, 300)), chooser.randint(0, 100), 5, line)
        )
        board.push(ply.move if ply else chess.Move.null())
    return findings


def annotate(text, seed):
    game = read_game(text)
    return annotated(game, random_findings(game, seed)).text()


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_annotating_loses_nothing_and_a_second_run_leaves_no_trace_of_the_first(seed):
    text = str(random_tree(seed))
    once = annotate(text, seed)
    assert split(f"{text}\n\n{once}\n") == [text, once]
    assert_nothing_lost(games_in(text)[0], games_in(once)[0])
    assert annotate(once, seed + 1) == annotate(text, seed + 1)


def test_our_notes_are_recognised_after_another_program_has_saved_the_game():
    saved = games_in(annotate(OPERA, 1))[0].accept(chess.pgn.StringExporter(columns=40))
    again, direct = (games_in(annotate(text, 2))[0] for text in (saved, OPERA))
    assert_nothing_lost(again, direct)
    assert_nothing_lost(direct, again)


def test_a_line_of_ours_that_the_author_has_written_in_is_kept():
    text = "1. e4 (1. d4 {my idea} d5 { Coachwhip's line: +0.20 }) *"
    assert "my idea" in annotate(text, 1)


@pytest.mark.parametrize(
    "kept", ['[Round "1"]\n[Round "2"]', r'[White "a \"b\" \\"]', "% escaped", "; a } b"]
)
def test_what_python_chess_would_drop_is_kept(kept):
    text = f"{kept}\n\n1. e4 e5 *" if kept[0] == "[" else f"1. e4\n{kept}\ne5 *"
    written = annotate(text, 1)
    assert f"{kept}\n" in written
    assert len(list(games_in(written)[0].mainline())) == 2


@given(st.lists(st.sampled_from([*'{}()[]";%\n\n $*', "1.", "e4", "e5", "--", '[A "b"]', "1-0"])))
def test_any_text_is_split_without_loss_and_read_without_a_crash(pieces):
    text = "".join(pieces)
    assert "".join("".join(split(text)).split()) == "".join(text.split())
    for passage in split(text):
        try:
            written = annotate(passage, 1)
        except PositionError:
            continue
        assert annotate(written, 1).split() == written.split()


@pytest.mark.parametrize(
    ("after", "slip"),
    [(20, None), (59.9, None), (60, Slip.INACCURACY), (70, Slip.MISTAKE), (80, Slip.BLUNDER)],
)
def test_a_slip_is_graded_by_the_chances_that_the_mover_lost(after, slip):
    e4, c5 = chess.Move.from_uci("e2e4"), chess.Move.from_uci("c7c5")
    findings = [
        Finding(Score(0), *each) for each in [(99, 1, (e4,)), (50, 1, (c5,)), (after, 1, ())]
    ]
    assert [each.slip for _, each in judge(read_game("1. e4 e5"), findings)] == [None, slip]


def test_findings_are_from_whites_side():
    finding = finding_from(Line((), Score(80), 1, 1, (400, 500, 100)), chess.BLACK)
    assert (finding.score, finding.chances) == (Score(-80), 35)
