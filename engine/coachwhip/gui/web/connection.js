// The socket to Coachwhip: calls that are answered, and events that it sends unasked. See tabs.py.

import { showNotice } from "../../review/web/notices.js";
import { sentence } from "../../review/web/words.js";

const CALLS_THAT_STORE = ["act", "edit", "answer", "give_up"];
const pendingCalls = new Map();
const serverEvents = new EventTarget();
const socket = new WebSocket(new URL("socket", location.href.replace("http", "ws")));
let lastCallId = 0;

// What Coachwhip refuses, in words for the user. One that nobody catches becomes a notice.
export class Refusal extends Error {
  constructor(words) {
    super(sentence(words));
  }
}

export function call(name, ...values) {
  const id = ++lastCallId;
  const send = () => socket.send(JSON.stringify([id, name, values]));
  if (socket.readyState === WebSocket.CONNECTING) socket.addEventListener("open", send);
  else if (socket.readyState === WebSocket.OPEN) send();
  return new Promise((resolve, reject) => pendingCalls.set(id, { name, resolve, reject }));
}

// Whether a move or an answer has been made that Coachwhip has not confirmed.
export const isAnyUnconfirmed = () => [...pendingCalls.values()].some(({ name }) => CALLS_THAT_STORE.includes(name));

// "closed" is the page's own event, for when Coachwhip has gone.
export function onEvent(name, listener) {
  serverEvents.addEventListener(name, ({ detail }) => listener(detail));
}

socket.addEventListener("message", (message) => {
  const { id, result, error, event, data } = JSON.parse(message.data);
  if (event) return serverEvents.dispatchEvent(new CustomEvent(event, { detail: data }));
  const { resolve, reject } = pendingCalls.get(id);
  pendingCalls.delete(id);
  if (error) reject(new Refusal(error));
  else resolve(result);
});
socket.addEventListener("close", () => serverEvents.dispatchEvent(new CustomEvent("closed")));

onEvent("notice", ({ text }) => showNotice(sentence(text)));
window.addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  showNotice(event.reason.message);
});

// A page that is kept for the Back button would hold its socket, and so its searches.
window.addEventListener("pagehide", () => socket.close());
window.addEventListener("pageshow", (event) => event.persisted && location.reload());

// What `hello` said, and the review's progress since.
export const session = {};

export function prefer(changes) {
  Object.assign(session.preferences, changes);
  call("prefer", changes);
}
