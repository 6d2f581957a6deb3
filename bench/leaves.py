"""Makes the held-out leaves that `coachwhip train measure` uses, with the built-in network.

Losses on two different sets cannot be compared, so make a new one only when play has moved far.
"""

import argparse
import sys
from pathlib import Path

from coachwhip.datagen.network_teacher import STATIC, Distiller
from coachwhip.datagen.shards import Origin, write_shard
from coachwhip.datagen.stockfish.nnue_file import load_teacher
from coachwhip.errors import CoachwhipError
from coachwhip.evaluation.network_file import BUILT_IN, load_network
from coachwhip.files.outputs import check_writable
from coachwhip.tablebase.dtm import shelve

GAMES, NODES = 700, 5000
# No run can be given it, so no training data comes from these games.
SEED = -1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", type=Path, help="Stockfish 19's .nnue file")
    parser.add_argument("output", type=Path, help="a .cwd file")
    options = parser.parse_args()
    check_writable(options.output)
    teacher, name = load_teacher(options.teacher)
    origin = Origin(f"Stockfish's network {name}", STATIC, 1, SEED, 0, GAMES)
    distiller = Distiller(teacher, load_network(BUILT_IN), b"", shelve({}))
    write_shard(options.output, origin, distiller.label_leaves(GAMES, NODES, origin.first_roll))


if __name__ == "__main__":
    try:
        main()
    except CoachwhipError as error:
        sys.exit(str(error))
