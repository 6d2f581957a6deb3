// "Try again": the player moves in the position before a slip, and any move that is no slip will do.

// `from` is the square picked up, `choices` the promotions to choose among, and `answer` the move made.
let attempt = {};

function optionsAt(home) {
  const best = { move: home.better[0].move, reply: home.better[1]?.move, score: home.parent.score };
  const others = home.others.map(([score, slip, move, reply]) => ({
    move: readMove(move),
    reply: reply && readMove(reply),
    score,
    slip,
  }));
  return [{ ...best, isBest: true }, ...others];
}

// The player's own slips, after the given ply. Inaccuracies are left to be tried one by one.
function mistakesToPractise(after, side) {
  const isDue = (node) => node.practice && node.slip !== "inaccuracy" && sideOf(node) === side;
  return view.game.slips.filter((node) => node.ply > after && isDue(node));
}

function practise(home) {
  view.side = sideOf(home);
  show(home.practice);
}

function practiceOffer() {
  const offers = ["white", "black"].map((side) => {
    const due = mistakesToPractise(0, side);
    const text = `Practise ${capitalised(side)}'s ${counted(due.length, "mistake")}`;
    return due.length > 0 && button(() => practise(due[0]), { id: `practise-${side}` }, text);
  });
  return actions(...offers);
}

function update(state) {
  attempt = state;
  draw();
}

function moveTo(square) {
  const { from } = attempt;
  const options = optionsAt(view.node.home).filter(({ move }) => move.from === from);
  let found = options.filter(({ move }) => move.to === square);
  // In Chess960 a plain king's move may land where castling does, and then it is the one meant.
  if (!found.length) found = options.filter(({ move }) => move.landing === square && square !== from);
  if (found.length) update(found.length > 1 ? { from, choices: found } : { answer: found[0] });
  return found.length > 0;
}

function pickUp(event) {
  if (view.node.kind !== "practice") return;
  const square = squareUnder(event);
  const canMove = optionsAt(view.node.home).some(({ move }) => move.from === square);
  if (!moveTo(square)) update(canMove ? { from: square } : {});
}

function putDown(event) {
  if (view.node.kind === "practice" && !attempt.choices) moveTo(squareUnder(event));
}

function typeMove(text) {
  const plain = (move) => move.replaceAll("0", "O").replace(/[-x=+#!?\s]/g, "");
  const spellings = ({ move }) => [move.san, move.uci, move.uci.slice(0, 2) + FILES[move.landing % 8] + move.uci[3]];
  const options = optionsAt(view.node.home);
  // Case matters only where it must, as between bxc3 and Bxc3.
  const matching = (fold) =>
    options.filter((option) => spellings(option).some((each) => fold(plain(each)) === fold(plain(text))));
  const found = [matching(String), matching((each) => each.toLowerCase())].find((each) => each.length);
  if (!found) update({ complaint: `“${text}” is not a legal move here.` });
  else update(found.length > 1 ? { choices: found } : { answer: found[0] });
}

function feedbackOn(answer, home) {
  const { move, reply, score, slip, isBest } = answer;
  if (isBest) return `${move.san} is the best move (${score}).`;
  if (!slip) return `${move.san} is good (${score}). Coachwhip plays ${home.better[0].move.san} (${home.parent.score}).`;
  if (move.uci === home.move.uci) return `${move.san} is the move of the game. Look for another.`;
  const verdict = `${slip === "inaccuracy" ? "an" : "a"} ${slip}`;
  return `${move.san} is ${verdict} (${score})${reply ? `: the reply is ${reply.san}` : ""}.`;
}

function practiceRemark({ home }) {
  const { answer, choices, complaint } = attempt;
  const isSolved = Boolean(answer) && !answer.slip;
  const task = `${labelOf(home)} was played. Find a better move for ${capitalised(sideOf(home))}.`;
  const [next] = mistakesToPractise(home.ply, sideOf(home));
  const input = html("input", { id: "typed", placeholder: "Or type", "aria-label": "Your move" });
  Object.assign(input, { autocomplete: "off", autocapitalize: "off", spellcheck: false });
  input.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // Or the key would also press the button that takes the focus.
    typeMove(input.value);
  };
  const style = answer ? answer.slip || "good" : "";
  const words = answer ? feedbackOn(answer, home) : (complaint ?? task);
  return [
    html("p", { id: "feedback", class: style }, html("strong", {}, words)),
    actions(
      ...(choices ?? []).map((choice) => button(() => update({ answer: choice }), {}, choice.move.san)),
      !answer && !choices && input,
      answer && !isSolved && button(() => update({}), { id: "again" }, "Try again"),
      isSolved && next && button(() => practise(next), { id: "next-mistake" }, "Next mistake"),
      button(COMMANDS.better, { id: "better" }, isSolved ? "Best line" : "Answer"),
      returnButton(),
    ),
  ];
}

function practiceBoard(node) {
  const { answer, from } = attempt;
  if (answer) {
    const men = menAfter(node.men, answer.move);
    return { men, move: answer.move, threat: answer.slip && answer.reply };
  }
  const moves = optionsAt(node.home).filter(({ move }) => move.from === from);
  return { men: node.men, move: node.move, chosen: [from, ...moves.map(({ move }) => move.landing)] };
}
