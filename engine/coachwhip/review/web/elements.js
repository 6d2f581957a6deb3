// Makes elements. Text reaches the page only through `append`, so a name can never be markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

// Outlines on a grid of 24 by 24.
const ICONS = {
  first: "M6 5v14M18 5l-7 7 7 7",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l7 7-7 7",
  flip: "M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4",
  panel: "M5 7h14M5 12h14M5 17h14",
  promote: "M12 20V5M6 11l6-6 6 6",
  delete: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  close: "M6 6l12 12M18 6L6 18",
};

// So that `condition && child` can stand among children.
const isShown = (child) => Boolean(child) || child === 0;

// An attribute named like `onclick` is a listener. One that is false or missing is left out.
function completed(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity).filter(isShown)) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

// For controls that are drawn again while in use: the keyboard's place must not be lost with them.
export function refill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  fill(element, children);
  if (!focused) return;
  const twin = [...element.querySelectorAll("[id]")].find((each) => each.id === focused.id);
  const heir = twin && !twin.disabled ? twin : element.querySelector("button:enabled");
  (heir ?? element).focus({ preventScroll: true });
}

export function html(tag, attributes = {}, ...children) {
  return completed(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return completed(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

export function button(action, attributes, ...children) {
  return html("button", { type: "button", ...attributes, onclick: () => action() }, children);
}

export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

export const faint = (...children) => html("span", { class: "faint" }, children);
export const actions = (...children) => html("div", { class: "actions" }, children);

export function section(title, attributes, ...children) {
  return html("section", { class: "card", ...attributes }, html("h2", {}, title), children);
}

export function tableRow(tag, cells, attributes = {}) {
  return html("tr", attributes, cells.map((cell) => html(tag, {}, cell)));
}

// A bar in parts, each a class and a share of the whole width.
export function meter(parts) {
  const spans = Object.entries(parts).map(([name, share]) => {
    const span = html("span", { class: name });
    span.style.width = `${100 * share}%`;
    return span;
  });
  return html("span", { class: "meter", "aria-hidden": true }, spans);
}
