// A game is a tree of nodes, each a position with an `id` for the address: "24" is the game after
// 24 plies, and "24-better-2", "24-refutation-1" and "24-note-3" are in the lines of that move.
// `home` is the node of the game itself that a line belongs to.

const GLYPHS = {
  1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: "□", 10: "=", 13: "∞", 14: "⩲", 15: "⩱",
  16: "±", 17: "∓", 18: "+−", 19: "−+", 22: "⨀", 23: "⨀", 32: "⟳", 33: "⟳", 36: "↑", 37: "↑",
  40: "→", 41: "→", 44: "=∞", 45: "=∞", 132: "⇆", 133: "⇆", 138: "⊕", 139: "⊕", 140: "∆", 146: "N",
};
const LAST_MOVE_GLYPH = 6;

const sideOf = (node) => (node.turn % 2 ? "white" : "black"); // The side that has just moved.

function labelOf(node, isNumbered = true) {
  if (!node.move) return "Start";
  const number = Math.ceil(node.turn / 2) + (node.turn % 2 ? ". " : "... ");
  const verdict = SLIP_SYMBOLS[node.slip] ?? (node.isOnlyMove ? "!" : "");
  const [marks, others] = [true, false].map((isMark) =>
    node.glyphs
      .filter((glyph) => glyph <= LAST_MOVE_GLYPH === isMark)
      .map((glyph) => GLYPHS[glyph] ?? `$${glyph}`),
  );
  const move = (isNumbered || node.turn % 2 ? number : "") + node.move.san;
  return [move + (marks.join("") || verdict), ...others].join(" ");
}

class Tree {
  constructor(heading, body) {
    Object.assign(this, heading, body, { nodes: new Map() });
    const [, colour, , , , number] = body.fen.split(" ");
    const turn = 2 * (number - 1) + (colour === "b");
    this.line = [this.add({ ...body.start, id: "0", men: menOf(body.fen), turn })];
    for (const step of body.moves) {
      const node = this.play(this.line.at(-1), step.move, { ...step, id: `${this.line.length}` });
      this.line.push((node.parent.next = node));
    }
    for (const [ply, node] of this.line.entries()) {
      Object.assign(node, { ply, home: node });
      this.readNotes(node);
      if (node.slip) this.addEngineLines(node);
    }
    this.slips = this.line.filter((node) => node.slip);
  }

  add(fields) {
    const node = { glyphs: [], comments: [], ...fields };
    this.nodes.set(node.id, node);
    return node;
  }

  play(parent, text, fields) {
    const move = readMove(text);
    const men = menAfter(parent.men, move);
    return this.add({ ...fields, parent, move, men, turn: parent.turn + 1 });
  }

  addEngineLines(home) {
    const { men, move, turn } = home.parent;
    const retraced = (kind, id) => this.add({ id, kind, home, men, move, turn, parent: home });
    const extended = (start, kind) => {
      let last = start;
      return home[kind].map((text, index) => {
        const node = this.play(last, text, { id: `${home.id}-${kind}-${index + 1}`, kind, home });
        if (last !== home) last.next = node;
        return (last = node);
      });
    };
    home.crossroads = retraced("better", `${home.id}-better-0`);
    home.better = extended(home.crossroads, "better");
    home.refutation = extended(home, "refutation");
    if (home.others.length) home.practice = retraced("practice", `${home.id}-try`);
  }

  // Gives `home.asides` the author's comments and variations in order, as text and nodes.
  readNotes(home) {
    const open = []; // For each variation that is open, where it branched and its last move.
    home.asides = [];
    for (const [index, [kind, value]] of (home.notes ?? []).entries()) {
      const line = open.at(-1);
      const last = line ? line.last : home;
      if (kind === "open") {
        open.push({ root: last.parent });
        home.asides.push("(");
      } else if (kind === "close") {
        open.pop();
        home.asides.push(")");
      } else if (kind === "move") {
        const fields = { id: `${home.id}-note-${index}`, kind: "note", home };
        line.last = this.play(last ?? line.root, value, fields);
        if (last) last.next = line.last;
        home.asides.push(line.last);
      } else if (kind === "glyph") {
        last?.glyphs.push(Number(value));
      } else {
        last?.comments.push(value);
        home.asides.push(` ${value} `);
      }
    }
  }
}
