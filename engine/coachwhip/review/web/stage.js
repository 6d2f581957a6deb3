// The layout of every screen that has a board, and the buttons that step through a game.

import { button, html, icon } from "./elements.js";

const STEPS = [
  ["first", "Start (Home)"],
  ["previous", "Previous move (Left)"],
  ["next", "Next move (Right)"],
  ["last", "End (End)"],
  ["flip", "Turn the board (F)"],
];
const WHEEL_PIXELS = 50;
const STEP_KEYS = { home: "first", arrowleft: "previous", arrowright: "next", end: "last", f: "flip" };

// `table` holds the board, and `lead` what is said of the position. `steps` has a function for each
// of STEPS. A narrow screen shows either those and the `moveList`, or the `extra`.
export function stageOf({ table, lead, moveList, footer, extra, extraName, steps }) {
  const switchPanel = () => {
    switcher.setAttribute("aria-pressed", stage.classList.toggle("shows-extra"));
    moveList.reveal();
  };
  const iconButton = (name, label, action) =>
    button(action, { id: name, title: label, "aria-label": label }, icon(name));
  const switcher = iconButton("panel", extraName, switchPanel);
  switcher.setAttribute("aria-pressed", false);
  const stepButtons = STEPS.map(([name, label]) => iconButton(name, label, steps[name]));
  const stage = html(
    "main",
    { class: "stage" },
    html("section", { class: "table", onwheel: wheelFor(steps) }, table),
    html("section", { class: "lead card" }, lead),
    html("section", { class: "scoresheet card" }, moveList.element, footer),
    html("nav", { class: "steps", "aria-label": "Steps" }, stepButtons, switcher),
    html("section", { class: "extra", "aria-label": extraName }, extra),
  );
  return stage;
}

// A touchpad sends many small turns, which add up to a step.
function wheelFor(steps) {
  let turned = 0;
  return (event) => {
    if (event.ctrlKey) return; // That zooms.
    event.preventDefault();
    turned += event.deltaMode ? WHEEL_PIXELS * Math.sign(event.deltaY) : event.deltaY;
    if (Math.abs(turned) < WHEEL_PIXELS) return;
    (turned > 0 ? steps.next : steps.previous)();
    turned = 0;
  };
}

export function keysFor(steps) {
  return Object.fromEntries(Object.entries(STEP_KEYS).map(([key, name]) => [key, steps[name]]));
}
