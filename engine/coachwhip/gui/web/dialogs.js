// Questions that cover the page until they are answered.

import { actions, button, html } from "../../review/web/elements.js";

export function showDialog(id, title, ...children) {
  const onclose = () => dialog.remove();
  const dialog = html("dialog", { id, class: "card", "aria-label": title, onclose }, html("h1", {}, title), children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

// Calls `action` only if the user presses the button that says `verb`.
export function confirmFirst(question, detail, verb, action) {
  const accept = () => {
    dialog.close();
    action();
  };
  const dialog = showDialog(
    "question",
    question,
    html("p", {}, detail),
    actions(
      button(() => dialog.close(), { id: "cancel" }, "Cancel"),
      button(accept, { id: "confirm", class: "primary" }, verb),
    ),
  );
}
