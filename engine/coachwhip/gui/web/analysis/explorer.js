// What is known of a position apart from the search: its opening, the book, the tablebase, people.

import { button, faint, fill, html, meter, refill, section } from "../../../review/web/elements.js";
import { readMove } from "../../../review/web/moves.js";
import { sideToMove } from "../../../review/web/tree.js";
import { capitalised, otherSide, percent } from "../../../review/web/words.js";
import { prefer, session } from "../connection.js";

const LISTED_MOVES = 5;
const RATINGS_APART = 100;
const OUTCOME_STYLES = { win: "good", loss: "blunder" };

export class Explorer {
  #known = html("div", { class: "contents" });
  #people = html("div", { id: "people" });
  #onMove;

  constructor({ onMove, onRating }) {
    this.#onMove = onMove;
    const [least, most] = session.ratings;
    const ratings = Array.from({ length: (most - least) / RATINGS_APART + 1 }, (_, index) => least + index * RATINGS_APART);
    const onchange = ({ target }) => {
      prefer({ rating: Number(target.value) });
      onRating();
    };
    const options = ratings.map((rating) => html("option", { selected: rating === session.preferences.rating }, rating));
    const menu = html("select", { id: "rating", onchange }, options);
    const heading = html("label", { class: "rated" }, html("h2", {}, "Players rated"), menu);
    this.element = html("div", { class: "contents" }, html("section", { class: "card" }, heading, this.#people), this.#known);
  }

  // Until the new position's facts come, the old moves stay in sight and cannot be played.
  awaitNew() {
    this.#known.inert = this.#people.inert = true;
  }

  showFacts(node, { opening, book, tablebase }) {
    this.#known.inert = false;
    const name = opening && html("p", { id: "opening" }, opening);
    const bookMoves = book.length ? html("div", { id: "book" }, book.slice(0, LISTED_MOVES).map((each) => this.#share(each))) : faint("Out of the book");
    refill(
      this.#known,
      tablebase.length > 0 ? this.#results(node, tablebase) : (name || book.length > 0) && section("Opening book", {}, name, bookMoves),
    );
  }

  showPeople(moves) {
    this.#people.inert = false;
    fill(this.#people, moves.length ? moves.map((each) => this.#share(each)) : faint("There is no move to make"));
  }

  #share({ move, share }) {
    return this.#row(move, meter({ share }), faint(share < 0.005 ? "<1%" : percent(100 * share)));
  }

  #row(text, ...figures) {
    const move = readMove(text);
    return button(() => this.#onMove(move), { class: "option" }, html("strong", {}, move.san), figures);
  }

  #results(node, moves) {
    const mover = sideToMove(node);
    const winner = { win: mover, loss: otherSide(mover) }[moves[0].outcome];
    const mate = moves[0].mate ? `: mate in ${moves[0].mate}` : "";
    const otherwise = moves[0].outcome === "draw" ? "A draw" : "The fifty-move rule may decide";
    const row = ({ move, outcome, mate }) => {
      const words = mate ? `${capitalised(outcome)} in ${mate}` : capitalised(outcome);
      return this.#row(move, html("span", { class: OUTCOME_STYLES[outcome] ?? "faint" }, words));
    };
    const result = html("p", {}, winner ? `${capitalised(winner)} wins${mate}` : otherwise);
    return section("Tablebase", { id: "tablebase" }, result, html("div", { class: "scrolling" }, moves.map(row)));
  }
}
