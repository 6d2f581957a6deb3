"""The example in docs/python.md, run as a script on a cluster of local processes."""

import re
import subprocess
import sys
from pathlib import Path

import pandas as pd

from coachwhip import Engine, Limits
from tests.games import random_game
from tests.support import HANG_SECONDS

CHECKMATED = "3R2k1/5ppp/8/8/8/8/5PPP/6K1 b - - 0 1"


def test_a_table_scored_on_dask_is_as_one_engine_scores_it(tmp_path):
    page = (Path(__file__).parents[1] / "docs/python.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(import dask.*?)```", page, re.DOTALL)
    (tmp_path / "example.py").write_text(example)
    fens = [board.fen() for board in random_game(0, 20)]
    given = pd.DataFrame({"fen": [*fens, CHECKMATED, "not a position", None]})
    given["note"] = "0" * 20_000  # So that so few rows make several parts.
    given.to_csv(tmp_path / "positions.csv", index=False)

    subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True, timeout=HANG_SECONDS)

    parts = [pd.read_csv(path, dtype=str) for path in sorted(tmp_path.glob("scored/*.csv"))]
    table = pd.concat(parts, ignore_index=True).fillna("")
    assert len(parts) > 2
    assert table[["fen", "note"]].values.tolist() == given.fillna("").values.tolist()
    with Engine() as engine:
        expected = [
            [str(each.score.pov_score().white().score(mate_score=10_000)), each.move.uci()]
            for each in engine.search_many(fens, Limits(nodes=10_000))
        ]
    unplayable = [["10000", ""], ["", ""], ["", ""]]
    assert table[["score", "move"]].values.tolist() == expected + unplayable
