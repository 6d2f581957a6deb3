// What is due for practice, and how each kind of mistake has gone.

import { button, faint, fill, html, section } from "../../../review/web/elements.js";
import { capitalised, percent } from "../../../review/web/words.js";
import { call, onEvent } from "../connection.js";
import { emptyCard, playerChoice } from "../library/player_choice.js";

const DAY_MILLISECONDS = 86_400_000;

// Such as "in 10 minutes" or "tomorrow", for a time in seconds.
export function whenText(time) {
  const minutes = Math.max(1, Math.round((time - Date.now() / 1000) / 60));
  const [count, unit] = minutes < 60 ? [minutes, "minute"] : minutes < 23 * 60 ? [minutes / 60, "hour"] : [minutes / 1440, "day"];
  return new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(Math.round(count), unit);
}

async function beginPractice(kind) {
  await call("begin_practice", kind);
  location.hash = "card";
}

export class DeckScreen {
  element = html("main", { class: "article deck", tabindex: -1 });

  constructor() {
    for (const name of ["library", "card"]) onEvent(name, () => this.element.isConnected && this.open());
    onEvent("review", ({ waiting }) => this.element.isConnected && !waiting && this.open());
  }

  async open() {
    const [deck, players] = await Promise.all([call("deck"), call("players")]);
    fill(this.element, deck.cards ? deckContents(deck, players) : noCards(players));
  }

  close() {
    fill(this.element);
  }
}

function noCards(players) {
  if (players.names.length && !players.player) {
    return emptyCard("Whose mistakes?", "Say which of the players in your games is you.", playerChoice(players));
  }
  const words = "Each mistake in your reviewed games becomes a card, which comes back until you know it.";
  return emptyCard("Nothing to practise yet", words, playerChoice(players), html("a", { class: "button primary", href: "#games" }, "Go to your games"));
}

function deckContents(deck, players) {
  const figure = (id, value, name) => html("div", { id, class: "card" }, html("strong", {}, value), faint(name));
  const isReady = deck.due + deck.new > 0;
  const words = isReady ? "Those that have come back go first, then the new ones most worth learning." : `Nothing is due. The next card comes back ${whenText(deck.next)}.`;
  const start = isReady && button(() => beginPractice(null), { id: "start", class: "button primary" }, "Start practising");
  return [
    html("div", { class: "masthead" }, html("h1", {}, "Practice"), playerChoice(players)),
    html(
      "div",
      { class: "figures" },
      figure("due", `${deck.due}`, "due again"),
      figure("unseen", `${deck.new}`, "new"),
      figure("today", `${deck.solved} of ${deck.answered}`, "solved today"),
    ),
    html("section", { class: "card working" }, html("p", { id: "outlook" }, words), start),
    deck.forecast.some(Boolean) && section("Coming back", {}, forecastChart(deck.forecast)),
    section("Kinds of mistake", {}, kindsTable(deck), html("p", { class: "faint small" }, "An arrow leads from the earlier months or weeks to the latest.")),
  ];
}

// Each bar has a `share` of the full height, or null for no data, and a `title`.
function barsOf(bars, style) {
  const bar = ({ share, title }) => {
    const span = html("span", { title, class: share === null && "blank" });
    span.style.height = `${100 * (share ?? 0)}%`;
    return span;
  };
  return html("span", { class: `bars ${style}`, role: "img", "aria-label": bars.map(({ title }) => title).join("; ") }, bars.map(bar));
}

function forecastChart(counts) {
  const dayName = (ahead) => (ahead ? new Date(Date.now() + ahead * DAY_MILLISECONDS).toLocaleDateString("en", { weekday: "short" }) : "Today");
  const column = (count, ahead) => {
    const bar = barsOf([{ share: count / Math.max(...counts), title: `${count}` }], "solved");
    return html("div", {}, bar, html("strong", {}, count), faint(dayName(ahead)));
  };
  return html("div", { id: "forecast" }, counts.map(column));
}

// Each period is a `count` out of a `total`, and the rate `full` is a whole bar. The figures set the
// latest against all before it.
function trendOf(periods, full, style, format) {
  const active = periods.filter(({ total }) => total);
  if (!active.length) return faint("–");
  const rateOf = (some) => some.reduce((all, { count }) => all + count, 0) / some.reduce((all, { total }) => all + total, 0);
  const bars = periods.map((each) => ({ share: each.total ? rateOf([each]) / full : null, title: each.title }));
  const figures = [active.slice(0, -1), active.slice(-1)].filter((some) => some.length).map(rateOf).map(format);
  return [barsOf(bars, style), html("span", { class: "trend" }, figures.join(" → "))];
}

function kindsTable({ kinds, months, weeks }) {
  const worstRate = Math.max(0, ...months.flatMap((month) => Object.values(month.kinds).map((count) => count / month.games))) || 1;
  const inGames = (name) => {
    const period = ({ month, games, kinds: { [name]: count = 0 } }) => ({ count, total: games, title: `${month}: ${count} in ${games} games` });
    return trendOf(months.map(period), worstRate, "made", (rate) => rate.toFixed(2));
  };
  const inPractice = (name) => {
    const period = ({ monday, kinds: { [name]: [count, total] = [0, 0] } }) => ({ count, total, title: `Week of ${monday}: ${count} of ${total}` });
    return trendOf(weeks.map(period), 1, "solved", (rate) => percent(100 * rate));
  };
  const row = ({ name, ready, cards }) => {
    const practise = button(() => beginPractice(name), { class: "link", disabled: !ready }, capitalised(name));
    const cells = [[practise, faint(`${ready} of ${cards} ready`)], inGames(name), inPractice(name)];
    return html("tr", {}, cells.map((cell) => html("td", {}, cell)));
  };
  const heading = (title, note) => html("th", {}, title, html("br"), html("small", {}, note));
  const head = html("tr", {}, heading("Kind", "most worth learning first"), heading("Per game", "by month"), heading("Solved", "by week"));
  return html("table", { id: "kinds" }, head, kinds.map(row));
}
