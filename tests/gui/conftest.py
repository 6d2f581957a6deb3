import pytest

from tests.gui.support import served


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with served(tmp_path_factory.mktemp("gui")) as server:
        yield server


@pytest.fixture
def tab(server):
    with server.tab() as tab:
        yield tab
