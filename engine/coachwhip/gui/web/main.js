// The live page: shows the screen that the address names.
//
// A screen has an `element`, `open`, which takes the rest of the address, and perhaps `close` and
// `keys`. Only the one that is shown is in the document, so they may use the same ids.

import { addressParts, setAddress } from "../../review/web/address.js";
import { html } from "../../review/web/elements.js";
import { listenToKeys } from "../../review/web/keys.js";
import { showNotice } from "../../review/web/notices.js";
import { AnalysisScreen } from "./analysis/screen.js";
import { call, isAnyUnconfirmed, onEvent, session } from "./connection.js";
import { showDialog } from "./dialogs.js";
import { GamesScreen } from "./library/games_screen.js";
import { ReportScreen } from "./library/report_screen.js";
import { Lobby } from "./play/lobby.js";
import { PlayScreen } from "./play/screen.js";
import { CardScreen } from "./practice/card_screen.js";
import { DeckScreen } from "./practice/deck_screen.js";
import { acceptPastesAndDrops } from "./transfers.js";

const RECONNECT_MILLISECONDS = 2000;
const LEAVING_MILLISECONDS = 500; // A reload closes the socket too, and needs no message.
const TAB_OF = { new: "play", card: "practice" };

onEvent("closed", () => setTimeout(showDisconnection, LEAVING_MILLISECONDS));
onEvent("review", showReviewProgress);
Object.assign(session, await call("hello"));

const lobby = new Lobby();
const screens = new Map(
  Object.entries({
    play: new PlayScreen(),
    new: lobby,
    analyse: new AnalysisScreen((start) => lobby.offer(start)),
    games: new GamesScreen(),
    report: new ReportScreen(),
    practice: new DeckScreen(),
    card: new CardScreen(),
  }),
);
let shownScreen = null;

function followAddress() {
  if (!screens.has(addressParts()[0])) {
    if (location.hash) showNotice(`There is no screen called “${addressParts()[0]}”.`);
    setAddress(session.firstScreen || "play");
  }
  const [name, ...rest] = addressParts();
  if (screens.get(name) !== shownScreen) {
    shownScreen?.close?.();
    shownScreen?.element.remove();
    shownScreen = screens.get(name);
    document.querySelector("header").after(shownScreen.element);
  }
  for (const link of document.querySelectorAll("#screens a")) {
    const isCurrent = link.hash === `#${TAB_OF[name] ?? name}`;
    link.ariaCurrent = isCurrent ? "page" : null;
    if (isCurrent) document.title = `${link.textContent} · Coachwhip`;
  }
  shownScreen.open(...rest);
}

function showReviewProgress(review) {
  session.review = review;
  const link = document.getElementById("reviewing");
  link.hidden = !review.waiting;
  link.textContent = `Reviewing game ${review.done + 1} of ${review.done + review.waiting}`;
}

// After a sleep the socket may be gone and Coachwhip still there, so the page keeps trying.
function showDisconnection() {
  const exception = isAnyUnconfirmed() ? ", except perhaps the last" : "";
  const words = `Your moves and answers are saved${exception}. To go on, run coachwhip gui again, which opens a new tab.`;
  const dialog = showDialog("stopped", "Coachwhip has stopped", html("p", {}, words));
  dialog.setAttribute("closedby", "none");
  const reloadIfUp = (response) => response.ok && location.reload();
  setInterval(() => fetch(".", { method: "HEAD" }).then(reloadIfUp, () => {}), RECONNECT_MILLISECONDS);
}

listenToKeys(() => (shownScreen.element.hidden ? {} : (shownScreen.keys ?? {})));
acceptPastesAndDrops();
window.addEventListener("hashchange", ({ newURL }) => {
  setAddress(new URL(newURL).hash.slice(1)); // The screen that is being left may have changed it since.
  followAddress();
});
showReviewProgress(session.review);
followAddress();
