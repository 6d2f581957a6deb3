// Which of the names in the games is the user's. The report and the practice are that player's.

import { html } from "../../../review/web/elements.js";
import { call } from "../connection.js";

const LISTED_NAMES = 200;

// From the answer to `players`. Null if no game names anybody.
export function playerChoice({ player, names }) {
  if (!names.length) return null;
  const listed = names.filter(([name], index) => index < LISTED_NAMES || name === player);
  const option = ([name, games]) => html("option", { value: name, selected: name === player }, `${name} (${games})`);
  const prompt = !player && html("option", { value: "", disabled: "", selected: "" }, "Choose your name");
  const onchange = ({ target }) => call("choose_player", target.value);
  const menu = html("select", { id: "player", class: !player && "wanted", onchange }, prompt, listed.map(option));
  return html("label", { class: "whose" }, "You are", menu);
}

// For a screen that has nothing to show yet.
export function emptyCard(title, words, ...children) {
  return html("section", { class: "card empty" }, html("h1", {}, title), html("p", { class: "faint" }, words), children);
}
