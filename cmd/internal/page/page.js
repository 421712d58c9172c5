function sortBy(th) {
  const numeric = th.classList.contains("number");
  const order = th.getAttribute("aria-sort");
  const descending = order ? order === "ascending" : numeric;
  for (const other of th.parentNode.children) other.removeAttribute("aria-sort");
  th.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const body = th.closest("table").tBodies[0];
  const cell = (row) => row.cells[th.cellIndex];
  const compare = (a, b) => numeric ? a.dataset.value - b.dataset.value : a.textContent.localeCompare(b.textContent, "en", { numeric: true });
  const unknown = (row) => cell(row).textContent === "";
  body.append(...[...body.rows].sort((a, b) => unknown(a) - unknown(b) || compare(cell(a), cell(b)) * (descending ? -1 : 1)));
}
for (const th of document.querySelectorAll("th")) {
  th.addEventListener("click", () => sortBy(th));
  th.addEventListener("keydown", (event) => { if (event.key === "Enter") sortBy(th); });
}
