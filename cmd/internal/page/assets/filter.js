// Filters the applications by their names and those of their reports.

const box = document.getElementById("filter");
const count = document.getElementById("filter-count");
const lines = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#applications > li")]);

if (box instanceof HTMLInputElement && count) {
  const names = lines.map((line) => `${line.querySelector(".who")?.textContent} ${line.dataset.reports}`.toLowerCase());
  const filter = () => {
    const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
    lines.forEach((line, i) => (line.hidden = !words.every((word) => names[i].includes(word))));
    const shown = lines.filter((line) => !line.hidden).length;
    count.textContent = words.length > 0 ? `${shown} of ${lines.length} match` : "";
  };
  box.addEventListener("input", filter);
  filter();
}
