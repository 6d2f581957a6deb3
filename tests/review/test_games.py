import io
import random

import chess
import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coachwhip.driver.reports import Line, Score
from coachwhip.errors import FileError, PositionError
from coachwhip.pgn.games import read_game
from coachwhip.pgn.splitting import MAX_GAME_LENGTH, is_game, split_games
from coachwhip.review.annotating import annotated
from coachwhip.review.judging import Finding, Slip, finding_from, judge
from tests.support import BROKEN, OPERA, SCHOLAR, assert_nothing_lost, games_in


def split(text):
    return list(split_games(io.StringIO(text)))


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


@pytest.mark.parametrize(
    "moves",
    [
        "1.e4 e5 2.Nf3 Nc6 3.Bc4 Bc5 4.0-0!? +=",
        "1 e4 e5 2 ♘f3 ♞c6 3 Bc4 3 ... Bc5\n\n4. O-O $5 ⩲ *",
        "1. e2e4 e7-e5 2. Ng1f3 Nc6 3. Bc4 3…Bc5 4. e1g1$5$14*",
    ],
)
def test_moves_are_read_as_people_write_them(moves):
    assert read_game(moves).text() == "\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O $5 $14 *"


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        (
            "1. e4± e5∞ 2. Nf3+- Nc6= 3. d4+= *",
            "1. e4 $16 1... e5 $13 2. Nf3 $18 2... Nc6 $10 3. d4 $14 *",
        ),
        ("1. e4 d5 2. Bb5+= 1/2", "1. e4 d5 2. Bb5+ $10 1/2-1/2"),
        ("1. e4 a6 2. e5 d5 3. exd6e.p. 1\N{EN DASH}0", "1. e4 a6 2. e5 d5 3. exd6 1-0"),
        ('[FEN "8/P6k/8/8/8/8/7p/K7 w"] 1. a8=N ½-½', "1. a8=N 1/2-1/2"),
    ],
)
def test_symbols_and_results_are_read_as_books_print_them(written, standard):
    assert read_game(written).text().splitlines()[-1] == standard


def test_a_game_without_tags_may_open_with_a_comment():
    assert is_game("{ From the club } 1. e4 e5 *")
    assert not is_game("{ Games with\n1. e4 }")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. e4 Nf9 *", "1... Nf9"),
        ("1. e4 (1. e5) *", "1. e5"),
        ("1. e4 (1. d4 *", "never closed"),
        ("1. e4 ) *", "never opened"),
        ("1. e4 {open", "never closed"),
        ("( 1. e4 ) *", "follows no move"),
        ("1. e4 1-0 e5", "after the result"),
        ("1. e4 f5 2. Qh5+ -- *", "check"),
        ('[Variant "Atomic"]\n\n1. e4 *', "Atomic"),
        ('[FEN "8/8/8/8/8/8/8/8 w - -"]\n\n*', "king"),
    ],
)
def test_a_broken_game_is_refused_with_its_cause(text, cause):
    with pytest.raises(PositionError, match=cause):
        read_game(text)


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


@pytest.mark.parametrize("gap", ["", "\n", "\n\n\n"])
def test_games_are_told_apart_however_they_are_spaced(gap):
    games = [SCHOLAR, "1. d4 d5 *\n", '[White "no result"]\n\n1. c4\n', BROKEN]
    assert split(gap.join(games)) == [game.strip() for game in games]


def test_an_open_comment_spoils_one_game_and_a_title_is_not_a_game():
    passages = split(f'My games\n\n[White "X"]\n\n1. e4 {{ oh\n\n{SCHOLAR}')
    assert [is_game(passage) for passage in passages] == [False, True, True]
    assert passages[2] == SCHOLAR.strip()


def test_an_endless_game_is_refused():
    with pytest.raises(FileError, match="over 4,000,000"):
        split("1. e4 {" + ("x" * 999 + "\n") * (MAX_GAME_LENGTH // 1000))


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
