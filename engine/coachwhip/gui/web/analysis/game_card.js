// The game on the analysis board as a whole: who played it, its review, and what can be done with it.

import { actions, button, html, section } from "../../../review/web/elements.js";
import { showNotice } from "../../../review/web/notices.js";
import { playersOf, summaryOf } from "../../../review/web/summary.js";
import { known } from "../../../review/web/words.js";
import { call } from "../connection.js";
import { askForGames, downloadGame } from "../transfers.js";

// `screen` is the analysis screen.
export function toolsCard(game, screen) {
  const newBoard = async () => (location.hash = `analyse/${await call("new_board")}`);
  const copyFen = async () => {
    await navigator.clipboard.writeText(screen.fen);
    showNotice("The position is copied, as a FEN.");
  };
  return html(
    "section",
    { id: "overview", class: "card" },
    game.isBoard && !known(game.tags.White) ? html("h2", {}, "Analysis board") : playersOf(game),
    actions(
      button(askForGames, { id: "open", title: "Paste a FEN or PGN, or choose a file (O)" }, "Open"),
      button(newBoard, { id: "new-board" }, "New"),
      button(() => downloadGame(game), { id: "save" }, "Save PGN"),
    ),
    actions(
      button(() => screen.playOn(), { id: "play-on" }, "Play from here"),
      button(copyFen, { id: "copy" }, "Copy FEN"),
    ),
    !game.summary && screen.tree.line.length > 1 && reviewControl(game, screen),
  );
}

function reviewControl({ number, isWaiting }, screen) {
  const review = async () => screen.reload(await call("review_game", number));
  if (!isWaiting) return actions(button(review, { id: "review", class: "primary" }, "Review the game"));
  const stop = button(() => call("stop_review"), { id: "stop", class: "button" }, "Stop");
  return html("div", { class: "working" }, html("label", {}, "Reviewing…", html("progress")), stop);
}

export function reviewCard({ summary }, screen) {
  return summary && section("Review", { id: "summary" }, summaryOf(summary, screen.tree.line, (node) => screen.show(node)));
}
