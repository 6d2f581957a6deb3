// The analysis board. A move is shown and searched at once, while Coachwhip stores it.

import { setAddress } from "../../../review/web/address.js";
import { actions, button, html, icon, refill } from "../../../review/web/elements.js";
import { Graph } from "../../../review/web/graph.js";
import { readMove } from "../../../review/web/moves.js";
import { showNotice } from "../../../review/web/notices.js";
import { momentsOf } from "../../../review/web/summary.js";
import { Tree, badgeOf, labelOf, pathTo, routeTo, sideToMove } from "../../../review/web/tree.js";
import { SIDES, SLIP_SYMBOLS, known, resultText, sentence } from "../../../review/web/words.js";
import { BoardScreen } from "../board_screen.js";
import { call, onEvent, session } from "../connection.js";
import { confirmFirst } from "../dialogs.js";
import { askForGames } from "../transfers.js";
import { captionFor } from "./caption.js";
import { EnginePanel } from "./engine_panel.js";
import { Explorer } from "./explorer.js";
import { reviewCard, toolsCard } from "./game_card.js";

const SETTLE_MILLISECONDS = 150; // People's moves are not sought for a position that is only passed.

export class AnalysisScreen extends BoardScreen {
  tree = null;
  fen = "";
  #game = null;
  #onPlayOn;
  #look = 0; // Counts the positions asked about, so that an answer about an earlier one is dropped.
  #edits = 0;
  #answer = {};
  #engine = new EnginePanel({ onSwitch: () => this.show(this.node), onLine: (node, moves) => this.#playLine(node, moves) });
  #explorer = new Explorer({ onMove: (move) => this.play(move), onRating: () => this.#askPeople(this.#look) });
  #graph = new Graph((node) => this.show(node));
  #caption = html("div", { id: "remark", tabindex: -1, "aria-live": "polite" });
  #cards = [html("div", { class: "contents" }), html("div", { class: "contents" })];

