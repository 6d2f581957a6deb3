// Draws a position, and slides the pieces from the one before. move_input.js makes it playable.

import { fill, html, svg } from "./elements.js";
import { EMPTY, fileOf, letterFor, ownerOf, pieceName, rankOf, squareName } from "./moves.js";
import { allowSketching } from "./sketching.js";
import { otherSide } from "./words.js";

export const SQUARE = 45; // In the units of the pieces' drawings.
const ALL_SQUARES = [...Array(64).keys()];
const BADGE_RADIUS = 9;

export const drawingOf = (letter) => `#${ownerOf(letter)}-${pieceName(letter)}`;

export class Board {
  side = "white"; // The one at the bottom.
  pieces = EMPTY.repeat(64);
  #figures = new Map(); // The element of the piece on each square.
  #layers = {};
  #shown = {};
  sketch = []; // The user's own marks, each `from` a square `to` another, or to itself.

  constructor() {
    const names = ["squares", "lastMove", "selection", "figures", "arrows", "sketch", "badge", "hand"];
    for (const name of names) this.#layers[name] = svg("g");
    const viewBox = `0 0 ${8 * SQUARE} ${8 * SQUARE}`;
    this.picture = svg("svg", { viewBox, role: "img" }, Object.values(this.#layers));
    this.element = html("div", { id: "board" }, this.picture);
    this.#drawSquares();
    allowSketching(this);
  }

  // `move` led here. `badge` is a `kind` and a `symbol`, for the square that it reached.
  show({ pieces, move, badge, arrows = [] }) {
    if (pieces !== this.pieces) this.showSketch([]);
    this.#shown = { pieces, move, badge };
    this.#movePieces(pieces);
    const hasMoved = move && !move.isNull;
    const trail = hasMoved ? [move.from, move.landing] : [];
    fill(this.#layers.lastMove, trail.map((square) => this.#tint(square, "moved")), this.#check(move));
    fill(this.#layers.badge, hasMoved && badge && this.#badge(move.landing, badge));
    this.showArrows(arrows);
    this.picture.setAttribute("aria-label", move ? `Board after ${move.san}` : "Board");
  }

  // Each is a `move` and a `kind`, which is its class.
  showArrows(arrows) {
    this.#shown.arrows = arrows;
    const drawable = arrows.filter(({ move }) => move && !move.isNull);
    fill(this.#layers.arrows, drawable.map((arrow) => this.#arrow(arrow)).reverse());
  }

  showSketch(marks) {
    this.sketch = marks;
    const circle = (square) => svg("circle", { ...this.#centreOf(square), r: 20, class: "circled" });
    const shape = ({ from, to }) => (from === to ? circle(from) : this.#arrow({ move: { from, landing: to }, kind: "sketch" }));
    fill(this.#layers.sketch, marks.map(shape));
  }

  showSelection({ chosen = [], targets = [], kind = "chosen" }) {
    const tints = chosen.map((square) => this.#tint(square, kind));
    fill(this.#layers.selection, tints, targets.map((square) => this.#target(square)));
  }

  turnTo(side) {
    if (side === this.side) return;
    this.side = side;
    this.#drawSquares();
    this.#movePieces(EMPTY.repeat(64));
    this.showSelection({});
    this.showSketch([]);
    if (this.#shown.pieces) this.show(this.#shown);
  }

  cornerOf(square) {
    const seen = this.side === "black" ? 63 - square : square;
    return { x: fileOf(seen) * SQUARE, y: (7 - rankOf(seen)) * SQUARE };
  }

  // Null if the pointer is off the board.
  squareUnder(event) {
    const { x, y } = this.#pointOf(event);
    const [file, rank] = [Math.floor(x / SQUARE), 7 - Math.floor(y / SQUARE)];
    if ([file, rank].some((line) => line < 0 || line > 7)) return null;
    return this.side === "black" ? 63 - (8 * rank + file) : 8 * rank + file;
  }

  // The piece on that square follows the pointer, until `release`.
  carry(square, event) {
    const { x, y } = this.#pointOf(event);
    const corner = { x: x - SQUARE / 2, y: y - SQUARE / 2 };
    this.#figures.get(square)?.classList.add("lifted");
    fill(this.#layers.hand, svg("use", { href: drawingOf(this.pieces[square]), ...corner }));
  }

  release() {
    for (const figure of this.#figures.values()) figure.classList.remove("lifted");
    fill(this.#layers.hand);
  }

  #pointOf(event) {
    const box = this.picture.getBoundingClientRect();
    const scale = (8 * SQUARE) / box.width;
    return { x: (event.clientX - box.left) * scale, y: (event.clientY - box.top) * scale };
  }

  #centreOf(square) {
    const { x, y } = this.cornerOf(square);
    return { cx: x + SQUARE / 2, cy: y + SQUARE / 2 };
  }

  #drawSquares() {
    const shapes = ALL_SQUARES.map((square) => {
      const { x, y } = this.cornerOf(square);
      const name = squareName(square);
      const shade = (fileOf(square) + rankOf(square)) % 2 ? "light" : "dark";
      const label = (text, place) => svg("text", { class: `on-${shade}`, ...place }, text);
      const fileCorner = { x: x + SQUARE - 1.5, y: y + SQUARE - 2, "text-anchor": "end" };
      return [
        svg("rect", { x, y, width: SQUARE, height: SQUARE, class: shade, "data-square": name }),
        x === 0 && label(name[1], { x: 1.5, y, dy: "1.05em" }),
        y === 7 * SQUARE && label(name[0], fileCorner),
      ];
    });
    fill(this.#layers.squares, shapes);
  }

  // A piece that has left one square and appeared on another keeps its element, and so it slides.
  #movePieces(pieces) {
    const changed = ALL_SQUARES.filter((square) => pieces[square] !== this.pieces[square]);
    const spare = [];
    for (const square of changed.filter((each) => this.#figures.has(each))) {
      spare.push({ letter: this.pieces[square], figure: this.#figures.get(square) });
      this.#figures.delete(square);
    }
    for (const square of changed.filter((each) => pieces[each] !== EMPTY)) {
      // One that was dragged is already there.
      const slides = ({ letter, figure }) => letter === pieces[square] && !figure.matches(".lifted");
      const index = spare.findIndex(slides);
      const figure = index < 0 ? this.#newFigure(pieces[square]) : spare.splice(index, 1)[0].figure;
      const { x, y } = this.cornerOf(square);
      figure.style.transform = `translate(${x}px, ${y}px)`;
      figure.dataset.on = squareName(square);
      this.#figures.set(square, figure);
    }
    for (const { figure } of spare) figure.remove();
    this.pieces = pieces;
  }

  #newFigure(letter) {
    return this.#layers.figures.appendChild(svg("use", { class: "figure", href: drawingOf(letter) }));
  }

  #tint(square, kind) {
    return svg("rect", { ...this.cornerOf(square), width: SQUARE, height: SQUARE, class: kind });
  }

  #target(square) {
    const isCapture = this.pieces[square] !== EMPTY;
    const look = isCapture ? { class: "target ring", r: 20 } : { class: "target", r: 6.5 };
    return svg("circle", { ...this.#centreOf(square), ...look });
  }

  #check(move) {
    if (!move?.isCheck) return null;
    const king = letterFor(otherSide(ownerOf(this.pieces[move.landing])), "k");
    return svg("circle", { ...this.#centreOf(this.pieces.indexOf(king)), r: 20, class: "check" });
  }

  #badge(square, { kind, symbol }) {
    const corner = this.cornerOf(square);
    const x = Math.min(corner.x + SQUARE - 4, 8 * SQUARE - BADGE_RADIUS - 1);
    const y = Math.max(corner.y + 4, BADGE_RADIUS + 1);
    const disc = svg("circle", { cx: x, cy: y, r: BADGE_RADIUS });
    return svg("g", { class: `badge ${kind}` }, disc, svg("text", { x, y, dy: ".36em" }, symbol));
  }

  #arrow({ move, kind }) {
    const from = this.#centreOf(move.from);
    const to = this.#centreOf(move.landing === move.from ? move.to : move.landing);
    const tip = Math.hypot(to.cx - from.cx, to.cy - from.cy) - 4;
    const degrees = (Math.atan2(to.cy - from.cy, to.cx - from.cx) * 180) / Math.PI;
    return svg("path", {
      class: `arrow ${kind}`,
      "data-move": move.uci,
      d: `M12,-3.8H${tip - 16}V-11L${tip},0L${tip - 16},11V3.8H12Z`,
      transform: `translate(${from.cx},${from.cy}) rotate(${degrees})`,
    });
  }
}
