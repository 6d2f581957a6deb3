// What is shown, the address that says so, and the keys and buttons that change it.

const dataOf = (kind) => [...document.querySelectorAll(`script[data-kind="${kind}"]`)];
const headings = dataOf("heading").map((script) => ({ ...JSON.parse(script.textContent), script }));
const [report] = dataOf("report").map((script) => JSON.parse(script.textContent));

// `node` is null on a page with no board. `side` is the one at the bottom.
const view = { heading: null, game: null, node: null, side: "white" };
let isUsingKeys = false;

function draw() {
  const { node, game } = view;
  const isPractice = node.kind === "practice";
  const hadFocus = byId("remark").contains(document.activeElement);
  document.body.classList.toggle("practising", isPractice);
  drawBoard(isPractice ? practiceBoard(node) : { men: node.men, move: node.move, ...arrowsOf(node) });
  fill("remark", (isPractice ? practiceRemark : node.kind ? lineRemark : gameRemark)(node));
  byId("remark").scrollTop = 0;
  byId("cursor").setAttribute("d", `M${graphX(game, node.home.ply)},0V${GRAPH.height}`);
  markCurrent(node);
  // The focus must not be lost with the button that had it. A finger wants no keyboard to pop up.
  const control = isUsingKeys && byId("remark").querySelector(".actions > *");
  if (hadFocus || (isPractice && isUsingKeys)) (control || byId("remark")).focus({ preventScroll: true });
}

function markCurrent(node) {
  for (const each of document.querySelectorAll("[aria-current]")) each.removeAttribute("aria-current");
  const linksTo = ({ id }) => [...document.querySelectorAll(`[data-node="${id}"]`)];
  for (const each of [...linksTo(node), ...linksTo(node.home)]) each.setAttribute("aria-current", "true");
  const inMoves = (each) => linksTo(each).find((found) => byId("moves").contains(found));
  byId("moves").querySelector(":scope > [tabindex='0']")?.setAttribute("tabindex", -1);
  (inMoves(node.home) ?? byId("moves").querySelector("button"))?.setAttribute("tabindex", 0);
  const current = inMoves(node) ?? inMoves(node.home);
  if (byId("moves").contains(document.activeElement)) current?.focus({ preventScroll: true });
}

function show(node) {
  if (!node) return;
  view.node = node;
  attempt = {};
  draw();
  try {
    history.replaceState(null, "", `#${view.game.number}/${node.id}/${view.side}`);
  } catch {
    // Safari limits how often the address may change. A later step will put it right.
  }
}

function stepTo(node) {
  show(node);
  byId("moves").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

function showArticle(title, children) {
  view.node = null;
  document.title = title;
  [byId("game").hidden, byId("article").hidden] = [true, false];
  fill("article", children);
}

function openGame(heading, id, side) {
  if (view.game?.number !== heading.number) {
    view.game = new Tree(heading, JSON.parse(heading.script.nextElementSibling.textContent));
    drawOverview(view.game);
  }
  document.title = titleOf(heading);
  [byId("game").hidden, byId("article").hidden] = [false, true];
  byId("panels").scrollTop = byId("scoresheet").scrollTop = byId("mistakes").scrollTop = 0;
  view.side = ["white", "black"].includes(side) ? side : heading.side;
  const { nodes, line } = view.game;
  stepTo(nodes.get(id) ?? line[Math.max(0, Math.min(parseInt(id) || 0, line.length - 1))]);
}

// "#3/24/black" is game 3 after 24 plies, from Black's side. With no address, the report opens.
function followAddress() {
  const [number, id, side] = location.hash.slice(1).split("/");
  const heading = headings.find((each) => `${each.number}` === number);
  view.heading = heading ?? (report ? null : (headings.find((each) => !each.fault) ?? headings[0]));
  byId("games").value = view.heading?.number ?? "";
  if (!view.heading) showArticle(report.name, reportOf(report));
  else if (view.heading.fault) showArticle(`Game ${view.heading.number}`, faultOf(view.heading));
  else openGame(view.heading, id, side);
}

function turnTo(heading) {
  if (heading) location.hash = heading.number;
}

// These need a board.
const COMMANDS = {
  first: () => stepTo(view.game.line[0]),
  last: () => stepTo(view.game.line.at(-1)),
  previous: () => stepTo(view.node.parent),
  next: () => stepTo(view.node.kind === "practice" ? view.node.home : view.node.next),
  nextSlip: () => stepTo(view.game.slips.find((node) => node.ply > view.node.home.ply)),
  previousSlip: () => stepTo(view.game.slips.findLast((node) => node.ply < view.node.home.ply)),
  leave: () => stepTo(view.node.home),
  better: () => show(view.node.home.crossroads),
  practise: () => view.node.home.practice && practise(view.node.home),
  flip: () => {
    view.side = view.side === "white" ? "black" : "white";
    show(view.node);
  },
};
const BOARD_KEYS = {
  arrowleft: "previous", arrowright: "next", home: "first", end: "last", escape: "leave",
  n: "nextSlip", p: "previousSlip", b: "better", t: "practise", f: "flip",
};
const PAGE_KEYS = {
  "[": () => turnTo(headings[headings.indexOf(view.heading) - 1]),
  "]": () => turnTo(headings[headings.indexOf(view.heading) + 1]),
  r: () => report && (location.hash = "report"),
};

document.onkeydown = (event) => {
  isUsingKeys = true;
  const key = event.key.toLowerCase();
  const isTyping = event.target.id === "typed" && (key.length === 1 || (event.target.value && key !== "escape"));
  const command = PAGE_KEYS[key] ?? (view.node && COMMANDS[BOARD_KEYS[key]]);
  if (command && !isTyping && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    command();
  }
};
document.addEventListener("pointerdown", () => (isUsingKeys = false), { capture: true });
for (const id of ["first", "previous", "next", "last", "flip"]) byId(id).onclick = COMMANDS[id];
byId("board").onpointerdown = pickUp;
byId("board").onpointerup = putDown;
byId("graph").onclick = (event) => show(nodeUnder(view.game, event));
byId("games").onchange = () => (location.hash = byId("games").value);
byId("open-report").onclick = PAGE_KEYS.r;
byId("open-report").hidden = !report;

fill("games", [
  report && html("option", { value: "", disabled: "" }, "Choose a game"),
  ...headings.map((each) => {
    const title = each.fault ? `Not read: ${each.fault}` : `${titleOf(each)}  ${each.result}`;
    return html("option", { value: each.number }, `${each.number}. ${title}`);
  }),
]);
window.onhashchange = followAddress;
followAddress();
