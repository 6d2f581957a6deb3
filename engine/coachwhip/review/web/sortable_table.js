// A table that is sorted by any of its columns, and whose rows open to show what they count.

import { button, fill, html, refill } from "./elements.js";

// A column has a `title`, a `value` of a row to sort by, and perhaps a `cell` to show in its place.
// Numbers come greatest first, unless `isLeastWorst`. `detailsOf` is called when a row is opened.
export function sortableTable({ id, columns, rows, detailsOf, sortedBy }) {
  const table = html("table", { id, class: "sortable" });
  const bodies = new Map(rows.map((row) => [row, bodyOf(row, columns, detailsOf)]));

  function sort(column, isReversed) {
    const isText = typeof column.value(rows[0]) === "string";
    const isAscending = (isText || Boolean(column.isLeastWorst)) !== isReversed;
    const compare = (a, b) => (isText ? a.localeCompare(b) : a - b) * (isAscending ? 1 : -1);
    const heading = (each, index) => {
      const order = each === column && (isAscending ? "ascending" : "descending");
      const action = () => sort(each, each === column && !isReversed);
      const attributes = { "aria-sort": order, class: each.isMinor && "minor" };
      return html("th", attributes, button(action, { id: `${id}-${index}` }, each.title));
    };
    const sorted = rows.toSorted((a, b) => compare(column.value(a), column.value(b)));
    const head = html("thead", {}, html("tr", {}, columns.map(heading)));
    refill(table, head, sorted.map((row) => bodies.get(row)));
  }

  if (rows.length) sort(columns[sortedBy], false);
  return table;
}

function bodyOf(row, columns, detailsOf) {
  const details = html("td", { colspan: columns.length });
  const detailsRow = html("tr", { class: "details", hidden: "" }, details);
  const toggle = () => {
    detailsRow.hidden = !detailsRow.hidden;
    opener.setAttribute("aria-expanded", !detailsRow.hidden);
    fill(details, !detailsRow.hidden && detailsOf(row));
  };
  const [name, ...figures] = columns.map((column) => (column.cell ?? column.value)(row));
  const opener = button(toggle, { class: "opener", "aria-expanded": "false" }, html("span", {}, name));
  const cell = (figure, index) => html("td", { class: columns[index + 1].isMinor && "minor" }, figure);
  return html("tbody", {}, html("tr", {}, html("td", {}, opener), figures.map(cell)), detailsRow);
}
