"""What a person does with a page, and what they then see, on top of a browser's tab."""

from contextlib import contextmanager

import chess
import pytest

DESKTOP, PHONE, SMALL_PHONE = (1366, 768), (390, 750), (320, 568)

# A selector may end in ">> text", for the first match that says so.
FIND = """(query) => {
  const [selector, text = ""] = query.split(" >> ");
  const isFit = (each) => each.checkVisibility() && each.textContent.includes(text);
  return [...document.querySelectorAll(selector)].find(isFit);
}"""
# Null unless a press there would reach the element, as a person's would have to.
REACH = f"""(query) => {{
  const element = ({FIND})(query);
  if (!element || element.disabled) return null;
  element.scrollIntoView({{ block: "nearest" }});
  const box = element.getClientRects()[0];
  const point = [box.x + box.width / 2, box.y + box.height / 2];
  return element.contains(document.elementFromPoint(...point)) ? point : null;
}}"""
IS_IN_SIGHT = f"""(query) => {{
  const element = ({FIND})(query);
  const {{ left, right, top, bottom }} = element.getBoundingClientRect();
  const middle = [(left + right) / 2, (top + bottom) / 2];
  const edges = [[left + 2, middle[1]], [right - 2, middle[1]], [middle[0], top + 2], [middle[0], bottom - 2]];
  return edges.every((point) => element.contains(document.elementFromPoint(...point)));
}}"""  # noqa: E501
PIECES = """() => [...document.querySelectorAll("#board .figure")]
  .map((piece) => piece.dataset.on + piece.getAttribute("href")).sort().join(" ")"""


class Page:
    """`hand` is "mouse", "touch" or "keyboard": the only thing that `use` and `move` then use."""

    def __init__(self, tab, hand="mouse"):
        self.tab, self.hand, self._is_open = tab, hand, False
        self.run, self.wait_for, self.press = tab.run, tab.wait_for, tab.press

    @property
    def place(self):
        return self.run("() => location.hash")[1:]

    def open(self, address, screen=None):
        if self._is_open:  # Or a change after the "#" would load nothing.
            self.tab.open("about:blank")
        self._is_open = True
        self.tab.resize(*screen or (PHONE if self.hand == "touch" else DESKTOP))
        self.tab.open(address)
        return self

    def see(self, query):
        """Waits for it, and gives its text."""
        return self.wait_for(f"(query) => [({FIND})(query)?.innerText].find(Boolean)", query)

    def has(self, query):
        return self.run(f"(query) => Boolean(({FIND})(query))", query)

    def wait_until(self, query, is_there=True):
        self.wait_for(f"(query, wanted) => Boolean(({FIND})(query)) === wanted", query, is_there)

    def texts(self, selector):
        return self.run(
            "(s) => [...document.querySelectorAll(s)].map((e) => e.innerText)", selector
        )

    def attribute(self, query, name):
        return self.wait_for(f"(query, name) => ({FIND})(query)?.getAttribute(name)", query, name)

    def box(self, query):
        return self.wait_for(f"(query) => ({FIND})(query)?.getBoundingClientRect()", query)

    def is_in_sight(self, query):
        return self.run(IS_IN_SIGHT, query)

    def use(self, query):
        """Presses a button, follows a link, ticks a box or enters a field."""
        if self.hand != "keyboard":
            self.tab.point(self.hand, [self.wait_for(REACH, query)])
            return
        # Tab would get there, in more steps than a test has time for.
        role = self.wait_for(
            f"""(query) => {{
              const found = ({FIND})(query), control = found?.control ?? found;
              if (!control || control.disabled || control.tabIndex < 0) return null;
              control.focus();
              return document.activeElement === control && (control.type || "link");
            }}""",
            query,
        )
        if role in ("button", "submit", "link", "checkbox", "radio"):
            self.press("Space" if role in ("checkbox", "radio") else "Enter")

    def write(self, query, text):
        self.use(query)
        self.run("() => document.activeElement.select()")
        self.press(*text)

    def paste(self, query, text):
        self.use(query)
        self.run("(text) => document.execCommand('insertText', false, text)", text)

    def select(self, selector, value):
        """A browser draws the list itself, outside the page."""
        self.wait_until(selector)
        self.run(
            """(selector, value) => Object.assign(document.querySelector(selector), { value })
              .dispatchEvent(new Event("change", { bubbles: true }))""",
            selector,
            value,
        )

    def centre_of(self, square):
        box = self.box(f'[data-square="{square}"]')
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def downloads(self, query):
        """Presses it, and gives the text that the browser would have saved."""
        self.run(
            """() => {
              URL.createObjectURL = (blob) => blob.text().then((text) => (window.saved = text));
              HTMLAnchorElement.prototype.click = () => {};
            }"""
        )
        self.use(query)
        return self.wait_for("() => window.saved")

    @contextmanager
    def panel(self):
        """Inside it, a phone shows what a desktop has to the left of the board."""
        self.wait_until(".steps")
        if is_narrow := self.has("#panel"):
            self.use("#panel")
        yield
        if is_narrow and self.has("#panel[aria-pressed=true]"):
            self.use("#panel")

    def move(self, uci):
        """A mouse drags the piece, a finger taps the two squares, and a keyboard types."""
        self.wait_until("#board.playable")
        if self.hand == "keyboard":
            self.use("#typed")
            self.press(*uci, "Enter")
            return
        start, end = self.centre_of(uci[:2]), self.centre_of(uci[2:4])
        self.tab.point(self.hand, *[[start, end]] if self.hand == "mouse" else [[start], [end]])
        if uci[4:]:
            name = chess.piece_name(chess.PIECE_SYMBOLS.index(uci[4]))
            self.use(f'#promotion [aria-label="{name}"]')

    def shows(self, board):
        """Waits until the pieces stand as on python-chess's board."""
        names = (
            f"{chess.square_name(square)}#{chess.COLOR_NAMES[piece.color]}-"
            + chess.piece_name(piece.piece_type)
            for square, piece in board.piece_map().items()
        )
        return self.wait_for(f"(wanted) => ({PIECES})() === wanted", " ".join(sorted(names)))

    def faults_of_layout(self):
        """Whatever is cut off at the side, and the buttons that are too low for a finger."""
        return self.run(
            """() => {
              const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
              const wide = shown("html, main, .extra, .words, #moves, .actions, .actions > button")
                .filter((each) => each.scrollWidth > each.clientWidth + 1);
              const low = shown(".actions > *, .steps > *, header > :is(button, select)")
                .filter((each) => innerWidth < 700 && each.getBoundingClientRect().height < 44);
              return [...wide, ...low].map((each) => each.outerHTML.slice(0, 100));
            }"""  # noqa: E501
        )


def with_hands(*pairs):
    """Runs a test with each of these, such as "firefox touch"."""
    return pytest.mark.parametrize("page", pairs, indirect=True)
