// A position is 64 letters from a1 to h8, with "." for an empty square. The page knows no rules:
// every move that it shows or accepts was written into it.

const SQUARE = 45;
const FILES = "abcdefgh";
const MEN = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

const squareNamed = (name) => FILES.indexOf(name[0]) + 8 * (name[1] - 1);
const isWhiteMan = (letter) => letter !== "." && letter < "a";

function menOf(fen) {
  const ranks = fen.split(" ")[0].replace(/\d/g, (count) => ".".repeat(count)).split("/");
  return ranks.reverse().join("");
}

// From "e7e8q e8=Q". In castling `to` is the rook's square, and `landing` the king's.
function readMove(text) {
  const [uci, san] = text.split(" ");
  if (uci === "0000") return { uci, san, isNull: true };
  const [from, to] = [squareNamed(uci), squareNamed(uci.slice(2))];
  const isCastling = san.startsWith("O-O");
  const landing = isCastling ? (from & 56) + (to > from ? 6 : 2) : to;
  return { uci, san, from, to, landing, isCastling, promotion: uci[4] };
}

function menAfter(before, { isNull, from, to, landing, isCastling, promotion }) {
  if (isNull) return before;
  const men = [...before];
  men[from] = men[to] = ".";
  if (isCastling) men[landing + (to > from ? -1 : 1)] = before[to];
  const isEnPassant = /p/i.test(before[from]) && from % 8 !== to % 8 && before[to] === ".";
  if (isEnPassant) men[(from & 56) + (to % 8)] = ".";
  const promoted = isWhiteMan(before[from]) ? promotion?.toUpperCase() : promotion;
  men[landing] = promoted ?? before[from];
  return men.join("");
}

function cornerOf(square) {
  const seen = view.side === "black" ? 63 - square : square;
  return { x: (seen % 8) * SQUARE, y: (7 - (seen >> 3)) * SQUARE };
}

function squareUnder(event) {
  const box = byId("board").getBoundingClientRect();
  const file = Math.floor((8 * (event.clientX - box.left)) / box.width);
  const rank = 7 - Math.floor((8 * (event.clientY - box.top)) / box.height);
  return view.side === "black" ? 63 - (8 * rank + file) : 8 * rank + file;
}

function arrow(move, kind) {
  const target = move.landing === move.from ? move.to : move.landing;
  const [from, to] = [cornerOf(move.from), cornerOf(target)];
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return svg("path", {
    class: `arrow ${kind}`,
    "data-move": move.uci,
    d: `M10,-4H${length - 18}V-12L${length},0L${length - 18},12V4H10Z`,
    transform: `translate(${from.x + SQUARE / 2},${from.y + SQUARE / 2}) rotate(${angle})`,
  });
}

// `better` and `threat` are moves that can be played in this position.
function drawBoard({ men, move, better, threat, chosen = [] }) {
  const shapes = [...men].flatMap((letter, square) => {
    const [file, rank, { x, y }] = [square % 8, square >> 3, cornerOf(square)];
    const box = { x, y, width: SQUARE, height: SQUARE };
    const man = `#${isWhiteMan(letter) ? "white" : "black"}-${MEN[letter.toLowerCase()]}`;
    const name = FILES[file] + (rank + 1);
    return [
      svg("rect", { ...box, class: (file + rank) % 2 ? "light" : "dark", "data-square": name }),
      [move?.from, move?.landing].includes(square) && svg("rect", { ...box, class: "moved" }),
      chosen.includes(square) && svg("rect", { ...box, class: "chosen" }),
      letter !== "." && svg("use", { href: man, x, y, "data-on": name }),
      x === 0 && svg("text", { x: 1, y, dy: ".9em" }, rank + 1),
      y === 7 * SQUARE && svg("text", { x: x + 44, y: y + 42, "text-anchor": "end" }, FILES[file]),
    ];
  });
  fill("board", [...shapes, better && arrow(better, "better"), threat && arrow(threat, "threat")]);
  byId("board").setAttribute("aria-label", move ? `Board after ${move.san}` : "Board");
}
