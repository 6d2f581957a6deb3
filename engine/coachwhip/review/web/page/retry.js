// "Try again": the player moves in the position before a slip, and any move that is no slip will do.

import { actions, button, faint, html, meter } from "../elements.js";
import { readMove } from "../moves.js";
import { labelOf, moverOf, nodeAfter } from "../tree.js";
import { SLIP_SYMBOLS, capitalised, withArticle } from "../words.js";
import { remarkWords, returnButton } from "./remark.js";

export class Retry {
  #view;
  #slips;
  #index = 0;
  #missed = new Set(); // The slips that were not put right at the first try.
  #tried = null; // The option on the board.
  #complaint = "";
  #isOver = false;

  constructor(view, slips) {
    this.#view = view;
    this.#slips = slips;
  }

  get slip() {
    return this.#slips[this.#index];
  }

  movesOnOffer() {
    return this.#tried || this.#isOver ? null : this.slip.options.map(({ move }) => readMove(move));
  }

  answer(move) {
    const option = this.slip.options.find((each) => readMove(each.move).uci === move.uci);
    if (option.slip) this.#missed.add(this.slip);
    this.#update({ ...option, move, reply: option.reply && readMove(option.reply) });
  }

  complain(words) {
    this.#update(null, words);
  }

  showAnswer() {
    if (!this.#isSolved) this.#missed.add(this.slip);
    this.#view.show(this.slip.crossroads);
  }

  position() {
    if (!this.#tried) return this.slip.retry;
    const { move, reply, slip } = this.#tried;
    const badge = { kind: slip ?? "good", symbol: SLIP_SYMBOLS[slip] ?? "✓" };
    const arrows = slip ? [{ kind: "threat", move: reply }] : [];
    return { ...nodeAfter(this.slip.parent, move), badge, arrows };
  }

  remark() {
    if (this.#isOver) return this.#ending();
    const tried = this.#tried;
    const task = `${labelOf(this.slip)} was played. Find a better move for ${capitalised(moverOf(this.slip))}.`;
    const style = tried && (tried.slip ?? "good");
    const feedback = html("p", { id: "feedback", class: style }, tried ? this.#feedback() : this.#complaint || task);
    return [
      remarkWords(this.#progress(), feedback),
      actions(
        !tried && this.#view.input.box,
        tried?.slip && button(() => this.#update(null), { id: "again", class: "primary" }, "Try again"),
        this.#isSolved && this.onwardButton(),
        button(() => this.showAnswer(), { id: "better" }, this.#isSolved ? "Best line" : "Answer"),
        returnButton(this.#view),
      ),
    ];
  }

  onwardButton() {
    if (this.#slips.length === 1) return null;
    const text = this.#index + 1 < this.#slips.length ? "Next mistake" : "Finish";
    return button(() => this.#goOn(), { id: "onward", class: "primary" }, text);
  }

  get #isSolved() {
    return Boolean(this.#tried) && !this.#tried.slip;
  }

  #update(tried, complaint = "") {
    this.#tried = tried;
    this.#complaint = complaint;
    this.#view.draw();
  }

  #goOn() {
    if (this.#index + 1 < this.#slips.length) this.#index += 1;
    else this.#isOver = true;
    this.#tried = null;
    this.#complaint = "";
    this.#view.show(this.slip.retry);
  }

  #progress() {
    const count = this.#slips.length;
    const done = this.#index + (this.#isSolved ? 1 : 0);
    const words = faint(`Mistake ${this.#index + 1} of ${count} `);
    return count > 1 && html("p", { id: "progress", class: "small" }, words, meter({ done: done / count }));
  }

  #feedback() {
    const { move, reply, score, slip } = this.#tried;
    const best = this.slip.lines.better[0].move;
    const bestScore = this.slip.parent.score;
    if (move.uci === this.slip.move.uci) return `${move.san} is the move of the game. Look for another.`;
    if (slip) return `${move.san} is ${withArticle(slip)} (${score})${reply ? `: the reply is ${reply.san}` : ""}.`;
    if (move.uci === best.uci) return `${move.san} is the best move (${score}).`;
    if (score === bestScore) return `${move.san} is as good as Coachwhip's ${best.san} (${score}).`;
    return `${move.san} is good (${score}). Coachwhip plays ${best.san} (${bestScore}).`;
  }

  #ending() {
    const missed = this.#slips.filter((slip) => this.#missed.has(slip));
    const count = this.#slips.length;
    const words = `That is all. You found ${count - missed.length} of ${count} at the first try.`;
    const again = button(() => this.#view.practise(missed), { id: "repeat", class: "primary" }, "Repeat the rest");
    return [remarkWords(html("p", { id: "feedback" }, words)), actions(missed.length > 0 && again, returnButton(this.#view))];
  }
}
