// The form for a new game, beside its first position, and the games that were saved.

import { Board } from "../../../review/web/board.js";
import { button, faint, fill, html, section } from "../../../review/web/elements.js";
import { startOf } from "../../../review/web/tree.js";
import { counted, known, resultText, titleOf } from "../../../review/web/words.js";
import { call, prefer, session } from "../connection.js";
import { reviewPlayedGame } from "./screen.js";

const RATING_STEP = 50;
const USUAL_TERMS = { colour: "white", elo: 1500, clock: "", tutor: false, name: "" };
const COLOUR_CHOICES = { white: "White", random: "Either", black: "Black" };
const CLOCK_CHOICES = { "": "None", "3+2": "3+2", "5+3": "5+3", "10+5": "10+5", "15+10": "15+10" };

export class Lobby {
  element = html("main", { class: "article lobby" });
  #board = new Board();
  #start = {};
  #form = null;
  #complaint = html("p", { id: "complaint", class: "blunder", role: "alert" });

  // From a position of the analysis board: its `fen`, `chess960` and `colour`.
  offer(start) {
    this.#start = start;
    location.hash = "new";
  }

  async open() {
    const saved = html("div", { class: "contents" });
    this.#form = this.#formFor({ ...USUAL_TERMS, ...session.preferences.terms, fen: "", ...this.#start });
    this.#start = {};
    fill(this.element, html("div", { class: "preview" }, this.#board.element), html("div", { class: "sheets" }, this.#form, saved));
    this.#preview();
    const { games, player } = await call("lobby");
    this.#form.elements.player.value ||= player ?? "";
    fill(saved, games.length > 0 && section("Saved games", { id: "saved" }, games.map(savedGameRow)));
  }

  #formFor({ colour, elo, clock, tutor, name, fen, chess960 }) {
    const [least, most] = session.ratings;
    const strongest = most + RATING_STEP; // The last notch is full strength.
    const strength = html("output", { for: "elo" });
    const slider = html("input", { id: "elo", name: "elo", type: "range", min: least, max: strongest, step: RATING_STEP, value: elo ?? strongest });
    const nameStrength = () => (strength.value = slider.ariaValueText = slider.value > most ? "Full strength" : slider.value);
    slider.addEventListener("input", nameStrength);
    nameStrength();

    const isListed = Object.hasOwn(CLOCK_CHOICES, clock);
    const own = html("input", { id: "own-clock", name: "own", value: !isListed && clock, placeholder: "Other", "aria-label": "Minutes and seconds a move, as in 30+20" });
    const field = (label, control) => html("label", { class: "field" }, html("span", {}, label), control);
    const tick = (id, isOn, label) => html("label", { class: "choice" }, html("input", { id, name: id, type: "checkbox", checked: Boolean(isOn) }), label);
    const onsubmit = (event) => {
      event.preventDefault();
      this.#submit();
    };
    const onchange = ({ target }) => {
      if (target.name === "clock") own.value = "";
      if (["colour", "fen", "chess960"].includes(target.name)) this.#preview();
    };
    const form = html(
      "form",
      { class: "card", onsubmit, onchange },
      html("h1", {}, "Play Coachwhip"),
      field(["Its rating ", strength], slider),
      segments("Your colour", "colour", COLOUR_CHOICES, colour),
      segments("Clock: minutes, and seconds a move", "clock", CLOCK_CHOICES, clock, own),
      html("div", { class: "ticks" }, tick("tutor", tutor, "Warn me of a blunder"), tick("chess960", chess960, "Chess960")),
      html(
        "div",
        { class: "fields" },
        field("Your name", html("input", { id: "player", name: "player", value: name, placeholder: "Player", maxlength: 100, autocomplete: "off" })),
        field("From a position", html("input", { id: "fen", name: "fen", value: fen, placeholder: "FEN", spellcheck: "false", autocomplete: "off" })),
      ),
      this.#complaint,
      html("button", { id: "start", class: "button primary" }, "Start the game"),
    );
    own.addEventListener("input", () => form.elements.clock.forEach((each) => (each.checked = !own.value && !each.value)));
    return form;
  }

  #terms() {
    const { colour, elo, clock, own, tutor, player, fen, chess960 } = this.#form.elements;
    return {
      colour: colour.value,
      elo: elo.value > session.ratings[1] ? null : Number(elo.value),
      clock: own.value.trim() || clock.value,
      tutor: tutor.checked,
      name: player.value,
      fen: fen.value,
      chess960: chess960.checked,
    };
  }

  async #preview() {
    const terms = this.#terms();
    this.#board.turnTo(terms.colour === "black" ? "black" : "white");
    // A start of Chess960 is drawn only when the game begins.
    await this.#complaining(async () => this.#board.show(startOf(await call("read_start", { ...terms, chess960: false }))));
  }

  #submit() {
    return this.#complaining(async () => {
      const { fen, chess960, ...terms } = this.#terms();
      await call("start_game", { fen, chess960, ...terms });
      prefer({ terms });
      location.hash = "play";
    });
  }

  async #complaining(action) {
    try {
      await action();
      this.#complaint.textContent = "";
    } catch (error) {
      this.#complaint.textContent = error.message;
    }
  }
}

function segments(legend, name, choices, chosen, last) {
  const segment = ([value, text]) => {
    const radio = html("input", { type: "radio", name, value, checked: value === chosen });
    return html("label", {}, radio, html("span", {}, text));
  };
  return html("fieldset", {}, html("legend", {}, legend), html("div", { class: "segments" }, Object.entries(choices).map(segment), last));
}

function savedGameRow({ number, tags, result, plies, mayResume }) {
  const resume = async () => {
    await call("resume_game", number);
    location.hash = "play";
  };
  const facts = [resultText(result), counted(Math.ceil(plies / 2), "move"), known(tags.Date)];
  return html(
    "div",
    { class: "listed" },
    html("p", {}, titleOf(tags), html("br"), faint(facts.filter(Boolean).join(" · "))),
    mayResume
      ? button(resume, { class: "button resume" }, "Resume")
      : button(() => reviewPlayedGame(number), { class: "button", disabled: !plies }, "Review"),
  );
}
