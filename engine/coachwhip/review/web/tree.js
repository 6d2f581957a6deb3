// A game as a tree of positions, from the records of review/page_records.py.
//
// A node's first child continues its line, and the others are variations. Its `id` is for the
// address: "24" is the game after 24 plies, and "24.g1f3.b8c6" is two moves into a variation there.
// Its `home` is the node of the main line that it is, or is a variation on.

import { piecesAfter, piecesOf, readMove } from "./moves.js";
import { SLIP_SYMBOLS } from "./words.js";

const GLYPHS = {
  1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: "□", 10: "=", 13: "∞", 14: "⩲", 15: "⩱",
  16: "±", 17: "∓", 18: "+−", 19: "−+", 22: "⨀", 23: "⨀", 32: "⟳", 33: "⟳", 36: "↑", 37: "↑",
  40: "→", 41: "→", 44: "=∞", 45: "=∞", 132: "⇆", 133: "⇆", 138: "⊕", 139: "⊕", 140: "∆", 146: "N",
};
const LAST_MOVE_GLYPH = 6; // Those up to here judge the move, and the rest the position.

export const sideToMove = (node) => (node.turn % 2 ? "black" : "white");
export const moverOf = (node) => (node.turn % 2 ? "white" : "black");
export const moveNumberOf = (node) => Math.ceil(node.turn / 2);
export const isReviewed = (node) => node.score !== undefined;
export const verdictOf = (node) => node.slip ?? (node.isOnlyMove ? "good" : null);
export const symbolOf = (node) => SLIP_SYMBOLS[node.slip] ?? (node.isOnlyMove ? "!" : "");
export const badgeOf = (node) => verdictOf(node) && { kind: verdictOf(node), symbol: symbolOf(node) };

export function glyphsOf(node) {
  const spaced = (glyph) => (glyph > LAST_MOVE_GLYPH ? " " : "") + (GLYPHS[glyph] ?? `$${glyph}`);
  return (node.glyphs ?? []).toSorted((a, b) => a - b).map(spaced).join("");
}

// A move has one verdict. Where it is the review's, the author's marks go with the author's words.
export const sanOf = (node) => node.move.san + (isReviewed(node) ? symbolOf(node) : glyphsOf(node));

export function labelOf(node, isNumbered = true) {
  if (!node.move) return "Start";
  if (moverOf(node) === "white") return `${moveNumberOf(node)}. ${sanOf(node)}`;
  return isNumbered ? `${moveNumberOf(node)}... ${sanOf(node)}` : sanOf(node);
}

export function startOf(fen) {
  const [, colour, , , , number] = fen.split(" ");
  const turn = 2 * (number - 1) + (colour === "b" ? 1 : 0);
  return { pieces: piecesOf(fen), turn, ply: 0, children: [] };
}

// The position after a move, which is not yet among its parent's children.
export function nodeAfter(parent, move) {
  const pieces = piecesAfter(parent.pieces, move);
  return { parent, move, pieces, turn: parent.turn + 1, ply: parent.ply + 1, children: [] };
}

// The positions along a line of the engine's, outside the tree.
export function nodesAlong(start, moveTexts) {
  let last = start;
  return moveTexts.map((text) => (last = nodeAfter(last, readMove(text))));
}

export function endOfLine(node) {
  while (node.children.length) node = node.children[0];
  return node;
}

export function startOfLine(node) {
  while (node.parent?.children[0] === node) node = node.parent;
  return node;
}

// The moves that lead to the node, in UCI.
export function pathTo(node) {
  const path = [];
  for (; node.parent; node = node.parent) path.push(node.move.uci);
  return path.reverse();
}

// The same, each with how many of its elder siblings are the same move.
export function routeTo(node) {
  const route = [];
  for (; node.parent; node = node.parent) route.push([node.move.uci, twinsOf(node).indexOf(node)]);
  return route.reverse();
}

const twinsOf = (node) => node.parent.children.filter(({ move }) => move.uci === node.move.uci);

export class Tree {
  nodes = []; // Each after its parent.
  #byId = new Map();

  constructor({ fen, nodes: [start, ...records] }) {
    this.root = { ...start, ...startOf(fen), id: "0" };
    this.root.home = this.root;
    this.line = [this.root]; // The main one.
    this.#register(this.root);
    for (const { parent, move, ...facts } of records) {
      Object.assign(this.#add(this.nodes[parent], readMove(move)), facts);
    }
  }

  get(id) {
    return this.#byId.get(id);
  }

  // The node after that move, which is added if it is new.
  play(parent, move) {
    return parent.children.find((child) => child.move.uci === move.uci) ?? this.#add(parent, move);
  }

  // A variation that repeats the node's move, which is how PGN goes on past the end of a game.
  repeatOf(node) {
    return twinsOf(node)[1] ?? this.#add(node.parent, node.move);
  }

  // As far along the path as the tree goes.
  follow(path) {
    let nodes = [this.root]; // A variation may repeat the move that it stands in for.
    for (const uci of path) {
      const next = nodes.flatMap((node) => node.children).filter((node) => node.move.uci === uci);
      if (!next.length) break;
      nodes = next;
    }
    return nodes[0];
  }

  #add(parent, move) {
    const node = nodeAfter(parent, move);
    const isMain = parent === this.line.at(-1);
    node.id = isMain ? `${node.ply}` : `${parent.id}.${move.uci}`;
    node.home = isMain ? node : parent.home === parent ? parent.children[0] : parent.home;
    if (isMain) this.line.push(node);
    parent.children.push(node);
    return this.#register(node);
  }

  #register(node) {
    this.nodes.push(node);
    if (!this.#byId.has(node.id)) this.#byId.set(node.id, node);
    return node;
  }
}

// A game with no variations, from its moves' texts.
export function treeAlong(fen, moveTexts) {
  return new Tree({ fen, nodes: [{}, ...moveTexts.map((move, parent) => ({ move, parent }))] });
}
