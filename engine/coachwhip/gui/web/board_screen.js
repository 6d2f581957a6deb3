// The board, the move list and the ways to enter a move, as every live screen with a board has them.

import { Board } from "../../review/web/board.js";
import { html } from "../../review/web/elements.js";
import { MoveInput } from "../../review/web/move_input.js";
import { MoveList } from "../../review/web/move_list.js";
import { showNotice } from "../../review/web/notices.js";
import { keysFor, stageOf } from "../../review/web/stage.js";
import { endOfLine, startOfLine } from "../../review/web/tree.js";
import { otherSide } from "../../review/web/words.js";

// A subclass has `show(node)`, which sets `node`, and `play(move)`.
export class BoardScreen {
  node = null;
  board = new Board();
  input = new MoveInput(this.board, { onMove: (move) => this.play(move), onRefusal: showNotice });
  moveList = new MoveList((node) => this.show(node));

  layOut(name, parts, keys = {}) {
    const stepTo = (nodeFrom) => () => {
      const node = this.node && nodeFrom(this.node);
      if (node) this.show(node);
    };
    const steps = {
      first: stepTo((node) => startOfLine(node === startOfLine(node) ? (node.parent ?? node) : node)),
      previous: stepTo((node) => node.parent),
      next: stepTo((node) => node.children[0]),
      last: stepTo(endOfLine),
      flip: () => {
        this.board.turnTo(otherSide(this.board.side));
        if (this.node) this.show(this.node);
      },
    };
    const footer = html("div", { class: "entry" }, this.input.box);
    this.input.box.placeholder = "Type a move (M)";
    this.keys = { ...keysFor(steps), m: () => this.input.box.focus(), escape: () => this.input.box.blur(), ...keys };
    this.element = stageOf({ ...parts, moveList: this.moveList, footer, steps });
    this.element.classList.add(name);
  }

  get isShown() {
    return this.element.isConnected;
  }
}
