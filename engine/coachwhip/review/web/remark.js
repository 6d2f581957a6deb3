// The caption under the board, and the arrows on it, for the node that is shown.

const LINE_TITLES = { better: "Better than", refutation: "The answer to", note: "A variation on" };

const actions = (...children) => html("div", { class: "actions" }, ...children);
const returnButton = () => button(COMMANDS.leave, { id: "leave", title: "Back to the game (Esc)" }, "Return");

function clockText(seconds) {
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  return parts.map((part) => `${part}`.padStart(2, "0")).join(":").replace(/^(00:)?0?/, "");
}

function lineOf(nodes) {
  return nodes.map((node, index) => link(node, { tabindex: -1 }, labelOf(node, index === 0)));
}

function gameRemark(node) {
  const verdict = node.slip ?? (node.isOnlyMove ? "the only good move" : node.isTheory ? "opening theory" : "");
  const style = node.slip ?? (node.isOnlyMove ? "good" : "");
  const chances = html("span", { class: "chances" }, ` · White ${node.chances}%`);
  const facts = [` ${node.score}`, chances, node.clock && ` · ${clockText(node.clock)} left`];
  const heading = html("strong", { class: style }, labelOf(node), verdict && ` ${capitalised(verdict)}`);
  const coming = node.next?.slip && node.next.better[0];
  return [
    html("p", {}, heading, html("span", { class: "faint" }, ...facts)),
    node.slip && html("p", { id: "reason" }, node.reason),
    node.slip &&
      actions(
        node.practice && button(COMMANDS.practise, { id: "try", title: "T" }, "Try again"),
        button(COMMANDS.better, { id: "better", title: "B" }, "Better move"),
        node.refutation[0] && link(node.refutation[0], { id: "refutation" }, "Refutation"),
      ),
    node.comments.length > 0 && html("p", {}, html("em", {}, node.comments.join(" "))),
    coming && html("p", { class: "faint" }, `The best move here is ${labelOf(coming)}.`),
    node.ply === 0 && practiceOffer(),
  ];
}

function lineRemark(node) {
  const { home, kind } = node;
  const score = { better: home.parent.score, refutation: home.score }[kind];
  const shown = node === home.crossroads ? home.better[0] : node;
  const title = ` ${LINE_TITLES[kind]} ${labelOf(home)}${score ? ` · ${score}` : ""}`;
  return [
    html("p", {}, html("strong", {}, labelOf(shown)), html("span", { class: "faint" }, title)),
    actions(returnButton()),
    kind !== "note" && html("p", {}, ...lineOf(home[kind])),
    node.comments.length > 0 && html("p", {}, html("em", {}, node.comments.join(" "))),
  ];
}

function arrowsOf(node) {
  if (node === node.home.crossroads) return { better: node.next.move };
  if (node !== node.home) return {};
  return node.slip ? { threat: node.refutation[0]?.move } : { better: node.next?.better?.[0].move };
}
