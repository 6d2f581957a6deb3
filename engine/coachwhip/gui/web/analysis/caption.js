// What is said of the move that is shown: the review's verdict, or the coach's answer to a question.

import { faint, html } from "../../../review/web/elements.js";
import { authorsNote } from "../../../review/web/move_list.js";
import { isReviewed, labelOf } from "../../../review/web/tree.js";
import { reasonFor, verdictHeading } from "../../../review/web/verdicts.js";
import { capitalised } from "../../../review/web/words.js";
import { lineOfMoves } from "./engine_panel.js";

// `answer` is `isAwaited`, a `threat`, a `verdict` or nothing. `onLine` plays moves from a node.
export function captionFor(node, answer, onLine) {
  const heading = (text, style) => html("p", { class: "heading" }, html("strong", { class: style }, text));
  if (answer.isAwaited) return heading("Thinking…", "faint");
  if (answer.threat) return [heading("The threat"), html("p", { id: "reason" }, answer.threat.reason)];
  const verdict = answer.verdict ?? (node.slip && node);
  if (!verdict) {
    const help = html("p", { class: "faint" }, "Make any move on the board, and ask the coach about it.");
    const note = authorsNote(node, "Author");
    return [node.parent && verdictHeading(node), note ? html("p", { class: "faint" }, note) : !node.parent && help];
  }
  const row = (name, start, texts) => {
    if (!texts.length) return null;
    return html("p", { id: name, class: "quoted" }, faint(capitalised(name)), lineOfMoves(start, texts, (moves) => onLine(start, moves)));
  };
  return [
    verdict === node ? verdictHeading(node) : askedHeading(node, verdict),
    reasonFor(verdict),
    row(verdict.slip ? "better" : "best", node.parent, verdict.better),
    verdict.slip && row("reply", node, verdict.refutation),
  ];
}

function askedHeading(node, { slip, score }) {
  const label = labelOf({ ...node, slip, score, isOnlyMove: isReviewed(node) && node.isOnlyMove });
  const words = html("strong", { class: slip ?? "good" }, `${label} ${capitalised(slip ?? "good")}`);
  return html("p", { class: "heading" }, words, " ", faint(score));
}
