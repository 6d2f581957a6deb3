// A reviewed game as a whole: who played, how well, and where it turned.

import { button, faint, html, section, tableRow } from "./elements.js";
import { labelOf, moverOf } from "./tree.js";
import { SIDES, SLIP_SYMBOLS, capitalised, counted, known, nameOf, percent, resultText } from "./words.js";

const SLIP_PLURALS = { inaccuracy: "Inaccuracies", mistake: "Mistakes", blunder: "Blunders" };

export const sideMark = (side) => html("span", { class: "side-mark", "data-side": side });

export function playersOf({ tags, result }) {
  const player = (side) => {
    const rating = known(tags[`${capitalised(side)}Elo`]);
    const name = html("strong", {}, nameOf(tags, side));
    return html("p", { "data-side": side }, sideMark(side), name, rating && faint(` ${rating}`));
  };
  const round = known(tags.Round) && `round ${tags.Round}`;
  const occasion = [resultText(result), ...[tags.Event, tags.Site, tags.Date].map(known), round];
  return [
    html("div", { id: "players" }, SIDES.map(player)),
    html("p", { id: "occasion", class: "faint small" }, occasion.filter(Boolean).join(" · ")),
  ];
}

// `line` is the game's nodes, and `onChoice` shows one of them.
export function summaryOf(summary, line, onChoice) {
  const place = ({ ply }) => button(() => onChoice(line[ply]), { class: "link" }, labelOf(line[ply]));
  const { opening, turning_point: turn } = summary;
  const left = opening?.left_at;
  const hurry = ([side, trouble]) => {
    if (!trouble) return null;
    const cost = `: ${counted(trouble.slips, "slip")} in ${counted(trouble.moves, "move")}`;
    return html("p", {}, `${capitalised(side)} was short of time from `, place(trouble.from), cost);
  };
  const departure = left && [`, left by ${capitalised(left.side)} at `, place(left)];
  return [
    countsOf(summary, line),
    opening && html("p", {}, `${opening.eco} ${opening.name}`, departure),
    turn && html("p", {}, "Turning point: ", place(turn)),
    Object.entries(summary.time_trouble).map(hurry),
  ];
}

function countsOf(summary, line) {
  const row = (name, valueFor) => tableRow("td", [name, ...SIDES.map(valueFor)]);
  const slipRow = ([slip, symbol]) => {
    const name = [SLIP_PLURALS[slip], " ", html("b", { class: slip }, symbol)];
    return row(name, (side) => line.filter((node) => node.slip === slip && moverOf(node) === side).length);
  };
  const pawns = (centipawns) => (centipawns === null ? "–" : (centipawns / 100).toFixed(2));
  return html(
    "table",
    { id: "counts" },
    tableRow("th", ["", ...SIDES.map((side) => [sideMark(side), capitalised(side)])]),
    row("Accuracy", (side) => html("strong", {}, percent(summary.accuracy[side]))),
    Object.entries(SLIP_SYMBOLS).map(slipRow),
    row("Pawns lost a move", (side) => pawns(summary.average_loss[side])),
  );
}

export function momentsOf(nodes, onChoice) {
  const moment = (node) => {
    const verdict = html("strong", { class: node.slip }, `${labelOf(node)} ${capitalised(node.slip)}`);
    const where = node.home === node ? "" : " in a variation";
    const scores = html("span", { class: "scores faint small" }, `${node.parent.score} → ${node.score}${where}`);
    return button(() => onChoice(node), {}, verdict, " ", scores, html("span", { class: "why" }, node.reason));
  };
  const slips = nodes.filter((node) => node.slip);
  const list = slips.length ? slips.map(moment) : html("p", {}, "Neither side slipped.");
  return section("Critical moments", { id: "moments" }, list);
}
