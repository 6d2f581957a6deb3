// Takes a move from the player: dragged, tapped square by square, or typed.

import { html } from "./elements.js";
import { movesBetween, movesSpelt, ownerOf, pieceName, squareName } from "./moves.js";
import { choosePromotion } from "./promotion.js";
import { capitalised } from "./words.js";

const LEAST_DRAG_PIXELS = 5;

export class MoveInput {
  #board;
  #onMove;
  #onRefusal;
  #mover = null;
  #moves = null;
  #chosen = null; // The square of the piece that is picked up.
  #press = null; // Where the pointer went down, while it is down.
  #waiting = null; // Makes the move that was asked for before the legal ones were known.
  #promotion = null;

  // `onRefusal` is given a sentence that says why a move cannot be made.
  constructor(board, { onMove, onRefusal }) {
    this.#board = board;
    this.#onMove = onMove;
    this.#onRefusal = onRefusal;
    board.picture.addEventListener("pointerdown", (event) => this.#pickUp(event));
    board.picture.addEventListener("pointermove", (event) => this.#drag(event));
    board.picture.addEventListener("pointerup", (event) => this.#putDown(event));
    board.picture.addEventListener("pointercancel", () => this.cancel());
    this.box = html("input", {
      id: "typed",
      placeholder: "Type a move",
      "aria-label": "Your move, such as Nf3",
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      onkeydown: (event) => this.#type(event),
    });
  }

  // `mover` is the side that may move, or null. While `moves` is null, as on the opponent's turn, a
  // move is held, and it is made when they come if it is among them.
  allow(mover, moves = null) {
    const waiting = this.#waiting;
    const isKept = mover === this.#mover && !this.#moves;
    const isPieceGone = this.#chosen !== null && !this.#owns(this.#chosen);
    if (!isKept || isPieceGone) this.cancel();
    this.#mover = mover;
    this.#moves = moves;
    this.#board.element.classList.toggle("playable", Boolean(mover));
    if (isKept && waiting && moves) {
      this.cancel();
      waiting();
    } else if (!this.#waiting) {
      this.#choose(this.#chosen);
    }
  }

  cancel() {
    this.#promotion?.remove();
    this.#press = this.#waiting = this.#promotion = null;
    this.#board.release();
    this.#choose(null);
  }

  #owns(square) {
    return ownerOf(this.#board.pieces[square]) === this.#mover;
  }

  #choose(square) {
    this.#chosen = square;
    const moves = (this.#moves ?? []).filter((move) => move.from === square);
    const targets = new Set(moves.flatMap((move) => [move.to, move.landing]));
    targets.delete(square);
    this.#board.showSelection({ chosen: square === null ? [] : [square], targets: [...targets] });
  }

  #pickUp(event) {
    if (!this.#mover) return;
    const [from, square] = [this.#chosen, this.#board.squareUnder(event)];
    this.cancel();
    if (event.button !== 0 || square === null) return;
    if (from !== null && this.#isTarget(from, square)) {
      this.#moveBetween(from, square);
    } else if (this.#owns(square)) {
      this.#press = { x: event.clientX, y: event.clientY, wasChosen: square === from };
      this.#choose(square);
      this.#board.picture.setPointerCapture(event.pointerId);
    } else if (this.#moves && ownerOf(this.#board.pieces[square])) {
      this.#onRefusal(`It is ${capitalised(this.#mover)}'s move.`);
    }
  }

  // A tap on another piece of one's own picks that up, unless it is the rook to castle with.
  #isTarget(from, to) {
    return !this.#owns(to) || movesBetween(this.#moves ?? [], from, to).length > 0;
  }

  #drag(event) {
    const press = this.#press;
    if (!press) return;
    const distance = Math.hypot(event.clientX - press.x, event.clientY - press.y);
    press.isDrag ||= distance >= LEAST_DRAG_PIXELS;
    if (press.isDrag) this.#board.carry(this.#chosen, event);
  }

  #putDown(event) {
    const [press, from, to] = [this.#press, this.#chosen, this.#board.squareUnder(event)];
    if (!press) return;
    this.#press = null;
    if (to !== null && to !== from) this.#moveBetween(from, to);
    else if (press.wasChosen || to === null) this.#choose(null);
    this.#board.release();
  }

  #moveBetween(from, to) {
    this.#choose(null);
    if (!this.#moves) {
      this.#waiting = () => this.#takeOneOf(movesBetween(this.#moves, from, to));
      this.#board.showSelection({ chosen: [from, to], kind: "waiting" });
    } else if (!this.#takeOneOf(movesBetween(this.#moves, from, to))) {
      const piece = `${pieceName(this.#board.pieces[from])} on ${squareName(from)}`;
      this.#onRefusal(`The ${piece} cannot move to ${squareName(to)}.`);
    }
  }

  #takeOneOf(moves) {
    if (moves.length === 1) this.#onMove(moves[0]);
    if (moves.length > 1) {
      this.#promotion = choosePromotion(this.#board, moves, (move) => {
        this.cancel();
        if (move) this.#onMove(move);
      });
    }
    return moves.length > 0;
  }

  #type(event) {
    const text = this.box.value.trim();
    if (event.key !== "Enter" || !text) return;
    event.preventDefault(); // Or the key would also press a button that takes the focus.
    this.box.value = "";
    this.cancel();
    if (!this.#mover) this.#onRefusal("No move can be made here.");
    else if (this.#moves) this.#moveSpelt(text);
    else this.#waiting = () => this.#moveSpelt(text);
  }

  #moveSpelt(text) {
    const moves = movesSpelt(this.#moves, text);
    const isOneMove = new Set(moves.map((move) => move.uci.slice(0, 4))).size === 1;
    const spellings = moves.map((move) => move.san).join(" or ");
    if (isOneMove) this.#takeOneOf(moves);
    else if (moves.length) this.#onRefusal(`“${text}” could be ${spellings}.`);
    else this.#onRefusal(`“${text}” is not a legal move here.`);
  }
}
