// Games into the library, from pasted text or a file, and a game out again as a download.

import { actions, button, html } from "../../review/web/elements.js";
import { showNotice } from "../../review/web/notices.js";
import { counted, sentence, titleOf } from "../../review/web/words.js";
import { Refusal, call, session } from "./connection.js";
import { showDialog } from "./dialogs.js";

const LISTED_REMARKS = 3;
const SLOW_BYTES = 200_000; // A file of this size takes a second or so.

// `content` is a Blob or a File. One game is opened, and several are listed.
export async function importContent(content) {
  const name = content.name ? `The file ${content.name}` : "That text";
  if (content.size > session.maxBytes) {
    throw new Refusal(`${name} is larger than ${session.maxBytes / 2 ** 20} MB: split it into smaller files`);
  }
  if (content.size > SLOW_BYTES) showNotice(`${name} is being read…`);
  const response = await fetch("games", { method: "POST", body: content });
  const { error, numbers, new: added, remarks } = await response.json();
  if (error) throw new Refusal(`${name} could not be opened: ${error}`);
  const known = numbers.length - added;
  const unlisted = remarks.length - LISTED_REMARKS;
  const news = [
    numbers.length > 1 && `added ${counted(added, "game")}${known ? `, and found ${known} already here` : ""}`,
    ...remarks.slice(0, LISTED_REMARKS),
    unlisted > 0 && `there are ${unlisted} more remarks`,
  ].filter(Boolean);
  if (news.length) showNotice(news.map(sentence).join(" "));
  location.hash = numbers.length === 1 ? `analyse/${numbers[0]}` : "games";
}

export function askForGames() {
  const complaint = html("p", { id: "complaint", class: "blunder", role: "alert" });
  const submit = async (content) => {
    complaint.textContent = "";
    dialog.classList.add("busy");
    try {
      await importContent(content);
      dialog.close();
    } catch (error) {
      complaint.textContent = error.message;
    }
    dialog.classList.remove("busy");
    chooser.value = "";
  };
  const text = html("textarea", { id: "pasted", rows: 7, spellcheck: "false", "aria-label": "A FEN or PGN", placeholder: "Paste a FEN or PGN" });
  const chooser = html("input", { id: "file", type: "file", hidden: "", onchange: () => submit(chooser.files[0]) });
  const dialog = showDialog(
    "opener",
    "Open a position or games",
    text,
    chooser,
    complaint,
    actions(
      button(() => chooser.click(), { id: "choose-file" }, "Choose a file…"),
      button(() => dialog.close(), { id: "cancel" }, "Cancel"),
      button(() => submit(new Blob([text.value])), { id: "confirm", class: "primary" }, "Open"),
    ),
  );
}

// A paste outside any field, and a file dropped anywhere, are opened too.
export function acceptPastesAndDrops() {
  document.addEventListener("paste", ({ target, clipboardData }) => {
    const text = clipboardData.getData("text");
    if (text && !target.closest?.("input, textarea, dialog")) importContent(new Blob([text]));
  });
  document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  document.addEventListener("drop", async (event) => {
    const files = [...event.dataTransfer.files];
    if (files.length) event.preventDefault();
    for (const file of files) await importContent(file);
  });
}

export async function downloadGame({ number, tags, isBoard }) {
  const href = URL.createObjectURL(new Blob([await call("pgn", number)], { type: "application/x-chess-pgn" }));
  const name = isBoard ? "analysis" : titleOf(tags).replace(/[^\p{L}\p{N}]+/gu, "-");
  html("a", { href, download: `${name}.pgn` }).click();
}
