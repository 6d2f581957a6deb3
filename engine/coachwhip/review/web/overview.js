// What is drawn once for a game: the summary, the graph, the moves and the critical moments.

const GRAPH = { width: 600, height: 120, margin: 6 };

const known = (value) => (value && /[^?.\s-]/.test(value) ? value.replaceAll(".??", "") : "");
const nameOf = (game, side) => known(game.tags[capitalised(side)]) || capitalised(side);
const titleOf = (game) => `${nameOf(game, "white")} – ${nameOf(game, "black")}`;

function link(node, attributes, ...children) {
  return button(() => show(node), { ...attributes, "data-node": node.id }, ...children);
}

function graphX(game, ply) {
  const span = GRAPH.width - 2 * GRAPH.margin;
  return GRAPH.margin + (span * ply) / Math.max(game.line.length - 1, 1);
}

function drawGraph(game) {
  const { width, height, margin } = GRAPH;
  const x = (node) => graphX(game, node.ply);
  const y = (node) => height - margin - ((height - 2 * margin) * node.chances) / 100;
  const curve = game.line.map((node) => `L${x(node)},${y(node)}`).join("");
  fill("graph", [
    svg("path", { class: "area", d: `M0,${height}V${y(game.line[0])}${curve}H${width}V${height}Z` }),
    svg("path", { class: "level", d: `M0,${height / 2}H${width}` }),
    svg("path", { class: "cursor", id: "cursor" }),
    ...game.slips.map((node) => svg("circle", { class: node.slip, cx: x(node), cy: y(node), r: 6 })),
  ]);
}

function nodeUnder(game, event) {
  const box = byId("graph").getBoundingClientRect();
  const x = ((event.clientX - box.left) / box.width) * GRAPH.width;
  const distance = (node) => Math.abs(graphX(game, node.ply) - x);
  return game.line.reduce((best, node) => (distance(node) < distance(best) ? node : best));
}

function countsOf(game, side) {
  const own = game.slips.filter((node) => sideOf(node) === side);
  const rating = known(game.tags[`${capitalised(side)}Elo`]);
  return row("td", [
    nameOf(game, side) + (rating && ` (${rating})`),
    percent(game.accuracy[side]),
    game.average_loss[side] ?? "–",
    ...Object.keys(SLIP_SYMBOLS).map((slip) => own.filter((node) => node.slip === slip).length),
  ]);
}

function factsOf(game) {
  const place = ({ ply }) => link(game.line[ply], {}, labelOf(game.line[ply]));
  const { opening, turning_point: turn } = game;
  const departure = opening?.left_at ? [`, left by ${capitalised(opening.left_at.side)} at `, place(opening.left_at)] : [];
  const hurried = Object.entries(game.time_trouble).filter(([, trouble]) => trouble);
  return [
    opening && html("p", {}, `${opening.eco} ${opening.name}`, ...departure),
    turn && html("p", {}, "Turning point: ", place(turn)),
    ...hurried.map(([side, { from, moves, slips }]) => {
      const cost = `: ${counted(slips, "slip")} in ${counted(moves, "move")}`;
      return html("p", {}, `${capitalised(side)} was short of time from `, place(from), cost);
    }),
  ];
}

// Only the current move is a tab stop, as the arrow keys reach the rest of the game.
function scoresheetOf(game) {
  return game.line.flatMap((node) => {
    const isNumbered = node.ply === 1 || node.parent?.asides.length > 0;
    const style = node.slip ?? (node.isOnlyMove ? "good" : "");
    const asides = node.asides.map((aside, index) => {
      if (typeof aside === "string") return aside;
      const isFirst = typeof node.asides[index - 1] === "string";
      return link(aside, isFirst ? {} : { tabindex: -1 }, labelOf(aside, isFirst));
    });
    return [
      node.move && link(node, { class: style, tabindex: -1 }, labelOf(node, isNumbered)),
      asides.length > 0 && html("span", { class: "aside" }, ...asides),
    ];
  });
}

function momentOf(node) {
  const verdict = html("strong", { class: node.slip }, `${labelOf(node)} ${capitalised(node.slip)}`);
  const scores = html("span", { class: "faint" }, ` ${node.parent.score} → ${node.score}`);
  return link(node, {}, verdict, scores, html("div", {}, node.reason));
}

function drawOverview(game) {
  const { Event, Site, Date, Round } = game.tags;
  const occasion = [known(Event), known(Site), known(Date), known(Round) && `round ${Round}`];
  const loss = html("span", { title: "Average loss, in centipawns" }, "Loss");
  byId("players").textContent = titleOf(game);
  byId("occasion").textContent = [game.result.replace("*", ""), ...occasion].filter(Boolean).join(" · ");
  drawGraph(game);
  fill("counts", [
    row("th", ["", "Accuracy", loss, ...slipHeadings()]),
    countsOf(game, "white"),
    countsOf(game, "black"),
  ]);
  fill("facts", factsOf(game));
  fill("moves", scoresheetOf(game));
  fill("moments", game.slips.length ? game.slips.map(momentOf) : ["Neither side slipped."]);
}
