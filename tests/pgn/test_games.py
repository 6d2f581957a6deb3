import chess
import pytest

from coachwhip.errors import FileError, PositionError
from coachwhip.pgn.games import games_in_file, read_game
from coachwhip.pgn.passages import MAX_GAME_BYTES, is_game, split_games
from tests.support import BROKEN, SCHOLAR, games_in


def split(text):
    pieces = (text[start : start + 50_000].encode() for start in range(0, len(text), 50_000))
    return list(split_games(pieces))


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
        ("1. e4 d5 2. Bb5++ c6□ 3. e:d5 <> *", "1. e4 d5 2. Bb5+ c6 $7 3. exd5 { <> } *"),
        ("1. e4 (=) *", "1. e4 { (=) } *"),
        ("1. e4 ( = ) e5 (1... c5 (+-)) *", "1. e4 { ( = ) } 1... e5 (1... c5 { (+-) }) *"),
        ("1. e4 a6 2. e5 d5 3. exd6 (e.p.) *", "1. e4 a6 2. e5 d5 3. exd6 { (e.p.) } *"),
        ("1. e4 TN 1 - 0", "1. e4 $146 1-0"),
        ("1. e4 (--) 0:1", "1. e4 (1. --) 0-1"),
        ('[Result "1:0"] 1. e4', "1. e4 1-0"),
        ('[FEN "8/P7/8/7k/8/8/7p/K7 w"] 1. a8(R) h1(Q)+! ½ : ½', "1. a8=R h1=Q+ $1 1/2-1/2"),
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
        ("1. e4 (1. d4 *", "never closed"),
        ("1. e4 {open", "never closed"),
        ("1. e4 1-0 e5", "after the result"),
        ("1. e4 f5 2. Qh5+ -- *", "check"),
        ('[Variant "Atomic"]\n\n1. e4 *', "Atomic"),
        ('[FEN "8/8/8/8/8/8/8/8 w - -"]\n\n*', "king"),
    ],
)
def test_a_broken_game_is_refused_with_its_cause(text, cause):
    with pytest.raises(PositionError, match=cause):
        read_game(text)


@pytest.mark.parametrize("gap", ["", "\n", "\n\n\n"])
def test_games_are_told_apart_however_they_are_spaced(gap):
    games = [SCHOLAR, "1. d4 d5 *\n", '[White "no result"]\n\n1. c4\n', BROKEN]
    assert split(gap.join(games)) == [game.strip() for game in games]


def test_an_open_comment_spoils_one_game_and_a_title_is_not_a_game():
    passages = split(f'My games\n\n[White "X"]\n\n1. e4 {{ oh\n\n{SCHOLAR}')
    assert [is_game(passage) for passage in passages] == [False, True, True]
    assert passages[2] == SCHOLAR.strip()


def test_an_endless_game_is_refused():
    with pytest.raises(FileError, match="over 8 MB"):
        split("1. e4 {" + ("x" * 999 + "\n") * (MAX_GAME_BYTES // 900))


@pytest.mark.parametrize(
    "text", ["e4 e5 Nf3", "1. e2e4 e7e5", "1. Ng1-f3", "1. E2-E4 E7-E5", "E2E4", "1. ♘f3", "1 d4"]
)
def test_moves_with_no_tags_are_one_game(text):
    passages = split(f"My games (2024)\n{text}\n")
    assert [is_game(passage) for passage in passages] == [False, True]
    assert len(read_game(passages[1]).plies) == sum(word[0] != "1" for word in text.split())


@pytest.mark.parametrize(
    ("written", "value", "standard"),
    [
        ('"The "Open" 2024"', 'The "Open" 2024', r'"The \"Open\" 2024"'),
        (r'"The \"Open\""', 'The "Open"', r'"The \"Open\""'),
        ('"C:\\"', "C:\\", r'"C:\\"'),
    ],
)
def test_a_tag_is_written_back_as_valid_pgn(written, value, standard):
    game = read_game(f"[Event {written}]\n\n1. e4 *")
    assert (game.tags, game.header) == ({"Event": value}, [f"[Event {standard}]"])


def test_a_fen_tag_in_another_case_is_written_so_that_others_follow_it():
    fen = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
    written = read_game(f'[Fen "{fen}"]\n\n1. e4 *').text()
    assert games_in(written)[0].board() == chess.Board(fen)


def test_a_variation_that_cannot_be_played_becomes_a_comment_and_that_is_said():
    game = read_game("1. e4 (1. e5 {why not?}) e5 *")
    assert game.text() == "\n1. e4 { (1. e5 (why not?)) } 1... e5 *"
    assert "'1. e5' cannot be played" in game.remarks[0]


def test_the_tag_settles_a_disputed_result_and_that_is_said():
    game = read_game('[Result "1-0"]\n\n1. e4 0-1')
    assert (game.result, len(game.remarks)) == ("1-0", 1)


def test_a_hard_space_may_follow_a_tags_name_and_stays_in_its_value():
    assert read_game('[White\u00a0"De\u00a0Vere"]\n\n1. e4 *').tags == {"White": "De\u00a0Vere"}


def test_a_broken_game_is_named_by_its_number_among_the_games_and_the_rest_are_read(tmp_path):
    path, warnings = tmp_path / "club.pgn", []
    path.write_text("Club night\n\n1. e4 *\n\nRound two\n\n1. d4 Ke2 *\n\n1. Sf3 *\n")
    games = games_in_file(path, None, warnings.append)
    assert [game.plies[0].san for game in games] == ["e4", "Nf3"]
    broken, remark = warnings
    assert broken.startswith(f"{path}: game 2 could not be read")
    assert remark.startswith(f"{path}: game 3: its pieces")
