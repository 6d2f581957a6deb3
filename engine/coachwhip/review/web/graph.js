// White's chances through a reviewed game. A press or a drag goes to the move under it.

import { fill, svg } from "./elements.js";
import { isReviewed } from "./tree.js";

const [WIDTH, HEIGHT, MARGIN] = [1000, 100, 10];

export class Graph {
  #line = [];
  #cursor = svg("path", { id: "cursor" });

  constructor(onChoice) {
    const choose = (event) => event.buttons === 1 && onChoice(this.#nodeUnder(event));
    this.element = svg("svg", {
      id: "graph",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": "White's chances, move by move",
      onpointerdown: choose,
      onpointermove: choose,
    });
  }

  draw(line) {
    this.#line = line.filter(isReviewed);
    this.element.toggleAttribute("hidden", !this.#line.length);
    if (!this.#line.length) return;
    const y = (node) => HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * node.chances) / 100;
    const point = (node) => `${this.#x(node)},${y(node)}`;
    const curve = this.#line.map((node) => `L${point(node)}`).join("");
    const area = `M0,${HEIGHT}V${y(this.#line[0])}${curve}H${WIDTH}V${HEIGHT}Z`;
    // A line of no length with round ends stays a circle, however the picture is stretched.
    const dot = (node) => svg("path", { class: `dot ${node.slip}`, d: `M${point(node)}h0.01` });
    fill(
      this.element,
      svg("path", { class: "area", d: area }),
      svg("path", { class: "level", d: `M0,${HEIGHT / 2}H${WIDTH}` }),
      this.#cursor,
      this.#line.filter((node) => node.slip).map(dot),
    );
  }

  mark(node) {
    this.#cursor.setAttribute("d", this.#line.includes(node) ? `M${this.#x(node)},0V${HEIGHT}` : "");
  }

  #x(node) {
    return MARGIN + ((WIDTH - 2 * MARGIN) * node.ply) / Math.max(this.#line.at(-1).ply, 1);
  }

  #nodeUnder(event) {
    const box = this.element.getBoundingClientRect();
    const x = (WIDTH * (event.clientX - box.left)) / box.width;
    const distance = (node) => Math.abs(this.#x(node) - x);
    return this.#line.reduce((best, node) => (distance(node) < distance(best) ? node : best));
  }
}
