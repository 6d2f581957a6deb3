// The player's report over all the reviewed games, as the review's page shows it.

import { fill, html } from "../../../review/web/elements.js";
import { reportOf } from "../../../review/web/report.js";
import { call, onEvent } from "../connection.js";
import { emptyCard, playerChoice } from "./player_choice.js";

export class ReportScreen {
  element = html("main", { id: "article", class: "article", tabindex: -1 });

  constructor() {
    onEvent("library", () => this.element.isConnected && this.open());
    onEvent("review", ({ waiting }) => this.element.isConnected && !waiting && this.open());
  }

  async open() {
    const [own, players] = await Promise.all([call("report"), call("players")]);
    fill(this.element, own ? contentsOf(own, players) : noReport(players));
    this.element.focus(); // So that Page Down scrolls it.
  }
}

function contentsOf({ report, games }, players) {
  const [title, ...rest] = reportOf(report, games, (...place) => `#analyse/${place.join("/")}`);
  const practise = html("a", { id: "practise", class: "button primary", href: "#practice" }, "Practise");
  return [html("div", { class: "masthead" }, title, playerChoice(players), practise), rest];
}

function noReport(players) {
  if (players.names.length && !players.player) {
    return emptyCard("Whose report?", "Say which of the players in your games is you.", playerChoice(players));
  }
  const link = html("a", { class: "button primary", href: "#games" }, "Go to your games");
  return emptyCard("No report yet", "It is made from the reviewed games that have your name.", playerChoice(players), link);
}
