"""One browser of each kind serves all these tests, since starting one takes seconds."""

from contextlib import ExitStack
from functools import cache

import pytest

from bench.processes.browser import PROGRAMS, started_browser
from tests.reference import peer_program
from tests.web.pages import Page


@pytest.fixture(scope="session")
def tab_of():
    with ExitStack() as stack:

        @cache
        def tab_of(name):
            programs = list(map(peer_program, PROGRAMS[name]))
            return stack.enter_context(started_browser(name, programs)).new_tab()

        yield tab_of


@pytest.fixture
def page(request, tab_of):
    """Fails the test if a script throws. `with_hands` chooses another browser or hand."""
    browser, hand = getattr(request, "param", "chromium mouse").split()
    tab = tab_of(browser)
    tab.browser.errors.clear()
    yield Page(tab, hand)
    tab.open("about:blank")
    assert tab.browser.errors == []
