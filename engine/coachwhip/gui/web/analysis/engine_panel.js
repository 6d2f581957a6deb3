// The engine's best lines as they deepen, and the bar that shows who is ahead.

import { button, fill, html } from "../../../review/web/elements.js";
import { readMove } from "../../../review/web/moves.js";
import { labelOf, nodesAlong } from "../../../review/web/tree.js";
import { resultText } from "../../../review/web/words.js";
import { prefer, session } from "../connection.js";

const ENDING_CHANCES = { "1-0": 100, "0-1": 0, "1/2-1/2": 50 };
const CLOSE_CHANCES = 10; // A lesser line gets an arrow if it is within so many points of the best.

// A row of moves from `start`. Choosing one calls `onChoice` with the moves up to it.
export function lineOfMoves(start, texts, onChoice) {
  const nodes = nodesAlong(start, texts);
  const link = (node, index) => {
    const choose = () => onChoice(nodes.slice(0, index + 1).map(({ move }) => move));
    return button(choose, { tabindex: index ? -1 : 0 }, labelOf(node, index === 0));
  };
  return html("span", { class: "line" }, nodes.map(link));
}

export class EnginePanel {
  lines = []; // For the position that is shown.
  bar = html("div", { id: "bar", "aria-hidden": true }, html("span"));
  #score = html("strong", { id: "score" });
  #depth = html("span", { id: "depth", class: "faint small" });
  #rows = html("div", { id: "lines" });
  #isPressed = false;
  #onLine;

  // `onLine` is given a node, and the moves to play from it.
  constructor({ onSwitch, onLine }) {
    this.#onLine = onLine;
    const onchange = ({ target }) => {
      prefer({ hidesLines: !target.checked });
      onSwitch();
    };
    const toggle = html("input", { id: "engine", type: "checkbox", role: "switch", checked: this.isOn, onchange });
    const head = html("div", { class: "engine-head" }, this.#score, this.#depth, html("label", { title: "L" }, "Engine", toggle));
    this.element = html("div", { class: "engine" }, head, this.#rows);
    this.toggle = () => toggle.click();
    // A line that changed between a press and its release would lose the click.
    this.#rows.addEventListener("pointerdown", () => (this.#isPressed = true));
    for (const name of ["pointerup", "pointercancel"]) {
      document.addEventListener(name, () => setTimeout(() => (this.#isPressed = false)));
    }
  }

  get isOn() {
    return !session.preferences.hidesLines;
  }

  get arrows() {
    const isClose = ({ chances }) => Math.abs(chances - this.lines[0].chances) <= CLOSE_CHANCES;
    return this.lines.filter(isClose).map(({ moves }, index) => ({ kind: index ? "lesser" : "line", move: readMove(moves[0]) }));
  }

  // The old lines stay, dimmed, for the moment until the new ones come.
  awaitNew(node) {
    this.lines = [];
    this.#rows.classList.add("stale");
    this.#rows.hidden = !this.isOn;
    if (this.isOn) return;
    this.#showScore(node.score ?? "", node.chances ?? 50, "");
  }

  showEnding({ result, reason }) {
    this.#showScore(resultText(result), ENDING_CHANCES[result], reason);
    fill(this.#rows);
  }

  showLines(node, { depth, lines }) {
    this.lines = lines;
    this.#showScore(lines[0].score, lines[0].chances, `depth ${depth}`);
    if (this.#isPressed && !this.#rows.matches(".stale")) return;
    const row = ({ score, moves }) => {
      const line = lineOfMoves(node, moves, (chosen) => this.#onLine(node, chosen));
      return html("div", {}, html("b", {}, score.replace(/(tablebase|forced) /, "")), line);
    };
    const focused = [...this.#rows.children].findIndex((each) => each.contains(document.activeElement));
    fill(this.#rows, lines.map(row)).classList.remove("stale");
    this.#rows.children[focused]?.querySelector("button").focus();
  }

  #showScore(score, chances, note) {
    this.#score.textContent = score;
    this.#depth.textContent = note;
    this.bar.style.setProperty("--white", `${chances}%`);
  }
}
