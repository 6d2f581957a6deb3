from collections import Counter

import chess
import pytest

from coachwhip.errors import SettingError
from coachwhip.pgn.games import read_game
from coachwhip.review.judgements import positions_of
from coachwhip.review.opening_names import INDEX, Opening, last_opening
from coachwhip.review.player_names import find_player
from coachwhip.review.time_trouble import plies_in_time_trouble
from coachwhip.review.verdicts import Slip
from shipping.opening_index import index_of
from tests.reference import reference_path
from tests.review.support import summary_of

NAMES = Counter({"Réti, Richard": 3, "Richard Reti": 1, "Lasker, Em": 2, "Lasker, Ed": 1, "Ed": 1})


def test_the_index_is_made_from_the_published_names():
    assert index_of(reference_path("openings/names")) == INDEX.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "moves", ["1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 4. h4", "1. c4 e6 2. Nc3 Bb4 3. d4 Nf6"]
)
def test_an_opening_is_named_in_any_order_of_moves(moves):
    assert last_opening(positions_of(read_game(moves))) == Opening("E20", "Nimzo-Indian Defense")


def test_the_opening_ends_at_the_first_move_that_no_named_line_has():
    summary = summary_of("1. e4 e5 2. Nf3 Nc6 3. Bb5 Rb8 4. O-O", [0] * 8)
    assert (summary.opening.name, summary.moves[summary.departure].label) == (
        "Ruy Lopez",
        "3... Rb8",
    )


def test_a_game_from_a_position_has_no_opening_and_a_side_with_no_move_no_accuracy():
    summary = summary_of('[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"]\n\n1. e4', [0, 0])
    accuracies = [summary.accuracy_of(summary.moves_of(side)) for side in (True, False)]
    assert (summary.opening, summary.turning_point, accuracies) == (None, None, [100, None])


def test_theory_excuses_an_inaccuracy_but_not_a_blunder():
    gambit = summary_of("1. e4 e5 2. f4", [30, 30, 30, -60]).moves[-1]
    assert (gambit.choice.slip, gambit.slip) == (Slip.INACCURACY, None)
    assert summary_of("1. f3 e5 2. g4", [0, 0, 0, -900]).moves[-1].slip is Slip.BLUNDER


def test_the_turning_point_is_the_last_change_of_outlook_and_not_the_costliest_move():
    summary = summary_of("1. a3 a6 2. h3 h6 3. b3", [0, -900, 0, -300, -300, -700])
    assert summary.moves[summary.turning_point].label == "2. h3"


@pytest.mark.parametrize(
    ("control", "clocks", "short"),
    [
        ("300+3", ["0:05:00", "0:00:31", "0:00:29.5", "0:00:02"], {2, 3}),
        ("?", ["0:03:00", "0:03:00", "0:00:20", "0:00:10"], {3}),
        ("40/7200:3600", ["1:59:00", "1:59:00", "0:09:00", "0:04:00"], {3}),
        ("60", ["", "soon", "", ""], set()),
        ("1/86400", ["0:41:07.3", "1:02:30", "0:00:21.5", "0:00:04"], set()),
        ("3 days per move", ["0:41:07", "1:02:30", "0:00:21", "0:00:04"], set()),
        ("5400+30", ["1:30", "1:29", "0:45", "0:04"], {3}),
        ("90+30", ["1:30", "1:29:40", "0:08", "0:07"], set()),
        ("5400+30", ["89:50", "88:10", "12:00", "1:30"], {3}),
        ("180+2", ["3:00", "2:59", "1:30", "0:09"], {3}),
    ],
)
def test_time_trouble_is_a_tenth_of_the_clock_and_at_most_five_minutes(control, clocks, short):
    moves = zip(["e4", "e5", "d4", "d5"], clocks, strict=True)
    text = " ".join(f"{move} {{[%clk {clock}]}}" for move, clock in moves)
    assert plies_in_time_trouble(read_game(f'[TimeControl "{control}"]\n\n1. {text}')) == short


@pytest.mark.parametrize(
    ("typed", "player"),
    [("reti", "Réti, Richard"), ("EM LASKER", "Lasker, Em"), ("ed", "Ed")],
)
def test_a_player_is_found_as_people_type_the_name(typed, player):
    assert find_player(typed, NAMES) == player


@pytest.mark.parametrize(
    ("typed", "message"),
    [("Lasker", "could be any of 'Lasker, Em' .2., 'Lasker, Ed'"), ("Tal", "are 'Réti, Richard'")],
)
def test_a_name_that_fits_nobody_or_several_lists_them(typed, message):
    with pytest.raises(SettingError, match=message):
        find_player(typed, NAMES)


@pytest.mark.parametrize(
    ("typed", "player"),
    [
        ("lukasz", "Łukasz Wójcik"),
        ("soren", "Søren Kjær"),
        ("Soeren Kjaer", "Søren Kjær"),
        ("yildiz", "Y\u0131ld\u0131z, Betül"),
        ("djukic", "Đukić, Nikola"),
        ("lagrave", "Vachier-Lagrave, Maxime"),
        ("Wang Hao", "Wang Hao"),
        ("hao wang", "Hao Wang"),
        ("Wojcik Lukasz", "Łukasz Wójcik"),
    ],
)
def test_any_letter_may_be_typed_plainly_and_an_exact_name_outranks_a_reordered_one(typed, player):
    names = ["Łukasz Wójcik", "Søren Kjær", "Y\u0131ld\u0131z, Betül", "Đukić, Nikola"]
    names += ["Vachier-Lagrave, Maxime", "Hao Wang", "Wang Hao"]
    assert find_player(typed, Counter(names)) == player


@pytest.mark.parametrize(
    ("white", "black", "sides"),
    [("Wang Hao", "Hao Wang", [chess.WHITE]), ("Other", "Hao, Wang", [chess.BLACK])],
)
def test_only_a_comma_turns_a_name_round(white, black, sides):
    summary = summary_of(f'[White "{white}"]\n[Black "{black}"]\n\n1. e4', [0, 0])
    assert summary.sides_of("Wang Hao") == sides


def test_average_loss_counts_a_rout_as_ten_pawns():
    summary = summary_of("1. a3 a6 2. h3", [0, -100, -100, -5000])
    assert summary.average_loss_of(summary.moves_of(chess.WHITE)) == (100 + 900) / 2
