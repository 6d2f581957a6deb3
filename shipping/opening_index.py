"""Makes the index of opening names from the .tsv files of lichess-org/chess-openings.

example:
  python -m shipping.opening_index ../chess-openings
"""

import argparse
import csv
from pathlib import Path

import chess

from coachwhip.review.opening_names import INDEX, key_of

HEADING = "# Opening names, version 1. Made from lichess-org/chess-openings, which is CC0.\n"


def index_of(folder: Path) -> str:
    names: dict[str, list[str]] = {}
    for path in sorted(folder.glob("*.tsv")):
        for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t"):
            board = chess.Board()
            for san in (word for word in row["pgn"].split() if not word.endswith(".")):
                board.push_san(san)
                names.setdefault(key_of(board), [])
            names[key_of(board)] = [row["eco"], row["name"]]
    return HEADING + "".join("\t".join([key, *name]) + "\n" for key, name in names.items())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if (index := index_of(folder)) == HEADING:
        parser.error(f"there are no openings in {folder}")
    INDEX.write_text(index, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
