// Adds to each slip the positions that the page can show beside the game.
//
// "24-better-2" and "24-refutation-1" are in the engine's lines for the slip at ply 24, and "24-try"
// is where it is tried again. Each has that `kind`, and the slip's node as its `origin`.

import { nodesAlong } from "../tree.js";

// Returns them all by their ids.
export function addSideLines(tree) {
  const added = tree.nodes.filter((node) => node.slip).flatMap(addToSlip);
  return new Map(added.map((node) => [node.id, node]));
}

function addToSlip(origin) {
  const marked = (node, kind, id) => Object.assign(node, { id: `${origin.id}-${id}`, kind, origin, home: origin.home });
  const { pieces, move, turn, ply } = origin.parent;
  const retraced = (kind, id) => marked({ pieces, move, turn, ply, parent: origin, children: [] }, kind, id);
  const lineFrom = (start, kind) => {
    const nodes = nodesAlong(start, origin[kind]);
    for (const [index, node] of nodes.entries()) {
      marked(node, kind, `${kind}-${index + 1}`);
      if (node.parent !== origin) node.parent.children.push(node);
    }
    return nodes;
  };
  origin.crossroads = retraced("better", "better-0");
  origin.lines = { better: lineFrom(origin.crossroads, "better"), refutation: lineFrom(origin, "refutation") };
  origin.retry = origin.options && retraced("try", "try");
  return [origin.crossroads, ...origin.lines.better, ...origin.lines.refutation, origin.retry].filter(Boolean);
}
