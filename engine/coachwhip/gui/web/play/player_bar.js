// A player's name, lead in material and clock, above or below the board.

import { SQUARE, drawingOf } from "../../../review/web/board.js";
import { faint, fill, html, svg } from "../../../review/web/elements.js";
import { letterFor } from "../../../review/web/moves.js";
import { sideMark } from "../../../review/web/summary.js";
import { clockText, otherSide } from "../../../review/web/words.js";

const PIECE_VALUES = { q: 9, r: 5, b: 3, n: 3, p: 1 };
const LOW_SECONDS = 10;

export class PlayerBar {
  element = html("div", { class: "player" });
  #clock = html("span", { class: "clock", role: "timer" });
  #side = null;
  #clocks = null;

  draw(side, { names, clocks }, pieces) {
    this.#side = this.element.dataset.side = side;
    this.#clocks = clocks;
    fill(this.element, sideMark(side), html("strong", {}, names[side]), surplusOf(side, pieces), clocks && this.#clock);
    this.tick();
  }

  tick() {
    if (!this.#clocks) return;
    const { seconds, running, at } = this.#clocks;
    const isRunning = running === this.#side;
    const left = Math.max(0, seconds[this.#side] - (isRunning ? Math.max(0, Date.now() / 1000 - at) : 0));
    const isLow = left < LOW_SECONDS;
    this.#clock.textContent = clockText(left) + (isLow ? `.${Math.floor(10 * left) % 10}` : "");
    this.#clock.classList.toggle("running", isRunning);
    this.#clock.classList.toggle("low", isLow);
  }
}

// The pieces that the side has more of, drawn as those that it has taken.
function surplusOf(side, pieces) {
  const count = (owner, kind) => pieces.split(letterFor(owner, kind)).length - 1;
  const extra = Object.keys(PIECE_VALUES).map((kind) => [kind, count(side, kind) - count(otherSide(side), kind)]);
  const lead = extra.reduce((total, [kind, number]) => total + number * PIECE_VALUES[kind], 0);
  const figure = (kind) => {
    const drawing = svg("use", { href: drawingOf(letterFor(otherSide(side), kind)) });
    return svg("svg", { viewBox: `0 0 ${SQUARE} ${SQUARE}`, "aria-hidden": true }, drawing);
  };
  const figures = extra.map(([kind, number]) => Array.from({ length: number }, () => figure(kind)));
  return html("span", { class: "surplus" }, figures, lead > 0 && faint(`+${lead}`));
}
