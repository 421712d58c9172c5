// Sorts a table by the heading that is pressed. A table is one stop for Tab, and the arrow keys choose its heading.

/** @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const isNumber = heading.matches(".main, .number");
  const order = heading.getAttribute("aria-sort");
  const isDescending = order ? order === "ascending" : isNumber;
  const table = /** @type {HTMLTableElement} */ (heading.closest("table"));
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", isDescending ? "descending" : "ascending");

  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, text: cell.textContent ?? "", value: Number(cell.dataset.value) };
  });
  keyed.sort((a, b) => {
    const rising = isNumber ? a.value - b.value : a.text.localeCompare(b.text, "en", { numeric: true });
    const unknownLast = Number(a.text === "") - Number(b.text === "");
    return unknownLast || (isDescending ? -rising : rising) || 0;
  });
  table.tBodies[0].append(...keyed.map(({ row }) => row));
}

addEventListener("click", ({ target }) => {
  const heading = target instanceof Element && target.closest("th");
  if (heading && heading.querySelector("button")) sortBy(heading);
});

addEventListener("keydown", (event) => {
  const button = event.target;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || !(button instanceof HTMLButtonElement)) return;
  const buttons = [...(button.closest("thead")?.querySelectorAll("button") ?? [])];
  const next = buttons.filter((other) => other.checkVisibility())[buttons.indexOf(button) + step];
  if (!next) return;
  button.tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
  event.preventDefault();
});
