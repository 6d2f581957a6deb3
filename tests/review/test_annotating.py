import random
import re
from dataclasses import replace

import chess
import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coachwhip.driver.reports import Score
from coachwhip.errors import PositionError
from coachwhip.pgn.games import read_game
from coachwhip.pgn.passages import split_games
from coachwhip.review.annotations import annotated
from coachwhip.review.findings import Finding
from coachwhip.review.judgements import positions_of
from coachwhip.review.summary import summarise
from tests.review.support import annotate, finding
from tests.support import OPERA, assert_nothing_lost, comment_of, games_in

RELEASED = """1. e4 { [%eval 0.30,9] } 1... f6 $2 { mine } { [%eval 1.20,9] [%coachwhip $2] Mistake:
Coachwhip prefers e5. Mine too. } (1... e5 2. Nf3 { Coachwhip's line: +0.30 }) *"""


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


def annotated_with(text, findings):
    """Each finding is a score and a line."""
    game = read_game(text)
    boards = positions_of(game)
    found = [finding(board, *each) for board, each in zip(boards, findings, strict=True)]
    return annotated(summarise(game, found)).text()


@pytest.mark.parametrize(
    "notes", ["{first} {second}", "{first} $1 ; second\n", "{first} (1. d4 {a} {b}) {second}"]
)
def test_a_move_has_one_comment_and_the_authors_words_come_first(notes):
    text = annotate(f"1. e4 {notes} e5 *", 1)
    assert not re.search(r"\}\s*\{", text)
    assert comment_of(games_in(text)[0].next()).startswith("first second [%eval ")


def test_the_releases_notes_are_replaced_and_the_authors_around_them_kept():
    assert annotate(RELEASED, 1) == annotate("1. e4 f6 { mine Mine too. } *", 1)


def test_an_author_who_writes_like_us_is_not_taken_for_us():
    once = annotate("1. e4 f6 { Blunder: I was tired. } *", 1)
    assert all("Blunder: I was tired." in annotate(once, seed) for seed in range(5))


def test_a_slip_gets_its_reason_its_better_line_and_its_refutation():
    findings = [(20, "e4"), (20, "e5"), (20, "d4"), (20, "Nc6 Bb5"), (900, "Nxg5 f6"), (900, "Qg6")]
    game = games_in(annotated_with("1. e4 e5 2. Nf3 Qg5 3. a3 *", findings))[0]
    slip = list(game.mainline())[3]
    reason = "After Qg5 and the reply Nxg5, Black goes from about level to lost."
    assert f"Blunder: {reason} Coachwhip prefers Nc6." in comment_of(slip)
    assert [node.san() for node in slip.parent.variations] == ["Qg5", "Nc6"]
    assert [node.san() for node in slip.variations] == ["a3", "Nxg5"]
    assert "C40 King's Knight Opening" in comment_of(slip.parent)


def test_a_slip_on_the_last_move_gets_its_refutation_too():
    bare = "1. e4 e5 2. Nf3 Qg5 1-0"
    text = annotated_with(
        bare, [(20, "e4"), (20, "e5"), (20, "Nf3"), (20, "Nc6"), (900, "Nxg5 f6")]
    )
    assert "(2... Qg5 3. Nxg5 f6 { Coachwhip's line: +9.00 })" in " ".join(text.split())
    assert [node.san() for node in games_in(text)[0].end().parent.variations] == [
        "Qg5",
        "Nc6",
        "Qg5",
    ]
    assert annotate(text, 1) == annotate(bare, 1)


def test_an_only_move_and_a_tablebase_win_are_said_and_can_be_taken_out_again():
    bare = '[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]\n\n1. Kd2 *'
    game = read_game(bare)
    best = finding(game.start, 20000, "Kd2")
    before = replace(best, others=(finding(game.start, 0, "e4"),))
    text = annotated(summarise(game, [before, Finding(Score(20000), 9, (), True)])).text()
    assert "Kd2 $1" in text
    assert "finds no other good move. Coachwhip finds a tablebase win for White." in text
    assert annotate(text, 1) == annotate(bare, 1)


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
