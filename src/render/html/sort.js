// @ts-check
"use strict";

const scoreboard = /** @type {HTMLTableElement} */ (document.getElementById("scoreboard"));
const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * @param {HTMLElement} a
 * @param {HTMLElement} b
 * @returns {number}
 */
function compare(a, b) {
  if (a.dataset.key === undefined) return collator.compare(a.textContent ?? "", b.textContent ?? "");
  return Number(a.dataset.key) - Number(b.dataset.key);
}

for (const heading of scoreboard.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const reversed = heading.ariaSort === "ascending" ? "descending" : "ascending";
    const order = heading.ariaSort ? reversed : heading.querySelector("button")?.dataset.first;
    for (const other of scoreboard.querySelectorAll("th")) other.ariaSort = null;
    heading.ariaSort = order ?? null;
    const [body, column, sign] = [scoreboard.tBodies[0], heading.cellIndex, order === "ascending" ? 1 : -1];
    body.append(...[...body.rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
  });
}