  // `onPlayOn` is given the position that a game is to start from.
  constructor(onPlayOn) {
    super();
    this.#onPlayOn = onPlayOn;
    const stepToSlip = (find) => () => {
      const node = find(this.tree.line.filter((each) => each.slip), this.node.home.ply);
      if (node) this.show(node);
    };
    const parts = {
      table: [html("div", { class: "barred" }, this.#engine.bar, this.board.element), this.#graph.element],
      lead: [this.#engine.element, this.#caption],
      extra: [this.#cards[0], this.#explorer.element, this.#cards[1]],
      extraName: "Game and openings",
    };
    this.layOut("analysing", parts, {
      b: () => this.#engine.lines[0] && this.play(readMove(this.#engine.lines[0].moves[0])),
      w: () => this.#askWhyNot(),
      t: () => this.#ask("threat", "threat"),
      l: this.#engine.toggle,
      o: askForGames,
      n: stepToSlip((slips, ply) => slips.find((node) => node.ply > ply)),
      p: stepToSlip((slips, ply) => slips.findLast((node) => node.ply < ply)),
    });
    this.element.hidden = true;
    onEvent("lines", (report) => report.token === this.#look && this.#showLines(report));
    onEvent("edited", ({ number }) => this.#isOn(number) && this.reload());
    onEvent("library", () => this.#isOn(this.#game?.number) && this.reload());
    onEvent("review", ({ finished, waiting }) => {
      const isOver = this.#game?.isWaiting && (finished === this.#game.number || !waiting);
      if (isOver && this.isShown) this.reload();
    });
    document.addEventListener("visibilitychange", () => this.isShown && this.node && this.#examine());
  }

  async open(number, id, side) {
    const earlier = this.#game?.number;
    const game = await call("open_game", Number(number) || null).catch((error) => {
      showNotice(error.message);
      return call("open_game", null);
    });
    if (!this.isShown) return;
    const isReturn = game.number === earlier && !number;
    const path = isReturn ? pathTo(this.node) : [];
    this.#load(game);
    if (!isReturn) this.board.turnTo(SIDES.includes(side) ? side : game.side);
    this.show(this.tree.get(id) ?? this.tree.follow(path));
  }

  close() {
    this.#look += 1;
    call("look_away");
  }

  // As Coachwhip has it, at the same place.
  async reload(number = this.#game.number) {
    const [edits, shown] = [this.#edits, this.#game.number];
    const game = await call("open_game", number);
    if (!this.#isOn(shown)) return;
    if (edits !== this.#edits) return this.reload(number); // It lacks a move that was made meanwhile.
    const path = pathTo(this.node);
    this.#load(game);
    this.show(this.tree.follow(path));
  }

  show(node) {
    this.node = node;
    this.#answer = {};
    this.input.cancel();
    this.input.allow(sideToMove(node));
    this.#explorer.awaitNew();
    this.#examine();
    this.#drawPosition();
    this.moveList.mark(node);
    this.#graph.mark(node.home);
    this.#engine.bar.dataset.side = this.board.side;
    setAddress("analyse", this.#game.number, node.id, this.board.side);
  }

  play(move) {
    this.#playLine(this.node, [move]);
  }

  playOn() {
    this.#onPlayOn({ fen: this.fen, chess960: this.#game.chess960, colour: sideToMove(this.node) });
  }

  get #place() {
    return [this.#game.fen, this.#game.chess960, pathTo(this.node)];
  }

  #isOn(number) {
    return this.isShown && this.#game && this.#game.number === number;
  }

  #load(game) {
    this.#game = game;
    this.tree = new Tree(game);
    this.element.hidden = false;
    this.element.classList.toggle("reviewed", this.tree.root.score !== undefined);
    this.#graph.draw(this.tree.line);
    this.#drawMoves();
    this.#drawCards();
  }

  #drawMoves() {
    const game = this.#game;
    this.moveList.draw(this.tree, { author: known(game.tags.Annotator) || "Author", result: resultText(game.result) });
  }

  #drawCards() {
    const game = this.#game;
    refill(this.#cards[0], toolsCard(game, this), reviewCard(game, this));
    refill(this.#cards[1], game.summary && momentsOf(this.tree.nodes, (node) => this.show(node)));
  }

  #playLine(start, moves) {
    const count = this.tree.nodes.length;
    const last = this.#game.result !== "*" && this.tree.line.at(-1);
    const playOn = (node, move) => this.tree.play(node === last && node.parent ? this.tree.repeatOf(node) : node, move);
    const end = moves.reduce(playOn, start);
    const isNew = this.tree.nodes.length > count;
    if (isNew) this.#drawMoves();
    this.show(end);
    if (!isNew) return;
    if (count === 1) this.#drawCards(); // There is now something to review.
    this.#edit("add").catch((error) => {
      showNotice(`That move is not saved. ${error.message}`);
      this.reload();
    });
  }

  #edit(change, node = this.node) {
    this.#edits += 1;
    return call("edit", change, this.#game.number, routeTo(node));
  }

  async #examine() {
    const [look, node] = [++this.#look, this.node];
    this.#engine.awaitNew(node);
    const facts = await call("look", this.#place, this.#engine.isOn && !document.hidden ? look : null);
    if (look !== this.#look) return;
    this.fen = facts.fen;
    if (facts.ending && !facts.legal.length) this.#engine.showEnding(facts.ending);
    this.#explorer.showFacts(node, facts);
    setTimeout(() => this.#askPeople(look), SETTLE_MILLISECONDS);
    this.input.allow(sideToMove(node), facts.legal.map(readMove));
  }

  async #askPeople(look) {
    const moves = look === this.#look && (await call("people", this.#place, session.preferences.rating));
    if (look === this.#look) this.#explorer.showPeople(moves);
  }

  // A move has one verdict, so a slip that the review has explained is not searched again.
  #askWhyNot() {
    if (this.node.slip) {
      this.#answer = { verdict: this.node };
      this.#drawPosition();
    } else if (this.node.parent) {
      this.#ask("verdict", "why_not", session.preferences.rating);
    }
  }

  // `kind` is what the caption calls the answer.
  async #ask(kind, question, ...values) {
    const awaited = { isAwaited: true };
    this.#answer = awaited;
    this.#drawPosition();
    let answer = {};
    try {
      answer = { [kind]: await call(question, this.#place, ...values) };
    } finally {
      if (this.#answer === awaited) this.#answer = answer;
      this.#drawPosition();
    }
  }

  #showLines(report) {
    if (report.error) return showNotice(sentence(report.error));
    this.#engine.showLines(this.node, report);
    this.board.showArrows(this.#arrows());
  }

  #arrows() {
    const { threat, verdict } = this.#answer;
    const blow = threat?.line[0] ?? (verdict?.slip && verdict.refutation[0]);
    return blow ? [{ kind: "threat", move: readMove(blow) }] : this.#engine.arrows;
  }

  #drawPosition() {
    const { node } = this;
    const { verdict } = this.#answer;
    const badge = verdict ? { kind: verdict.slip ?? "good", symbol: SLIP_SYMBOLS[verdict.slip] ?? "✓" } : badgeOf(node);
    this.board.show({ ...node, badge, arrows: this.#arrows() });
    const tool = (id, label, action, disabled) => button(action, { id, class: "tool", title: label, "aria-label": label, disabled }, icon(id));
    refill(
      this.#caption,
      html("div", { class: "words" }, captionFor(node, this.#answer, (start, moves) => this.#playLine(start, moves))),
      actions(
        button(this.keys.w, { id: "why", title: "W", disabled: !node.parent }, "Why not this?"),
        button(this.keys.t, { id: "threat", title: "T" }, "What is the threat?"),
        tool("promote", "Make this the main line", () => this.#edit("promote").then(() => this.reload()), node === node.home),
        tool("delete", "Delete from this move", () => this.#delete(), !node.parent),
      ),
    );
  }

  // One move that was only tried can be played again. Anything more is worth a question.
  #delete() {
    const { node } = this;
    const remove = () => this.#edit("delete", node).then(() => this.reload());
    const isOfTheGame = node === node.home && !this.#game.isBoard;
    const detail = `${isOfTheGame ? "It is a move of the game itself. " : ""}Any moves and comments after it go too.`;
    if (!node.children.length && !node.comment && !isOfTheGame) remove();
    else confirmFirst(`Delete ${labelOf(node)}?`, detail, "Delete", remove);
  }
}
