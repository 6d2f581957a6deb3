// The list of games, and the review of those that have none.

import { button, faint, html, icon, meter, refill } from "../../../review/web/elements.js";
import { SIDES, counted, known, percent, resultText, titleOf } from "../../../review/web/words.js";
import { call, onEvent, session } from "../connection.js";
import { confirmFirst } from "../dialogs.js";
import { askForGames } from "../transfers.js";
import { aliasChoice, emptyCard, playerChoice } from "./player_choice.js";

const GAMES_A_PAGE = 50;

export class GamesScreen {
  element = html("main", { class: "article", tabindex: -1 });
  keys = { o: askForGames };
  #games = [];
  #players = null;
  #shownCount = GAMES_A_PAGE;

  constructor() {
    onEvent("library", () => this.element.isConnected && this.open());
    onEvent("review", ({ finished, waiting }) => {
      if (!this.element.isConnected) return;
      if (finished && !waiting) location.hash = "report";
      else this.open();
    });
  }

  async open() {
    [this.#games, this.#players] = await Promise.all([call("games"), call("players")]);
    this.#draw();
  }

  #draw() {
    const games = this.#games;
    const add = (style) => button(askForGames, { id: "open", class: `button ${style}` }, "Add games");
    if (!games.length) {
      const words = "Paste games or open a PGN file, such as your export from Lichess or Chess.com. Their mistakes become your practice.";
      return refill(this.element, emptyCard("No games yet", words, add("primary")));
    }
    const showMore = () => {
      this.#shownCount += 4 * GAMES_A_PAGE;
      this.#draw();
    };
    const more = games.length > this.#shownCount && button(showMore, { id: "more", class: "button" }, "Show more");
    refill(
      this.element,
      html("div", { class: "masthead" }, html("h1", {}, counted(games.filter((game) => !game.isBoard).length, "game")), playerChoice(this.#players), add("")),
      aliasChoice(this.#players),
      this.#reviewCard(),
      html("section", { id: "library", class: "card" }, games.slice(0, this.#shownCount).map(gameRow), more),
    );
  }

  #reviewCard() {
    const { done, waiting } = session.review;
    if (waiting) {
      const words = `Reviewing game ${done + 1} of ${done + waiting}`;
      const progress = html("p", { id: "progress" }, words, meter({ done: done / (done + waiting) }));
      return html("section", { class: "card working" }, progress, button(() => call("stop_review"), { id: "stop", class: "button" }, "Stop"));
    }
    const count = this.#games.filter((game) => !game.accuracy && !game.isBoard && game.plies).length;
    const start = button(() => call("review_all"), { id: "review", class: "button primary" }, `Review ${counted(count, "game")}`);
    const words = html("p", {}, "A review finds each mistake and its reason, for your report and your practice.");
    return count > 0 && html("section", { class: "card working" }, words, start);
  }
}

function gameRow({ number, tags, result, day, opening, accuracy, plies, firstMoves, isBoard, isWaiting }) {
  const title = isBoard ? "Analysis board" : titleOf(tags);
  const facts = [isBoard ? day : known(tags.Date), isBoard ? firstMoves : (opening ?? counted(Math.ceil(plies / 2), "move"))];
  const state = accuracy ? SIDES.map((side) => percent(accuracy[side])).join(" – ") : isWaiting && "Waiting";
  const remove = () => {
    const detail = "Its review, your variations and its cards go too. No file of yours is changed.";
    confirmFirst(`Remove ${title}?`, detail, "Remove", () => call("remove_game", number));
  };
  return html(
    "div",
    { class: "listed" },
    html(
      "a",
      { id: `game-${number}`, href: `#analyse/${number}` },
      html("p", {}, html("strong", {}, title), html("br"), faint(facts.filter(Boolean).join(" · "))),
      html("p", { class: "outcome" }, html("strong", {}, resultText(result)), html("br"), html("span", { class: "faint", title: accuracy && "Accuracy" }, state)),
    ),
    button(remove, { id: `remove-${number}`, class: "tool", title: "Remove", "aria-label": `Remove ${title}` }, icon("delete")),
  );
}
