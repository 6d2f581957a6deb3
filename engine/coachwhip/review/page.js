"use strict";

// Text reaches the page only through `append` and `textContent`, so a name can never be markup.

const SQUARE = 45;
const GRAPH = { width: 600, height: 140, margin: 6 };
const MEN = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const SLIPS = { inaccuracy: "Inaccuracies", mistake: "Mistakes", blunder: "Blunders" };

const games = [...document.querySelectorAll('script[type="application/json"]')].map((script) =>
  JSON.parse(script.textContent),
);
// `detour` counts the moves played of the better line, and is 0 in the game itself.
const view = { game: games[0], step: 0, detour: 0, isFlipped: false };

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS(byId("board").namespaceURI, tag), attributes, children);
}

function link(step, detour, attributes, ...children) {
  const button = html("button", { ...attributes, "data-place": [step, detour] }, ...children);
  button.onclick = () => show(step, detour);
  return button;
}

const known = (value) => (value && /[^?.\s-]/.test(value) ? value.replaceAll(".??", "") : "");
const nameOf = (game, side) => known(game.tags[side]) || side;
const titleOf = (game) => `${nameOf(game, "White")} – ${nameOf(game, "Black")}`;
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
const labelOf = (step) => step.label + (step.symbol ?? "");

function cornerOf(square) {
  const seen = view.isFlipped ? 63 - square : square;
  return { x: (seen % 8) * SQUARE, y: (7 - (seen >> 3)) * SQUARE };
}

function arrow([origin, target]) {
  const [from, to] = [cornerOf(origin), cornerOf(target)];
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return svg("path", {
    class: "arrow",
    d: `M10,-4H${length - 18}V-12L${length},0L${length - 18},12V4H10Z`,
    transform: `translate(${from.x + SQUARE / 2},${from.y + SQUARE / 2}) rotate(${angle})`,
  });
}

function drawBoard(position) {
  const ranks = position.fen.replace(/\d/g, (count) => ".".repeat(count)).split("/");
  const shapes = [...ranks.reverse().join("")].flatMap((letter, square) => {
    const [file, rank, { x, y }] = [square % 8, square >> 3, cornerOf(square)];
    const box = { x, y, width: SQUARE, height: SQUARE };
    const man = `#${letter < "a" ? "white" : "black"}-${MEN[letter.toLowerCase()]}`;
    return [
      svg("rect", { ...box, class: (file + rank) % 2 ? "light" : "dark" }),
      position.squares?.includes(square) && svg("rect", { ...box, class: "moved" }),
      x === 0 && svg("text", { x: 1.5, y: y + 8 }, rank + 1),
      y === 7 * SQUARE && svg("text", { x: x + 39, y: y + 43 }, "abcdefgh"[file]),
      letter !== "." && svg("use", { href: man, x, y }),
    ];
  });
  if (position.better) shapes.push(arrow(position.better[0].squares));
  byId("board").replaceChildren(...shapes.filter(Boolean));
}

function drawGraph() {
  const { width, height, margin } = GRAPH;
  const steps = view.game.steps;
  const x = (index) => margin + ((width - 2 * margin) * index) / Math.max(steps.length - 1, 1);
  const y = (step) => height - margin - ((height - 2 * margin) * step.chances) / 100;
  const curve = steps.map((step, index) => `L${x(index)},${y(step)}`).join("");
  const dot = (step, index) => svg("circle", { class: step.slip, cx: x(index), cy: y(step), r: 5 });
  byId("graph").replaceChildren(
    svg("path", { class: "area", d: `M0,${height}V${y(steps[0])}${curve}H${width}V${height}Z` }),
    svg("path", { class: "level", d: `M0,${height / 2}H${width}` }),
    svg("path", { class: "cursor", d: `M${x(view.step)},0V${height}` }),
    ...steps.flatMap((step, index) => (step.slip ? [dot(step, index)] : [])),
  );
}

function drawRemark(step) {
  const before = view.game.steps[view.step - 1];
  const facts = ` ${step.score} · White's chances ${Math.round(step.chances)}%`;
  const heading = html("strong", { class: step.slip ?? "" }, before ? labelOf(step) : "Start");
  const lines = [html("p", {}, heading, html("span", { class: "faint" }, facts))];
  if (step.slip) {
    const line = step.better.map((move, index) => link(view.step, index + 1, {}, move.label));
    lines.push(html("p", {}, `${capitalised(step.slip)}. Better is`, ...line, ` (${before.score})`));
  }
  if (step.comment) lines.push(html("p", {}, html("em", {}, step.comment)));
  byId("remark").replaceChildren(...lines);
}

