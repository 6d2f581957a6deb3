"""What may stand after a game's last move, and look like more moves."""

import re
from itertools import pairwise

from coachwhip.board.notation import PLAIN_LETTERS
from coachwhip.pgn.languages import Language
from coachwhip.pgn.results import result_named
from coachwhip.pgn.tokens import Token

DOUBLE_FORFEIT = "0-0"
# Arbiters tell an electronic board the result by putting both kings in the centre.
MOST_KING_PLACINGS = 3

_CENTRE_SQUARE = "x?[de][45][+#]?"
_SQUARE = re.compile(r"[a-h][1-8]|[O0]-[O0]")
# Three letters or more, unless they are a capture such as `exd` or `BxN`.
_PROSE = re.compile(r"(?!.x.$)[^\W\d_]{3,}\D*")


def with_result_marked(tokens: list[Token]) -> list[Token]:
    """A last word is the result if the Result tag says the same, as with `0-0` or `+:-`.

    `0-0` is also castling, so it stays a move if it has a move number before it.
    """
    body = [token for token in tokens if token.kind in ("word", "number", "result")]
    if not body or body[-1].kind != "word" or (body[1:] and body[-2].kind == "number"):
        return tokens
    last = body[-1]
    tags = (token.text for token in tokens if token.name.lower() == "result")
    tagged = " ".join(tags).translate(PLAIN_LETTERS).split()
    is_double_forfeit = last.text == DOUBLE_FORFEIT and _lacks_its_number(body)
    if is_double_forfeit or (last.text in tagged and result_named(last.text)):
        return [token._replace(kind="result") if token is last else token for token in tokens]
    return tokens


def _lacks_its_number(body: list[Token]) -> bool:
    """Whether the last word comes after a whole numbered move, where White's would be numbered."""
    return [token.kind for token in body[-4:]] == ["number", "word", "word", "word"]


def last_words(tokens: list[Token], first: Token, language: Language) -> list[Token]:
    """From a word that cannot be played up to the result, if these were never meant as moves.

    They are a GUI's note such as `White forfeits on time`, or the kings being put in the centre.
    Otherwise the game is broken, and the list is empty.
    """
    start = tokens.index(first)
    results = [at for at in range(start, len(tokens)) if tokens[at].kind == "result"]
    rest = tokens[start : results[-1] if results else None]
    words = [token.text for token in rest if token.kind == "word"]
    king_to_centre = re.compile(language.letters[0] + _CENTRE_SQUARE)
    are_kings = len(words) <= MOST_KING_PLACINGS and all(map(king_to_centre.fullmatch, words))
    is_result = words == [DOUBLE_FORFEIT] and not results
    if not (are_kings or is_result or _is_prose(rest)):
        return []
    is_numbered = start > 0 and tokens[start - 1].kind == "number"
    return [tokens[start - 1], *rest] if is_numbered else rest


def _is_prose(tokens: list[Token]) -> bool:
    """It may name one move, as in `Illegal move e1e8`, but the game must not go on after it."""
    words = [token for token in tokens if token.kind == "word"]
    moves = [word for word in words if _SQUARE.search(word.text)]
    has_prose = words[0] not in moves and any(_PROSE.fullmatch(word.text) for word in words)
    goes_on = any(one.kind == "number" and other in moves[:1] for one, other in pairwise(tokens))
    has_tag = any(token.kind in ("tag", "open_comment") for token in tokens)
    return has_prose and len(moves) <= 1 and not (goes_on or has_tag)
