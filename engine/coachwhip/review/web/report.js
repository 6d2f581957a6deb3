// The pages that have no board: a player's report, and a game that could not be read.

function tallyTable(title, rows, hasResults = true) {
  const cells = ([name, tally]) => [
    name,
    hasResults ? `+${tally.wins} =${tally.draws} −${tally.losses}` : tally.moves,
    percent(tally.accuracy),
    tally.inaccuracies,
    tally.mistakes,
    tally.blunders,
  ];
  return [
    html("h2", {}, title),
    html(
      "table",
      {},
      row("th", ["", hasResults ? "Results" : "Moves", "Accuracy", ...slipHeadings()]),
      ...rows.filter(([, tally]) => tally.games).map((each) => row("td", cells(each))),
    ),
  ];
}

function momentLink({ game, move, link }) {
  return html("a", { href: link }, `game ${game}, ${move}`);
}

function reportOf(report) {
  const named = (tallies) => Object.entries(tallies).map(([name, tally]) => [capitalised(name), tally]);
  const habit = ({ name, count, examples }) => {
    const links = examples.flatMap((moment, index) => [index ? "; " : "", momentLink(moment)]);
    return html("li", {}, html("strong", {}, capitalised(name)), `, ${counted(count, "time")}: `, ...links);
  };
  const moment = (each) => {
    const cost = ` against ${each.opponent}, ${Math.round(each.chances_lost)} points of chances lost`;
    return html("li", {}, momentLink(each), html("span", { class: "faint" }, cost), html("div", {}, each.reason));
  };
  const openings = report.openings.map((each) => [`${each.name}, as ${capitalised(each.side)}`, each]);
  return [
    html("h1", {}, `${report.name}: ${counted(report.overall.games, "game")}`),
    ...tallyTable("By colour", [...named(report.colours), ["Both", report.overall]]),
    ...tallyTable("By phase", [...named(report.phases), ["Short of time", report.time_trouble]], false),
    html("h2", {}, "Kinds of mistake"),
    html("ul", { id: "habits" }, ...report.habits.map(habit)),
    html("h2", {}, "Costliest moments"),
    html("ol", { id: "costliest" }, ...report.costliest.map(moment)),
    ...tallyTable("By opening", openings),
  ];
}

function faultOf({ number, fault, text }) {
  return [
    html("h1", {}, `Game ${number} could not be read`),
    html("p", { class: "blunder" }, `${capitalised(fault)}.`),
    html("pre", {}, text),
  ];
}
