// A drag with the right button draws an arrow, and a click with it a circle. The same again takes the
// mark away, and the left button takes them all.

const RIGHT_BUTTON = 2;

export function allowSketching(board) {
  let stroke = null; // While the button is down: where it began, and the marks that were there.
  const draw = (event) => {
    const [{ from, marks }, to] = [stroke, board.squareUnder(event)];
    const others = marks.filter((mark) => mark.from !== from || mark.to !== to);
    board.showSketch(to === null || others.length < marks.length ? others : [...marks, { from, to }]);
  };
  board.picture.addEventListener("contextmenu", (event) => event.preventDefault());
  board.picture.addEventListener("pointerdown", (event) => {
    const from = board.squareUnder(event);
    stroke = event.button === RIGHT_BUTTON && from !== null ? { from, marks: board.sketch } : null;
    if (!stroke) return board.showSketch([]);
    board.picture.setPointerCapture(event.pointerId);
    draw(event);
  });
  board.picture.addEventListener("pointermove", (event) => stroke && draw(event));
  board.picture.addEventListener("lostpointercapture", () => (stroke = null));
}