function show(index, detour = 0) {
  view.step = Math.max(0, Math.min(index, view.game.steps.length - 1));
  view.detour = detour;
  const step = view.game.steps[view.step];
  drawBoard(detour ? step.better[detour - 1] : step);
  drawGraph();
  drawRemark(step);
  for (const button of document.querySelectorAll("[data-place]")) {
    const isHere = [`${view.step},0`, `${view.step},${detour}`].includes(button.dataset.place);
    if (isHere) button.setAttribute("aria-current", "true");
    else button.removeAttribute("aria-current");
  }
  const current = document.querySelector("#moves [aria-current]");
  byId("moves").scrollTop = (current?.offsetTop ?? 0) - byId("moves").clientHeight / 2;
}

function walk(by) {
  if (!view.detour) show(view.step + by);
  else show(view.step, Math.min(view.detour + by, view.game.steps[view.step].better.length));
}

function countsOf(game, side) {
  const own = game.steps.filter((step) => step.white === (side === "White"));
  const counts = Object.keys(SLIPS).map((slip) => own.filter((step) => step.slip === slip).length);
  return html("tr", {}, ...[nameOf(game, side), ...counts].map((cell) => html("td", {}, cell)));
}

function momentOf(step, index, steps) {
  if (!step.slip) return [];
  return link(
    index,
    0,
    {},
    html("strong", { class: step.slip }, labelOf(step)),
    html("span", { class: step.slip }, capitalised(step.slip)),
    html("span", { class: "faint" }, `${steps[index - 1].score} → ${step.score}`),
    html("span", {}, `best ${step.better[0].label}`),
  );
}

function moveOf(step, index) {
  if (!index) return [];
  const text = step.white || index === 1 ? labelOf(step) : step.san + (step.symbol ?? "");
  return link(index, 0, { class: step.slip ?? "" }, text);
}

function openGame(index, step = 0) {
  const game = (view.game = games[index]);
  const { Event, Site, Date, Round } = game.tags;
  const occasion = [known(Event), known(Site), known(Date), known(Round) && `round ${Round}`];
  const headings = Object.entries(SLIPS).map(([slip, name]) => html("th", { class: slip }, name));
  const moments = game.steps.flatMap(momentOf);
  byId("games").selectedIndex = index;
  document.title = byId("players").textContent = titleOf(game);
  byId("occasion").textContent = [game.result.replace("*", ""), ...occasion].filter(Boolean).join(" · ");
  byId("counts").replaceChildren(
    html("tr", {}, html("th", {}), ...headings),
    countsOf(game, "White"),
    countsOf(game, "Black"),
  );
  byId("moments").replaceChildren(...(moments.length ? moments : ["Neither side slipped."]));
  byId("moves").replaceChildren(...game.steps.flatMap(moveOf));
  show(step);
}

const ACTIONS = {
  first: () => show(0),
  previous: () => walk(-1),
  next: () => walk(1),
  last: () => show(Infinity),
  flip: () => {
    view.isFlipped = !view.isFlipped;
    show(view.step, view.detour);
  },
};
const KEYS = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "last", f: "flip" };

for (const [id, action] of Object.entries(ACTIONS)) byId(id).onclick = action;
document.onkeydown = (event) => {
  if (KEYS[event.key] && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    ACTIONS[KEYS[event.key]]();
  }
};
byId("graph").onclick = (event) => {
  const box = byId("graph").getBoundingClientRect();
  const x = ((event.clientX - box.left) / box.width) * GRAPH.width - GRAPH.margin;
  show(Math.round((x / (GRAPH.width - 2 * GRAPH.margin)) * (view.game.steps.length - 1)));
};
for (const game of games) {
  byId("games").append(html("option", {}, `${game.number}. ${titleOf(game)}  ${game.result}`));
}
byId("games").hidden = games.length < 2;
byId("games").onchange = () => openGame(byId("games").selectedIndex);

// An address that ends in #3/24 opens game 3 after 24 plies.
window.onhashchange = () => {
  const [number, step] = location.hash.slice(1).split("/").map(Number);
  openGame(Math.max(0, games.findIndex((game) => game.number === number)), Math.trunc(step) || 0);
};
window.onhashchange();
