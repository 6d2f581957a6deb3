// One mistake to put right. Coachwhip grades each move, and keeps how far the solver has got.

import { actions, button, faint, html, refill, section } from "../../../review/web/elements.js";
import { keyboard } from "../../../review/web/keys.js";
import { readMove } from "../../../review/web/moves.js";
import { playersOf } from "../../../review/web/summary.js";
import { treeAlong } from "../../../review/web/tree.js";
import { reasonFor } from "../../../review/web/verdicts.js";
import { SLIP_SYMBOLS, capitalised, withArticle } from "../../../review/web/words.js";
import { BoardScreen } from "../board_screen.js";
import { call, onEvent } from "../connection.js";
import { whenText } from "./deck_screen.js";

const REFUTATION_MILLISECONDS = 700; // For which a wrong move is seen before its answer is played.

export class CardScreen extends BoardScreen {
  #view = null;
  #crossroads = null; // The position that waits for the solver's move.
  #refusal = null; // The verdict on a wrong move, while that is on the board.
  #isGrading = false;
  #task = html("div", { id: "task", tabindex: -1, "aria-live": "polite" });
  #details = html("div", { class: "contents" });

  constructor() {
    super();
    const parts = { table: this.board.element, lead: this.#task, extra: this.#details, extraName: "Progress" };
    this.layOut("solving", parts);
    onEvent("card", (view) => this.isShown && this.#receive(view));
  }

  async open() {
    this.element.hidden = true;
    this.#view = null;
    this.#receive(await call("card"));
  }

  show(node) {
    const { card } = this.#view;
    this.node = node;
    const isWrong = this.#refusal && node.parent === this.#crossroads;
    const isSolved = card.rest?.length === 0 && node === this.#crossroads;
    const badge = isWrong ? { kind: this.#refusal.slip, symbol: SLIP_SYMBOLS[this.#refusal.slip] } : isSolved && { kind: "good", symbol: "✓" };
    this.board.show({ ...node, badge, arrows: this.#arrowsAt(node, isWrong) });
    this.moveList.mark(node);
    const mayMove = node === this.#crossroads && card.legal && !this.#isGrading;
    this.input.allow(mayMove ? card.side : null, mayMove ? card.legal.map(readMove) : null);
  }

  play(move) {
    this.#refusal = null;
    this.#isGrading = true;
    this.show(this.#draw([`${move.uci} ${move.san}`]));
    this.#submit("answer", move.uci);
  }

  #arrowsAt(node, isWrong) {
    const { card } = this.#view;
    const next = node.children[0]?.move;
    if (isWrong) return [{ kind: "threat", move: next }];
    if (node !== this.#crossroads) return [];
    const played = node.ply === card.leadIn && { kind: "played", move: readMove(card.played) };
    return [card.rest && { kind: "better", move: next }, played].filter(Boolean);
  }

  // After a refusal, as when another tab has answered, the card is fetched afresh.
  async #submit(name, ...values) {
    let view = null;
    try {
      view = await call(name, this.#view.card.step, ...values);
    } finally {
      this.#receive(view ?? (await call("card")));
    }
  }

  #receive({ refusal, ...view }) {
    if (!this.isShown) return;
    if (!view.card) return location.replace("#practice");
    const { card } = view;
    const isSameCard = this.#view?.card.fen === card.fen;
    [this.#view, this.#refusal, this.#isGrading] = [view, refusal, false];
    this.element.hidden = false;
    if (!isSameCard) this.board.turnTo(card.side);
    this.#draw(refusal ? [refusal.move, ...refusal.refutation] : (card.rest ?? []));
    this.show(refusal ? this.#crossroads.children[0] : this.#crossroads);
    if (refusal) this.#playRefutation(this.node);
    if (keyboard.isInUse) (card.legal && !refusal ? this.input.box : this.#task.querySelector("button")).focus();
  }

  #playRefutation(wrong) {
    setTimeout(() => this.node === wrong && wrong.children[0] && this.show(wrong.children[0]), REFUTATION_MILLISECONDS);
  }

  // With these moves after the solver's good ones. Gives the last node.
  #draw(further) {
    const { card } = this.#view;
    const tree = treeAlong(card.fen, [...card.moves, ...further]);
    this.#crossroads = tree.line[card.moves.length];
    this.moveList.draw(tree);
    refill(this.#task, html("div", { class: "words" }, this.#words()), actions(this.#buttons()));
    refill(this.#details, this.#progressCard(), html("section", { class: "card" }, playersOf(card.game)));
    return tree.line.at(-1);
  }

  #words() {
    const { card } = this.#view;
    const heading = (text, style) => html("p", { id: "feedback", class: "heading" }, html("strong", { class: style }, text));
    if (this.#isGrading) return heading("Checking…", "faint");
    if (this.#refusal) {
      const { move, slip, isOfTheGame } = this.#refusal;
      const verdict = isOfTheGame ? "is what you played in the game" : `is ${withArticle(slip)}`;
      return [heading(`${readMove(move).san} ${verdict}`, slip), reasonFor({ reason: this.#refusal.reason })];
    }
    if (card.rest) {
      const outcome = card.rest.length ? heading(`The answer is ${readMove(card.rest[0]).san}`) : heading(card.isMissed ? "Solved, at another try" : "Solved", "good");
      const reason = `In the game: ${card.verdict.reason}`;
      return [outcome, reasonFor({ ...card.verdict, reason }), html("p", { id: "return", class: "faint small" }, `It comes back ${whenText(card.due)}.`)];
    }
    if (card.moves.length > card.leadIn) return [heading("Good. Keep going", "good"), html("p", {}, "Play it out to its gain.")];
    return [heading(`${capitalised(card.side)} to play`), html("p", {}, `In the game you played ${card.move}. Find a better move.`)];
  }

  #buttons() {
    const { card } = this.#view;
    const disabled = this.#isGrading;
    const reveal = button(() => this.#submit("give_up"), { id: "reveal", disabled }, "Show the answer");
    if (this.#refusal) return [button(() => this.#receive(this.#view), { id: "again", class: "primary" }, "Try again"), reveal];
    if (!card.rest) return reveal;
    const place = `analyse/${card.game.number}/${card.ply}/${card.side}`;
    return [
      button(() => this.#submit("next_card"), { id: "onward", class: "primary" }, "Next"),
      button(() => (location.hash = place), { id: "see-game" }, "See the game"),
    ];
  }

  #progressCard() {
    const { card, counts } = this.#view;
    const figure = (value, name) => html("div", {}, html("strong", {}, value), faint(name));
    return section(
      card.kind ?? "Practice",
      { id: "progress" },
      html("div", { class: "figures" }, figure(`${counts.due}`, "due again"), figure(`${counts.new}`, "new"), figure(`${counts.solved}/${counts.answered}`, "today")),
      actions(button(() => (location.hash = "practice"), { id: "finish" }, "Finish for now")),
    );
  }
}
