"""From a line of text to a command."""

import math
import re
from collections.abc import Callable, Container
from typing import Any

from coachwhip.driver.limits import Limits
from coachwhip.errors import SettingError
from coachwhip.files.quotations import quoted
from coachwhip.settings import RANGES
from coachwhip.uci.commands import (
    Bench,
    Command,
    Debug,
    GenerateOpenings,
    Go,
    Perft,
    SetOption,
    SetPosition,
    Word,
)

MAX_LINE_BYTES = 1 << 20
MAX_PERFT_DEPTH = 20
MAX_BENCH_DEPTH = 64
MAX_RANDOM_PLIES = 100
# Larger limits are cut to this, which no search reaches and no 64-bit sum of a few overflows.
HUGE = 10**18

_COUNTS = {"depth": "depth", "nodes": "nodes", "mate": "mate", "movestogo": "moves_to_go"}
_MILLISECONDS = {
    "movetime": "movetime",
    "wtime": "white_clock",
    "btime": "black_clock",
    "winc": "white_increment",
    "binc": "black_increment",
}
_GO_KEYWORDS = {*_COUNTS, *_MILLISECONDS, "searchmoves", "infinite", "ponder", "perft"}
_PLAIN_WORDS = {word.value for word in Word}
_COMMAND_WORDS = [*Word, "debug", "register", "setoption", "position", "go", "bench", "genfens"]
_COMMAND = re.compile(rf"(?<!\S)({'|'.join(_COMMAND_WORDS)})(?!\S)", re.IGNORECASE | re.ASCII)
_VALUE = re.compile(r"(?<!\S)value(?!\S)", re.IGNORECASE)


def parse(line: str, warn: Callable[[str], None]) -> Command | None:
    """Words before the first known one are skipped, as the protocol asks. Raises SettingError."""
    line = line.strip()
    if not line or line.startswith("#"):
        return None
    if not (found := _COMMAND.search(line)):
        raise SettingError(f"unknown command {quoted(line)}")
    rest = line[found.end() :]
    words = rest.split()
    match found[1].lower():
        case word if word in _PLAIN_WORDS:
            return Word(word)
        case "position":
            return _position(words)
        case "go":
            return _go(words, warn)
        case "setoption":
            return _set_option(rest)
        case "debug":
            return Debug("off" not in rest.lower().split())
        case "bench":
            return parse_bench(words)
        case "genfens":
            return _generate_openings(words)
    return None  # `register`: there is nothing to register.


def parse_bench(words: list[str]) -> Bench:
    """One number is a depth. More are Stockfish's: hash in MB, threads and depth."""
    names = ["depth"] if len(words) == 1 else ["hash_mb", "threads", "depth"]
    if words[len(names) :] not in ([], ["default"], ["default", "depth"]):
        raise SettingError("bench takes DEPTH, or HASH THREADS DEPTH")
    ranges = RANGES | {"depth": (1, MAX_BENCH_DEPTH)}
    given = zip(names, words, strict=False)
    return Bench(**{name: whole_number(name, word, *ranges[name]) for name, word in given})


def sets_position(line: str) -> bool:
    found = _COMMAND.search(line)
    return found is not None and found[1].lower() == "position"


def whole_number(name: str, text: str, least: int, most: int) -> int:
    number = _number(text)
    if number is None or not least <= number <= most:
        raise SettingError(f"{name} takes a number from {least} to {most}, not {quoted(text)}")
    return number


def unquoted(text: str) -> str:
    """Without the quotes that people and file managers put around a path."""
    is_quoted = len(text) >= 2 and text[0] == text[-1] and text[0] in "\"'"
    return text[1:-1] if is_quoted else text


def _number(text: str) -> int | None:
    """Scripts and tuners send fractions, so those are rounded."""
    try:
        return int(text)
    except ValueError:
        try:
            number = float(text)
        except ValueError:
            return None
    return None if math.isnan(number) else round(max(-HUGE, min(number, HUGE)))


def _sections(words: list[str], keywords: Container[str]) -> dict[str, list[str]]:
    """The words that follow each keyword. Those before the first are under the empty string."""
    sections: dict[str, list[str]] = {"": []}
    section = sections[""]
    for word in words:
        if (keyword := word.lower()) in keywords:
            section = sections[keyword] = []
        else:
            section.append(word)
    return sections


def _position(words: list[str]) -> SetPosition:
    split = words.index("moves") if "moves" in words else len(words)
    sections = _sections(words[:split], {"startpos", "fen", "moves"})
    if "startpos" in sections and not sections.get("fen"):
        # Moves that lack their keyword must not be lost without a word.
        start, early_moves = "startpos", sections["startpos"] if split == len(words) else []
    else:
        start, early_moves = " ".join(sections.get("fen", sections[""])), []
    return SetPosition(start, (*early_moves, *sections.get("moves", ()), *words[split + 1 :]))


def _go(words: list[str], warn: Callable[[str], None]) -> Go | Perft:
    sections = _sections(words, _GO_KEYWORDS)
    if "perft" in sections:
        return Perft(whole_number("perft", _first(sections["perft"]), 1, MAX_PERFT_DEPTH))
    given: dict[str, Any] = {flag: flag in sections for flag in ("infinite", "ponder")}
    for keyword, following in sections.items():
        if keyword in _COUNTS:
            given[_COUNTS[keyword]] = _limit(keyword, _first(following), warn)
        elif keyword in _MILLISECONDS:
            given[_MILLISECONDS[keyword]] = _limit(keyword, _first(following), warn) / 1000
    if given.get("moves_to_go", 1) < 1:  # Some hosts send 0 for sudden death.
        del given["moves_to_go"]
    return Go(Limits(**given), tuple(sections.get("searchmoves", ())))


def _limit(keyword: str, text: str, warn: Callable[[str], None]) -> int:
    """Ignoring a limit that cannot be read might leave the host waiting for ever."""
    if (number := _number(text)) is None:
        warn(f"{keyword} takes a number, not {quoted(text)}; using 0")
        return 0
    return max(-HUGE, min(number, HUGE))


def _first(words: list[str]) -> str:
    return words[0] if words else ""


def _set_option(text: str) -> SetOption:
    head, *value = _VALUE.split(text, maxsplit=1)
    sections = _sections(head.split(), {"name"})
    return SetOption(" ".join(sections.get("name", sections[""])), _first(value).strip())


def _generate_openings(words: list[str]) -> GenerateOpenings:
    sections = _sections(words, {"seed", "book", "plies"})
    count = whole_number("genfens", _first(sections[""]), 0, HUGE)
    seed = whole_number("seed", _first(sections.get("seed", ["0"])), 0, 2**64 - 1)
    book = unquoted(" ".join(sections.get("book", ())))
    plies = None
    if "plies" in sections:
        plies = whole_number("plies", _first(sections["plies"]), 0, MAX_RANDOM_PLIES)
    return GenerateOpenings(count, seed, None if book.lower() in ("", "none") else book, plies)
