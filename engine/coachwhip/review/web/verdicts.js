// What the review says of one move.

import { faint, html } from "./elements.js";
import { isReviewed, labelOf, verdictOf } from "./tree.js";
import { SLIP_SYMBOLS, capitalised, clockText, findableText } from "./words.js";

export function verdictHeading(node) {
  const verdict = node.slip ?? (node.isOnlyMove ? "the only good move" : node.isTheory && "theory");
  const hasChances = isReviewed(node) && node.score !== "checkmate";
  const facts = [
    node.score,
    hasChances && `White ${Math.round(node.chances)}%`,
    node.clock !== undefined && `${clockText(node.clock)} left`,
  ];
  return html(
    "p",
    { class: "heading" },
    html("strong", { class: verdictOf(node) }, labelOf(node), verdict && ` ${capitalised(verdict)}`),
    " ",
    faint(facts.filter(Boolean).join(" · ")),
  );
}

export function reasonFor({ reason, cause, findable, rating }) {
  const details = [
    cause && html("span", { class: "tag", id: "cause" }, capitalised(cause.replaceAll("_", " "))),
    findable != null && html("span", { id: "findable" }, findableText(findable, rating)),
  ];
  return [
    html("p", { id: "reason" }, reason),
    details.some(Boolean) && html("p", { class: "faint small" }, details),
  ];
}

// Spelt out, since a finger cannot hover over a mark.
export function slipLegend() {
  const entry = ([slip, symbol]) => html("span", {}, html("b", { class: slip }, symbol), ` ${slip}`);
  return html("p", { class: "legend faint small" }, Object.entries(SLIP_SYMBOLS).map(entry));
}
