// The game against the engine. Coachwhip holds it, and sends a whole view after each change.

import { actions, button, faint, html, refill, section } from "../../../review/web/elements.js";
import { keyboard } from "../../../review/web/keys.js";
import { readMove } from "../../../review/web/moves.js";
import { treeAlong } from "../../../review/web/tree.js";
import { capitalised, otherSide, resultText, sentence } from "../../../review/web/words.js";
import { BoardScreen } from "../board_screen.js";
import { call, onEvent } from "../connection.js";
import { confirmFirst } from "../dialogs.js";
import { PlayerBar } from "./player_bar.js";

const TICK_MILLISECONDS = 100;

// With no number, of the game in play. Otherwise of that game of the file.
export async function reviewPlayedGame(savedNumber) {
  location.hash = `analyse/${await call("review_game", await call("keep_game", savedNumber))}`;
}

export class PlayScreen extends BoardScreen {
  #view = null;
  #tree = null;
  #bars = [new PlayerBar(), new PlayerBar()];
  #status = html("div", { id: "status", tabindex: -1, "aria-live": "polite" });
  #details = html("div", { class: "contents" });
  #ticker = 0;

  constructor() {
    super();
    const [top, bottom] = this.#bars.map((bar) => bar.element);
    const parts = { table: [top, this.board.element, bottom], lead: this.#status, extra: this.#details, extraName: "Game" };
    this.layOut("playing", parts, { h: () => this.#act("hint"), u: () => this.#act("undo") });
    onEvent("game", (view) => this.isShown && this.#receive(view));
  }

  open() {
    this.close();
    this.element.hidden = true; // Until it is known that there is a game.
    this.#view = null;
    this.#ticker = setInterval(() => this.#bars.forEach((bar) => bar.tick()), TICK_MILLISECONDS);
    call("watch_game");
  }

  close() {
    clearInterval(this.#ticker);
  }

  show(node) {
    const view = this.#view;
    const isLatest = node === this.#tree.line.at(-1);
    this.node = node;
    const arrows = isLatest && view.hint ? [{ kind: "better", move: readMove(view.hint) }] : [];
    const badge = isLatest && view.warning && { kind: "blunder", symbol: "??" };
    this.board.show({ ...node, arrows, badge });
    this.#bars[0].draw(otherSide(this.board.side), view, node.pieces);
    this.#bars[1].draw(this.board.side, view, node.pieces);
    this.moveList.mark(node);
    const mayMove = isLatest && !view.ending && !view.warning;
    this.input.allow(mayMove ? view.side : null, (mayMove && view.legal?.map(readMove)) || null);
  }

  // The move is shown at once. If it is refused, the next view takes it off again.
  play(move) {
    this.#act("move", move.uci);
    const moves = [...this.#view.moves, `${move.uci} ${move.san}`];
    this.#receive({ ...this.#view, moves, legal: null, hint: null, awaitsHint: false, message: null, isThinking: true });
  }

  #act(action, uci) {
    if (!this.#view || this.#view.isThinking) return;
    call("act", action, this.#view.fen, uci ?? "");
    if (action === "hint") this.#receive({ ...this.#view, hint: null, awaitsHint: true });
  }

  #receive(view) {
    if (!view.fen) return location.replace("#new");
    const earlier = this.#view;
    const isSameGame = earlier?.start === view.start && earlier.side === view.side;
    const isUnmoved = isSameGame && `${earlier.moves}` === `${view.moves}`;
    this.#view = view;
    this.element.hidden = false;
    if (!isSameGame) this.board.turnTo(view.side);
    this.#tree = treeAlong(view.start, view.moves);
    this.moveList.draw(this.#tree, { result: view.ending && resultText(view.ending.result) });
    refill(this.#status, html("div", { class: "words" }, this.#words()), actions(this.#buttons()));
    refill(this.#details, this.#gameCard());
    const isQuestion = (view.warning && !earlier?.warning) || (view.ending && !earlier?.ending);
    if (keyboard.isInUse && isQuestion) this.#status.querySelector("button").focus();
    else if (keyboard.isInUse && (!earlier || (earlier.warning && !view.warning))) this.input.box.focus();
    this.show(isUnmoved ? this.#tree.line[this.node.ply] : this.#tree.line.at(-1));
  }

  #words() {
    const { ending, warning, hint, awaitsHint, message, isThinking, isDrawOffered, side } = this.#view;
    const heading = (text, style) => html("p", { class: "heading" }, html("strong", { class: style }, text));
    const remark = message && html("p", { id: "message", class: "mistake" }, sentence(message));
    if (warning) return [heading("That is a blunder", "blunder"), html("p", { id: "warning" }, warning), remark];
    if (ending) {
      const winner = { "1-0": "white", "0-1": "black" }[ending.result];
      const outcome = winner ? (winner === side ? "You win" : "Coachwhip wins") : "Drawn";
      return [heading(outcome, winner === side && "good"), html("p", { id: "ending" }, `${ending.reason}: ${resultText(ending.result)}`), remark];
    }
    return [
      heading(isThinking ? "Coachwhip is thinking…" : "Your move", isThinking && "faint"),
      isDrawOffered && html("p", {}, "Coachwhip offers a draw. To decline, move."),
      awaitsHint && html("p", { class: "faint" }, "Looking for a hint…"),
      hint && html("p", { id: "advice" }, "Hint: ", html("strong", {}, readMove(hint).san)),
      remark,
    ];
  }

  #buttons() {
    const { ending, warning, isThinking, isDrawOffered, moves } = this.#view;
    const act = (id, text, attributes) => button(() => this.#act(id), { id, disabled: isThinking, ...attributes }, text);
    if (warning) return [act("undo", "Take it back", { class: "primary" }), act("insist", "Play on")];
    if (ending) {
      return [
        moves.length > 0 && button(() => reviewPlayedGame(null), { id: "review", class: "primary" }, "Review the game"),
        button(() => (location.hash = "new"), { id: "rematch" }, "New game"),
        act("undo", "Take back"),
      ];
    }
    const resign = () => confirmFirst("Resign?", "The game is saved as a loss.", "Resign", () => this.#act("resign"));
    return [
      act("hint", "Hint", { title: "H" }),
      act("undo", "Take back", { title: "U", disabled: isThinking || !moves.length }),
      act("draw", isDrawOffered ? "Accept draw" : "Offer draw", { class: isDrawOffered && "primary" }),
      button(resign, { id: "resign", disabled: isThinking }, "Resign"),
    ];
  }

  #gameCard() {
    const { side, opening, file, hasTutor, isThinking } = this.#view;
    const tutor = html("input", { id: "tutor", type: "checkbox", checked: hasTutor, disabled: isThinking, onchange: () => this.#act("tutor") });
    const analyse = async () => (location.hash = `analyse/${await call("keep_game")}`);
    return section(
      "This game",
      {},
      html("p", {}, `You play ${capitalised(side)}.`),
      opening && html("p", { id: "opening" }, opening),
      html("label", { class: "choice" }, tutor, "Warn me of a blunder"),
      actions(button(() => (location.hash = "new"), { id: "new-game" }, "New game"), button(analyse, { id: "analyse" }, "Analyse")),
      html("p", { class: "small" }, faint("Saved after every move in "), html("span", { class: "path faint" }, file)),
    );
  }
}
