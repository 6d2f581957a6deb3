// One player's report. `games` are the headings of the games in it, each with the player's `sides`.
// `addressOf(game's number, ply, side)` is where a link to a position goes.

import { faint, html, meter, section, tableRow } from "./elements.js";
import { repertoireOf } from "./repertoire.js";
import { sortableTable } from "./sortable_table.js";
import { sideMark } from "./summary.js";
import { slipLegend } from "./verdicts.js";
import { SLIP_SYMBOLS, capitalised, counted, findableText, known, nameOf, otherSide, percent, resultText } from "./words.js";

const scoreOf = ({ wins, draws, losses }) => (100 * (wins + draws / 2)) / (wins + draws + losses || 1);
const resultsOf = ({ wins, draws, losses }) => `+${wins} =${draws} −${losses}`;
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

export function reportOf(report, games, addressOf) {
  const named = (tallies) => Object.entries(tallies).map(([name, tally]) => [capitalised(name), tally]);
  const lessons = report.lessons.map((moment) => momentItem(moment, addressOf));
  const phases = [...named(report.phases), ["Short of time", report.time_trouble]];
  return [
    html("h1", {}, `${report.name}: ${counted(report.overall.games, "game")}`),
    headlines(report.overall),
    html(
      "div",
      { class: "pair" },
      section("By colour", {}, tallyTable(named(report.colours), "Results", resultsOf), slipLegend()),
      section("By phase", {}, tallyTable(phases, "Moves", (tally) => tally.moves), slipLegend()),
    ),
    section("Kinds of mistake", {}, kindsOfMistake(games, addressOf)),
    section("Openings", {}, openings(report.openings, games, addressOf)),
    lessons.length > 0 && section("Most worth learning", {}, html("ol", { id: "lessons" }, lessons)),
    report.repertoire && section("Repertoire", {}, repertoireOf(report, addressOf)),
  ];
}

function headlines(overall) {
  const figure = (value, name) => html("div", { class: "card" }, html("strong", {}, value), faint(name));
  return html(
    "div",
    { class: "figures" },
    figure(resultsOf(overall), "wins, draws, losses"),
    figure(percent(overall.accuracy), "accuracy"),
    figure((overall.blunders / (overall.games || 1)).toFixed(1), "blunders a game"),
  );
}

function tallyTable(rows, title, valueOf) {
  const marks = Object.entries(SLIP_SYMBOLS).map(([slip, symbol]) => html("b", { class: slip }, symbol));
  const row = ([name, tally]) => {
    const slips = [tally.inaccuracies, tally.mistakes, tally.blunders];
    return tableRow("td", [name, valueOf(tally), percent(tally.accuracy), ...slips]);
  };
  const played = rows.filter(([, tally]) => tally.games);
  return html("table", {}, tableRow("th", ["", title, "Accuracy", ...marks]), played.map(row));
}

function momentItem({ game, ply, side, move, opponent, chances_lost: loss, reason, findable, rating }, addressOf) {
  const link = html("a", { href: addressOf(game, ply, side) }, `${move} against ${known(opponent) || capitalised(otherSide(side))}`);
  const cost = faint(` game ${game}, ${Math.round(loss)} points of chances lost`);
  return html("li", {}, link, cost, html("div", {}, reason, " ", findable != null && faint(findableText(findable, rating))));
}

function kindsOfMistake(games, addressOf) {
  const moments = games.flatMap((game) => {
    const own = game.mistakes.filter(({ side }) => game.sides.includes(side));
    return own.map((each) => ({ ...each, game: game.number }));
  });
  if (!moments.length) return html("p", {}, "There were no mistakes or blunders.");
  moments.sort((a, b) => b.worth - a.worth);
  const kinds = [...Map.groupBy(moments, (moment) => moment.habit)].map(([name, own]) => ({
    name: capitalised(name),
    moments: own,
    loss: sum(own.map((moment) => moment.chances_lost)),
    worth: sum(own.map((moment) => moment.worth)),
  }));
  const worst = Math.max(...kinds.map((kind) => kind.worth)) || 1;
  const worthCell = ({ worth }) => [meter({ lost: worth / worst }), html("span", { class: "figure" }, Math.round(worth))];
  const note = "Avoidable: the points of chances that other players of that rating would have kept.";
  const table = sortableTable({
    id: "habits",
    rows: kinds,
    columns: [
      { title: "Kind", value: (kind) => kind.name },
      { title: "Times", value: (kind) => kind.moments.length },
      { title: "Chances lost", value: (kind) => Math.round(kind.loss), isMinor: true },
      { title: "Avoidable", value: (kind) => kind.worth, cell: worthCell },
    ],
    sortedBy: 3,
    detailsOf: (kind) => html("ol", {}, kind.moments.map((moment) => momentItem(moment, addressOf))),
  });
  return [table, html("p", { class: "faint small" }, note)];
}

function openings(tallies, games, addressOf) {
  const gameItem = (game, side) => {
    const text = `Game ${game.number}, against ${nameOf(game.tags, otherSide(side))}`;
    const facts = faint(` ${resultText(game.result)} · accuracy ${percent(game.accuracy[side])}`);
    return html("li", {}, html("a", { href: addressOf(game.number, 0, side) }, text), facts);
  };
  const gamesOf = ({ name, side }) => {
    const own = games.filter((game) => game.opening === name && game.sides.includes(side));
    return html("ul", {}, own.map((game) => gameItem(game, side)));
  };
  const resultsCell = (tally) => {
    const [won, drawn, lost] = [tally.wins, tally.draws, tally.losses].map((count) => count / tally.games);
    return [meter({ won, drawn, lost }), html("span", { class: "figure wide" }, resultsOf(tally))];
  };
  // Counted in games, so that one lost game does not outrank an opening that keeps losing.
  const balance = (tally) => tally.wins - tally.losses;
  const [worst] = tallies.toSorted((a, b) => balance(a) - balance(b));
  const warning = worst && balance(worst) < 0 && [
    html("strong", { class: "blunder" }, "Worst: "),
    `${worst.name}, as ${capitalised(worst.side)}, with ${percent(scoreOf(worst))} from ${counted(worst.games, "game")}.`,
  ];
  const accuracy = (tally) => percent(tally.accuracy);
  const columns = [
    { title: "Opening", value: (tally) => tally.name, cell: ({ name, side }) => [sideMark(side), name, faint(` as ${capitalised(side)}`)] },
    { title: "Games", value: (tally) => tally.games, isMinor: true },
    { title: "Results", value: balance, cell: resultsCell, isLeastWorst: true },
    { title: "Accuracy", value: (tally) => tally.accuracy, cell: accuracy, isLeastWorst: true },
    { title: "Blunders", value: (tally) => tally.blunders, isMinor: true },
  ];
  return [
    warning && html("p", { id: "worst" }, warning),
    sortableTable({ id: "openings", rows: tallies, columns, sortedBy: 2, detailsOf: gamesOf }),
  ];
}
