// Asks which piece a pawn becomes, with a column of buttons on the square that it reaches.

import { SQUARE, drawingOf } from "./board.js";
import { button, html, svg } from "./elements.js";
import { letterFor, ownerOf, pieceName } from "./moves.js";

const USUAL_ORDER = ["q", "n", "r", "b"];

// `onChoice` is given one of the moves, or null if the player thinks again. Returns the dialog.
export function choosePromotion(board, moves, onChoice) {
  const side = ownerOf(board.pieces[moves[0].from]);
  const buttons = USUAL_ORDER.map((kind) => {
    const move = moves.find((each) => each.promotion === kind);
    const drawing = svg("use", { href: drawingOf(letterFor(side, kind)) });
    const picture = svg("svg", { viewBox: `0 0 ${SQUARE} ${SQUARE}` }, drawing);
    return button(() => onChoice(move), { "aria-label": pieceName(kind) }, picture);
  });
  const { x, y } = board.cornerOf(moves[0].to);
  const column = html("div", { class: y === 0 ? "from-top" : "from-bottom" }, buttons);
  column.style.left = `${(100 * x) / (8 * SQUARE)}%`;

  const dialog = html("div", { id: "promotion", role: "dialog", "aria-label": "Promote to" }, column);
  let isPressed = false;
  dialog.addEventListener("pointerdown", (event) => {
    isPressed = true;
    if (event.target === dialog) onChoice(null);
  });
  // The tap that opened the dialog ends on the queen, and must not choose her.
  const ignoreOpeningTap = (event) => event.detail > 0 && !isPressed && event.stopPropagation();
  dialog.addEventListener("click", ignoreOpeningTap, { capture: true });
  dialog.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.key === "Escape") onChoice(null);
  });
  board.element.append(dialog);
  buttons[0].focus({ preventScroll: true });
  return dialog;
}
