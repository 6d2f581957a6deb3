// Which of the names in the games is the user's. The report and the practice are that player's.

import { button, html, icon } from "../../../review/web/elements.js";
import { call } from "../connection.js";

const LISTED_NAMES = 200;

// From the answer to `players`. Null if no game names anybody.
export function playerChoice({ player, aliases, names }) {
  if (!names.length) return null;
  const listed = names.filter(([name], index) => index < LISTED_NAMES || name === player);
  const option = ([name, games]) => html("option", { value: name, selected: name === player }, `${name} (${games})`);
  const prompt = !player && html("option", { value: "", disabled: "", selected: "" }, "Choose your name");
  // Another person does not inherit the aliases.
  const onchange = ({ target: { value } }) => call("choose_player", value, aliases.includes(value) ? [player, ...aliases] : []);
  const menu = html("select", { id: "player", class: !player && "wanted", onchange }, prompt, listed.map(option));
  return html("label", { class: "whose" }, "You are", menu);
}

// The player's other names, such as one for each site. Null if there is no choice to make.
export function aliasChoice({ player, aliases, names }) {
  if (!player || names.length < 2) return null;
  const others = names.filter(([name]) => name !== player && !aliases.includes(name)).slice(0, LISTED_NAMES);
  const chip = (name) => {
    const remove = () => call("choose_player", player, aliases.filter((each) => each !== name));
    return button(remove, { class: "button", "aria-label": `${name} is not you` }, html("span", {}, name), icon("close"));
  };
  const option = ([name, games]) => html("option", { value: name }, `${name} (${games})`);
  const onchange = ({ target }) => call("choose_player", player, [...aliases, target.value]);
  const prompt = html("option", { value: "", disabled: "", selected: "" }, "Add a name");
  const menu = html("select", { id: "alias", "aria-label": "Another name of yours", onchange }, prompt, others.map(option));
  return html("div", { id: "aliases", class: "whose" }, "You also play as", aliases.filter((name) => name !== player).map(chip), others.length > 0 && menu);
}

// For a screen that has nothing to show yet.
export function emptyCard(title, words, ...children) {
  return html("section", { class: "card empty" }, html("h1", {}, title), html("p", { class: "faint" }, words), children);
}
