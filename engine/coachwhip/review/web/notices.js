// A message over the page, which stays until it is closed or has been there long enough to read.

import { button, html, icon } from "./elements.js";

const LEAST_MILLISECONDS = 3000;
const MILLISECONDS_A_LETTER = 80;

export function showNotice(text) {
  document.getElementById("notice")?.remove();
  const close = () => notice.remove();
  const closer = button(close, { "aria-label": "Close" }, icon("close"));
  const notice = html("div", { id: "notice", role: "alert" }, html("p", {}, text), closer);
  document.body.append(notice);
  setTimeout(close, LEAST_MILLISECONDS + MILLISECONDS_A_LETTER * text.length);
}
