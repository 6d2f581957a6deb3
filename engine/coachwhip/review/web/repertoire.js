// Where a player's games left their repertoire, and the replies that it lacks.

import { faint, html } from "./elements.js";
import { counted } from "./words.js";

export function repertoireOf({ name, repertoire: { departures, uncovered } }, addressOf) {
  const departure = ({ game, ply, side, move, left_by: who, expected }) => {
    const leaver = who === "player" ? name : "the opponent";
    const event = who ? `${leaver} left it, where it has ${expected.join(" or ")}` : "its line had ended";
    return html("li", {}, html("a", { href: addressOf(game, ply, side) }, `Game ${game}, ${move}`), `: ${event}`);
  };
  const gap = ({ move, after, games }) => {
    return html("li", {}, html("strong", {}, move), after && ` after ${after}`, faint(` ${counted(games.length, "game")}`));
  };
  return [
    uncovered.length > 0 && [html("p", {}, "The commonest replies that it does not cover:"), html("ol", {}, uncovered.map(gap))],
    html("p", {}, departures.length ? "Where the games left it:" : "No game left it."),
    html("ul", { id: "departures" }, departures.map(departure)),
  ];
}
