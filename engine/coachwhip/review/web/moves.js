// Squares, pieces and moves. The pages know no rules: Python tells them which moves are legal.
// A square is a number from 0 (a1) to 63 (h8). `pieces` is a letter for each, or "." if it is empty.

export const EMPTY = ".";
const FILES = "abcdefgh";
const PIECE_NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

export const fileOf = (square) => square % 8;
export const rankOf = (square) => Math.floor(square / 8);
export const squareName = (square) => FILES[fileOf(square)] + (rankOf(square) + 1);
export const squareNamed = (name) => FILES.indexOf(name[0]) + 8 * (name[1] - 1);

export const pieceName = (letter) => PIECE_NAMES[letter.toLowerCase()];
export const letterFor = (side, kind) => (side === "white" ? kind.toUpperCase() : kind);

export function ownerOf(letter) {
  if (letter === EMPTY) return null;
  return letter === letter.toUpperCase() ? "white" : "black";
}

export function piecesOf(fen) {
  const placement = fen.split(" ")[0].replace(/\d/g, (count) => EMPTY.repeat(count));
  return placement.split("/").reverse().join("");
}

// From "e7e8q e8=Q". In castling `to` is the rook's square, and `landing` the king's.
export function readMove(text) {
  const [uci, san] = text.split(" ");
  if (uci === "0000") return { uci, san, isNull: true };
  const [from, to] = [squareNamed(uci), squareNamed(uci.slice(2))];
  const isCastling = san.startsWith("O-O");
  const landing = isCastling ? 8 * rankOf(from) + (to > from ? 6 : 2) : to;
  return { uci, san, from, to, landing, isCastling, promotion: uci[4], isCheck: /[+#]/.test(san) };
}

export function piecesAfter(before, { isNull, from, to, landing, isCastling, promotion }) {
  if (isNull) return before;
  const pieces = [...before];
  const mover = before[from];
  pieces[from] = pieces[to] = EMPTY;
  if (isCastling) pieces[landing + (to > from ? -1 : 1)] = before[to];
  if (pieceName(mover) === "pawn" && fileOf(from) !== fileOf(to) && before[to] === EMPTY) {
    pieces[8 * rankOf(from) + fileOf(to)] = EMPTY; // En passant.
  }
  pieces[landing] = promotion ? letterFor(ownerOf(mover), promotion) : mover;
  return pieces.join("");
}

// Several if a pawn promotes. Castling is made by moving the king to its square or onto its rook.
export function movesBetween(moves, from, to) {
  const own = moves.filter((move) => move.from === from);
  const direct = own.filter((move) => move.to === to);
  // In Chess960 a plain move of the king may land where castling does, and is then the one meant.
  return direct.length ? direct : own.filter((move) => move.landing === to && to !== from);
}

// The moves that typed text may mean. Case matters only where it must, as in bxc3 and Bxc3.
export function movesSpelt(moves, text) {
  const plain = (word) => word.replaceAll("0", "O").replace(/[-x=+#!?\s]/g, "");
  const exact = (move) => [move.san, move.uci];
  const loose = (move) => [
    ...exact(move),
    move.san.replace(/=.*/, ""),
    move.san.replace(/^([NBRQ])[a-h]?[1-8]?(?=x?[a-h][1-8])/, "$1"),
    squareName(move.from) + squareName(move.landing),
  ];
  const lower = (word) => plain(word).toLowerCase();
  for (const [spellings, fold] of [[exact, plain], [loose, plain], [loose, lower]]) {
    const found = moves.filter((move) => spellings(move).map(fold).includes(fold(text)));
    if (found.length) return found;
  }
  return [];
}
