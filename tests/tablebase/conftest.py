import pytest

from coachwhip.tablebase.endings import ending_named
from coachwhip.tablebase.folders import tables_in
from coachwhip.tablebase.generator import Generator


@pytest.fixture(scope="session")
def generated_folder(tmp_path_factory):
    """KQK, KRK, KPK and KQKR, freshly made."""
    folder = tmp_path_factory.mktemp("tables")
    endings = map(ending_named, ["KPK", "KQKR"])
    Generator(folder, lambda _: None, pytest.fail).run(endings, 2, lambda *_: None)
    return folder


@pytest.fixture(scope="session")
def generated(generated_folder):
    return tables_in(str(generated_folder), pytest.fail)
