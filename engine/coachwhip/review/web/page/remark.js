// The caption beside the board, and the arrows on it, for the position that is shown.

import { actions, button, faint, html } from "../elements.js";
import { authorsNote } from "../move_list.js";
import { labelOf, moverOf } from "../tree.js";
import { reasonFor, verdictHeading } from "../verdicts.js";
import { SIDES, capitalised, counted, nameOf, percent } from "../words.js";

export const remarkWords = (...children) => html("div", { class: "words" }, children);

export function returnButton(view) {
  return button(() => view.leaveLine(), { id: "leave", title: "Back to the game (Esc)" }, "Return");
}

// `retry` is the practice, if any, whose answer is being shown.
export function remarkOn(node, view, retry) {
  if (node.kind) return lineRemark(node, view, retry);
  return node.parent ? moveRemark(node, view) : startRemark(node, view);
}

export function arrowsOf(node) {
  if (node === node.origin?.crossroads) return [{ kind: "better", move: node.children[0].move }];
  if (node.slip) return [{ kind: "threat", move: node.lines.refutation[0]?.move }];
  return [{ kind: "better", move: node.children[0]?.lines?.better[0].move }];
}

function startRemark(node, view) {
  const { tags, accuracy } = view.heading;
  const player = (side) => {
    const name = html("strong", {}, nameOf(tags, side));
    return html("p", {}, name, faint(` ${capitalised(side)}, accuracy ${percent(accuracy[side])}`));
  };
  // Inaccuracies are left to be tried one by one.
  const offer = (side) => {
    const isDue = (each) => each.retry && each.slip !== "inaccuracy" && moverOf(each) === side;
    const slips = view.tree.line.filter(isDue);
    const text = `Practise ${capitalised(side)}'s ${counted(slips.length, "mistake")}`;
    return slips.length > 0 && button(() => view.practise(slips), { id: `practise-${side}` }, text);
  };
  return [remarkWords(SIDES.map(player), authorsNote(node, view.author)), actions(SIDES.map(offer))];
}

function moveRemark(node, view) {
  const coming = node.children[0]?.lines?.better[0];
  const refutation = node.lines?.refutation[0];
  const isVariation = node !== node.home;
  const note = authorsNote(node, view.author);
  return [
    remarkWords(
      verdictHeading(node),
      isVariation && html("p", { class: "faint" }, `A variation on ${labelOf(node.home)}`),
      node.slip && reasonFor(node),
      coming && !node.slip && html("p", { class: "faint" }, `The best move here is ${labelOf(coming)}.`),
      note && html("p", { class: "faint small" }, note),
    ),
    actions(
      node.retry && button(() => view.practise([node]), { id: "try", title: "T" }, "Try again"),
      node.slip && button(() => view.show(node.crossroads), { id: "better", title: "B" }, "Better move"),
      refutation && button(() => view.show(refutation), { id: "refutation" }, "Refutation"),
      isVariation && returnButton(view),
    ),
  ];
}

function lineRemark(node, view, retry) {
  const { origin, kind } = node;
  const line = origin.lines[kind];
  const shown = node === origin.crossroads ? line[0] : node;
  const score = kind === "better" ? origin.parent.score : origin.score;
  const link = (each, index) => {
    const attributes = { tabindex: -1, "aria-current": each === node };
    return button(() => view.show(each), attributes, labelOf(each, index === 0));
  };
  const caption = faint(` ${captionOf(shown, line)} · ${score}`);
  return [
    remarkWords(
      html("p", { class: "heading" }, html("strong", {}, labelOf(shown)), caption),
      html("p", { class: "line" }, line.map(link)),
    ),
    actions(retry?.onwardButton(), returnButton(view)),
  ];
}

// Only the first move of a line stands in for the slip, or answers it.
function captionOf(node, [first]) {
  if (node === first) return `${node.kind === "better" ? "Better than" : "The answer to"} ${labelOf(node.origin)}`;
  const side = capitalised(moverOf(node));
  return moverOf(node) === moverOf(first) ? `${side} goes on, after ${labelOf(first)}` : `${side}'s best reply`;
}
