// Text reaches the page only through `append` and `textContent`, so a name can never be markup.

const SLIP_SYMBOLS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

const byId = (id) => document.getElementById(id);
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const percent = (value) => (value === null ? "–" : `${Math.round(value)}%`);
const isShown = (child) => Boolean(child) || child === 0;

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter(isShown));
  return element;
}

function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS(byId("board").namespaceURI, tag), attributes, children);
}

function fill(id, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.filter(isShown)) fragment.append(child);
  byId(id).replaceChildren(fragment);
}

function button(action, attributes, ...children) {
  return Object.assign(html("button", attributes, ...children), { onclick: action });
}

function row(tag, cells) {
  return html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
}

function slipHeadings() {
  return Object.entries(SLIP_SYMBOLS).map(([slip, symbol]) =>
    html("span", { class: slip, title: capitalised(slip) }, symbol),
  );
}
