// The scoresheet: the main line in two columns, with comments and variations set in between.

import { button, fill, html } from "./elements.js";
import { glyphsOf, isReviewed, labelOf, moveNumberOf, moverOf, sanOf, verdictOf } from "./tree.js";

// The author's words on a move, and the author's marks where the move shows the review's.
export function authorsNote(node, author) {
  const marks = isReviewed(node) ? glyphsOf(node).trim() : "";
  if (!marks && !node.comment) return null;
  const name = isReviewed(node) && html("span", { class: "author" }, `${author}: `);
  return html("span", { class: "comment" }, name, [marks, node.comment].filter(Boolean).join(" "));
}

export class MoveList {
  element = html("div", { id: "moves" });
  #onChoice;
  #buttons = new Map();
  #current = null;

  constructor(onChoice) {
    this.#onChoice = onChoice;
    new ResizeObserver(() => this.reveal()).observe(this.element); // As when a reason takes its room.
  }

  draw(tree, { author = "Author", result = "" } = {}) {
    const hadFocus = this.element.contains(document.activeElement);
    this.#buttons.clear();
    const rows = [this.#aside(tree.root, author)];
    let row = null; // While it waits for Black's move.
    for (const node of tree.line.slice(1)) {
      const isWhite = moverOf(node) === "white";
      if (!row) {
        const number = html("span", { class: "number" }, moveNumberOf(node));
        row = html("div", { class: "row" }, number, !isWhite && html("span", { class: "gap" }, "…"));
        rows.push(row);
      }
      const score = isReviewed(node) && html("span", { class: "score" }, shortScore(node.score));
      row.append(this.#link(node, sanOf(node), score));
      const aside = this.#aside(node, author);
      rows.push(aside);
      if (aside || !isWhite) row = null;
    }
    fill(this.element, rows, result && html("div", { class: "result" }, result));
    if (hadFocus) (this.#buttons.get(this.#current) ?? this.element.querySelector("button"))?.focus();
  }

  // Only the current move is a tab stop, since the arrow keys reach the rest.
  mark(node) {
    const old = this.element.querySelector("[tabindex='0']");
    old?.removeAttribute("aria-current");
    old?.setAttribute("tabindex", -1);
    this.#current = node;
    const link = this.#buttons.get(node);
    link?.setAttribute("aria-current", "true");
    (link ?? this.element.querySelector("button"))?.setAttribute("tabindex", 0);
    if (this.element.contains(document.activeElement)) link?.focus({ preventScroll: true });
    this.reveal();
  }

  // Scrolls only if it must, so that a move does not slip away from under a finger.
  reveal() {
    const link = this.#buttons.get(this.#current);
    if (!link) return this.element.scrollTo(0, 0);
    const [box, frame] = [link, this.element].map((each) => each.getBoundingClientRect());
    if (box.top < frame.top || box.bottom > frame.bottom) {
      this.element.scrollTop += (box.top + box.bottom - frame.top - frame.bottom) / 2;
    }
  }

  #link(node, ...children) {
    const attributes = { class: verdictOf(node), tabindex: -1, "data-node": node.id };
    const link = button(() => this.#onChoice(node), attributes, children);
    this.#buttons.set(node, link);
    return link;
  }

  #aside(node, author) {
    const note = authorsNote(node, author);
    const others = node.parent?.children.slice(1) ?? [];
    if (!note && !others.length) return null;
    const lines = others.map((first) => html("div", { class: "variation" }, this.#variation(first)));
    return html("div", { class: "aside" }, note, lines);
  }

  // With a stack and no recursion, since a file may nest its variations to any depth.
  #variation(first) {
    const parts = [];
    const stack = [first];
    let isNumbered = true;
    while (stack.length) {
      const next = stack.pop();
      if (typeof next === "string") {
        parts.push(next);
        isNumbered = true;
        continue;
      }
      const note = authorsNote(next, "Author");
      const preface = next.preface && html("span", { class: "comment" }, next.preface);
      parts.push(preface, this.#link(next, labelOf(next, isNumbered)), note);
      isNumbered = Boolean(note);
      const [eldest, ...others] = next.parent.children;
      stack.push(...next.children.slice(0, 1));
      if (next === eldest) stack.push(...others.reverse().flatMap((other) => [") ", other, " ("]));
    }
    return parts;
  }
}

// To a tenth of a pawn, which is all that the column has room for.
function shortScore(score) {
  if (score === "checkmate") return "";
  if (score.endsWith("win")) return `${score[0]}win`;
  if (score.startsWith("#")) return score;
  const pawns = Math.abs(score).toFixed(1);
  return Number(pawns) ? score[0] + pawns : pawns;
}
