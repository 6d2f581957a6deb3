// The review's page: shows the game, the report or the broken game that the address names.

import { addressParts } from "../address.js";
import { fill, html } from "../elements.js";
import { listenToKeys } from "../keys.js";
import { showNotice } from "../notices.js";
import { reportOf } from "../report.js";
import { capitalised, resultText, titleOf } from "../words.js";
import { GameView } from "./game_view.js";

const recordsOf = (kind) => [...document.querySelectorAll(`script[data-kind="${kind}"]`)];
const headings = recordsOf("heading").map((script) => ({ ...JSON.parse(script.textContent), script }));
const [report] = recordsOf("report").map((script) => JSON.parse(script.textContent));
const [article, menu, reportButton] = ["article", "games", "open-report"].map((id) => document.getElementById(id));
const gameView = new GameView();
let shownHeading = null;

function showArticle(title, children) {
  document.title = title;
  gameView.element.hidden = true;
  article.hidden = false;
  fill(article, children).scrollTo(0, 0);
  article.focus(); // So that Page Down scrolls it.
}

function showReport() {
  const games = headings.filter((heading) => heading.sides?.length);
  showArticle(report.name, reportOf(report, games, (...place) => `#${place.join("/")}`));
}

function showBrokenGame({ number, fault, text }) {
  showArticle(`Game ${number}`, [
    html("h1", {}, `Game ${number} could not be read`),
    html("p", { class: "blunder" }, `${capitalised(fault)}.`),
    html("pre", { class: "card" }, text),
  ]);
}

function showGame(heading, id, side) {
  document.title = titleOf(heading.tags);
  article.hidden = true;
  gameView.element.hidden = false;
  // A game's body is parsed only now, which is what keeps a page of many games quick.
  if (gameView.heading !== heading) gameView.load(heading, JSON.parse(heading.script.nextElementSibling.textContent));
  gameView.open(id, side);
}

// "#3/24/black" is game 3 after 24 plies, from Black's side. With no address, the report opens.
function followAddress() {
  const [number, id, side] = addressParts();
  const named = headings.find((heading) => `${heading.number}` === number);
  if (!named && number && !(report && number === "report")) {
    showNotice(`There is no game ${number} on this page, which ends with game ${headings.at(-1).number}.`);
  }
  shownHeading = named ?? (report ? null : (headings.find((each) => !each.fault) ?? headings[0]));
  menu.value = shownHeading?.number ?? "";
  if (!shownHeading) showReport();
  else if (shownHeading.fault) showBrokenGame(shownHeading);
  else showGame(shownHeading, named && id, side);
}

function turnBy(step) {
  const heading = headings[headings.indexOf(shownHeading) + step];
  if (heading) location.hash = heading.number;
}

function optionFor({ number, tags, result, fault }) {
  const title = fault ? `Not read: ${fault}` : `${titleOf(tags)}  ${resultText(result)}`;
  return html("option", { value: number }, `${number}. ${title}`);
}

const openReport = () => report && (location.hash = "report");
const pageKeys = { "[": () => turnBy(-1), "]": () => turnBy(1), r: openReport };

fill(menu, report && html("option", { value: "", disabled: "" }, "Choose a game"), headings.map(optionFor));
menu.addEventListener("change", () => (location.hash = menu.value));
reportButton.hidden = !report;
reportButton.addEventListener("click", openReport);
article.before(gameView.element);
listenToKeys(() => ({ ...pageKeys, ...(article.hidden ? gameView.keys : {}) }));
window.addEventListener("hashchange", followAddress);
followAddress();
