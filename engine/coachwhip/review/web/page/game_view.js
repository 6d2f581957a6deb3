// One reviewed game: keeps the board, the remark, the moves and the graph on the same position.

import { setAddress } from "../address.js";
import { Board } from "../board.js";
import { fill, html, refill } from "../elements.js";
import { Graph } from "../graph.js";
import { keyboard } from "../keys.js";
import { MoveInput } from "../move_input.js";
import { MoveList } from "../move_list.js";
import { showNotice } from "../notices.js";
import { keysFor, stageOf } from "../stage.js";
import { momentsOf, playersOf, summaryOf } from "../summary.js";
import { Tree, badgeOf, endOfLine, moverOf, startOfLine } from "../tree.js";
import { SIDES, known, otherSide, resultText } from "../words.js";
import { arrowsOf, remarkOn } from "./remark.js";
import { Retry } from "./retry.js";
import { addSideLines } from "./side_lines.js";

const HELP = `Keys: the arrows, Home and End step; N and P find slips; B shows the better move; T tries
  again; Esc returns; F turns the board; [ and ] change the game.`;
const CREDITS = `Analysed by Coachwhip. Scores are for White. Opening names are from Lichess's
  collection, and the pieces are by Colin M. L. Burnett, from python-chess.`;

export class GameView {
  heading = null;
  tree = null;
  node = null;
  board = new Board();
  input = new MoveInput(this.board, {
    onMove: (move) => this.#retry.answer(move),
    onRefusal: (words) => this.#retry.complain(words),
  });
  #retry = null; // While a slip is being tried again, or the answer to it is shown.
  #sideLines = new Map();
  #moveList = new MoveList((node) => this.show(node));
  #graph = new Graph((node) => this.show(node));
  #remark = html("div", { id: "remark", tabindex: -1, "aria-live": "polite" });
  #extra = html("div", { class: "contents" });

  constructor() {
    const steps = {
      first: () => this.show(startOfLine(this.#leaveRetry())),
      previous: () => this.show(this.node.parent),
      next: () => this.show(this.node.kind === "try" ? this.node.origin : this.node.children[0]),
      last: () => this.show(endOfLine(this.#leaveRetry())),
      flip: () => this.#flip(),
    };
    const slips = () => this.tree.line.filter((node) => node.slip);
    this.keys = {
      ...keysFor(steps),
      escape: () => this.leaveLine(),
      n: () => this.show(slips().find((node) => node.ply > this.node.home.ply)),
      p: () => this.show(slips().findLast((node) => node.ply < this.node.home.ply)),
      b: () => (this.node.kind === "try" ? this.#retry.showAnswer() : this.show(this.#slip.crossroads)),
      t: () => this.#slip.retry && this.practise([this.#slip]),
    };
    this.element = stageOf({
      table: [this.board.element, this.#graph.element],
      lead: this.#remark,
      moveList: this.#moveList,
      extra: this.#extra,
      extraName: "Summary",
      steps,
    });
  }

  get author() {
    return known(this.heading.tags.Annotator) || "Author";
  }

  load(heading, body) {
    this.heading = heading;
    this.tree = new Tree(body);
    this.#sideLines = addSideLines(this.tree);
    this.#moveList.draw(this.tree, { author: this.author, result: resultText(heading.result) });
    this.#graph.draw(this.tree.line);
    const show = (node) => this.show(node);
    const summary = summaryOf(body.summary, this.tree.line, show);
    fill(
      this.#extra,
      html("section", { id: "overview", class: "card" }, playersOf(heading), summary, this.#notesSwitch()),
      momentsOf(this.tree.nodes, show),
      html("footer", { class: "faint small" }, html("p", {}, HELP), html("p", {}, CREDITS)),
    );
    this.#extra.parentElement.scrollTo(0, 0);
  }

  open(id, side) {
    const node = this.tree.get(id) ?? this.#sideLines.get(id);
    if (id && !node) {
      const plies = this.tree.line.length - 1;
      showNotice(`Game ${this.heading.number} has ${plies} plies, and no position “${id}”.`);
    }
    this.#retry = null;
    this.board.turnTo(SIDES.includes(side) ? side : (this.heading.sides[0] ?? "white"));
    this.show(node ?? this.tree.root);
  }

  show(node) {
    if (!node) return;
    this.node = node;
    if (node.origin !== this.#retry?.slip) this.#retry = null;
    if (node.kind === "try") this.#retry ??= new Retry(this, [node.origin]);
    this.draw();
    this.#moveList.mark(node.origin ?? node);
    this.#graph.mark(node.home);
    setAddress(this.heading.number, node.id, this.board.side);
  }

  // Goes through these slips, one after another.
  practise(slips) {
    this.#retry = new Retry(this, slips);
    this.board.turnTo(moverOf(slips[0]));
    this.show(slips[0].retry);
  }

  leaveLine() {
    this.show(this.node.origin ?? this.node.home);
  }

  draw() {
    const { node, board, input } = this;
    const isTrying = node.kind === "try";
    this.element.classList.toggle("practising", isTrying);
    board.show(isTrying ? this.#retry.position() : { ...node, badge: badgeOf(node), arrows: arrowsOf(node) });
    const moves = isTrying && this.#retry.movesOnOffer();
    input.allow(moves ? moverOf(node.origin) : null, moves || null);
    refill(this.#remark, isTrying ? this.#retry.remark() : remarkOn(node, this, this.#retry));
    if (isTrying && keyboard.isInUse) this.#remark.querySelector(".actions > *").focus();
  }

  get #slip() {
    return this.node.origin ?? (this.node.slip ? this.node : this.node.home);
  }

  #leaveRetry() {
    return this.node.kind === "try" ? this.node.origin : this.node;
  }

  #flip() {
    this.board.turnTo(otherSide(this.board.side));
    this.show(this.node);
  }

  #notesSwitch() {
    if (!this.element.querySelector("#moves .aside")) return null;
    const onchange = () => {
      this.element.classList.toggle("hides-notes", !box.checked);
      this.#moveList.reveal();
    };
    const box = html("input", { id: "notes", type: "checkbox", onchange });
    box.checked = !this.element.classList.contains("hides-notes");
    return html("label", { class: "notes-switch" }, box, "Show the author's notes");
  }
}
