// Draws the flame graphs, with zoom and search. A graph is one stop for Tab, and the arrow keys choose its frame.

/**
 * @typedef {object} Data
 * @property {string} unit
 * @property {number} total The run in that unit, or 0 if there are only shares.
 * @property {number} oldTotal The same for the run that it is compared with.
 * @property {string[][]} codes Each has a short name, the whole one if that differs, a place and a kind.
 * @property {number[][]} frames Each has its depth, code, width and count of merged branches, and comes before those
 *   under it. In a comparison, its old width and its direction of change follow.
 */

/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {string} whole
 * @property {string} place
 * @property {string} kind
 * @property {number} depth
 * @property {number} left
 * @property {number} width
 * @property {number} used The width of its children.
 * @property {number | undefined} old
 * @property {number | undefined} direction
 * @property {Frame | undefined} parent
 * @property {Frame[]} children
 */

/** The width of a whole run. */
const full = 1e6;
const threeDigits = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
});
/** The kinds of frame that stand for what the report does not tell. */
const unexplained = ["unexplained", "not listed"];

/** @param {number} width */
const percent = (width) => `${threeDigits.format((100 * width) / full)}%`;

/** @param {Data} data */
function framesOf(data) {
  /** @type {Frame[]} */
  const path = [];
  return data.frames.map(([depth, code, width, merged, old, direction]) => {
    const [short, whole, place, kind] = data.codes[code];
    const name = merged ? `${merged} more` : short;
    const parent = path[depth - 1];
    const left = parent ? parent.left + parent.used : 0;
    path[depth] = { name, whole, place, kind, depth, left, width, used: 0, old, direction, parent, children: [] };
    if (parent) {
      parent.children.push(path[depth]);
      parent.used += width;
    }
    return path[depth];
  });
}

/**
 * Returns the width of the frames that count. One under another is part of that one's width, and counts once.
 * @param {Frame} frame
 * @param {(frame: Frame) => boolean} counts
 * @returns {number}
 */
function widthOf(frame, counts) {
  return counts(frame) ? frame.width : frame.children.reduce((sum, child) => sum + widthOf(child, counts), 0);
}

class Graph {
  /** @param {Element} box */
  constructor(box) {
    const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (box.querySelector(selector));
    this.data = /** @type {Data} */ (JSON.parse(find("script").textContent ?? ""));
    this.frames = framesOf(this.data);
    this.root = this.frames[0];
    this.area = find(".frames");
    this.lines = find(".chosen").children;
    this.found = find("output");
    this.back = find("button");
    /** The frames that were zoomed to, the latest last. */
    this.zooms = [this.root];
    this.current = this.root;
    /** @type {Set<Frame>} */
    this.matches = new Set();
    /** @type {Map<Frame, HTMLElement>} */
    this.drawn = new Map();

    const input = /** @type {HTMLInputElement} */ (find("input"));
    input.addEventListener("input", () => this.search(input.value));
    this.area.addEventListener("keydown", (event) => this.press(event));
    this.back.addEventListener("click", () => {
      this.zoom(this.root);
      this.area.focus();
    });
    this.search(input.value);
  }

  get zoomed() {
    return this.zooms[this.zooms.length - 1];
  }

  draw() {
    this.drawn.clear();
    for (let above = this.zoomed.parent; above; above = above.parent) this.add(above).classList.add("above");
    // What is under a thin frame would only make the graph tall.
    const thin = this.zoomed.width / 200;
    const descend = (/** @type {Frame} */ frame, /** @type {boolean} */ isShown) => {
      if (isShown || this.matches.has(frame) || frame === this.current) this.add(frame);
      for (const child of frame.children) descend(child, frame.width >= thin);
    };
    descend(this.zoomed, true);
    const depths = [...this.drawn.keys()].map((frame) => frame.depth);
    this.area.style.setProperty("--rows", String(1 + Math.max(...depths)));
    this.area.replaceChildren(...this.drawn.values());
    this.back.hidden = this.zoomed === this.root;
    this.choose(this.current);
  }

  /** @param {Frame} frame */
  add(frame) {
    const element = document.createElement("div");
    const { left, width } = this.zoomed;
    element.appendChild(document.createElement("span")).textContent = frame.name;
    element.title = `${frame.name}: ${this.figures(frame)}`;
    element.dataset.part = frame.kind;
    element.classList.toggle("match", this.matches.has(frame));
    element.style.left = `${(100 * Math.max(frame.left - left, 0)) / width}%`;
    element.style.width = `${100 * Math.min(frame.width / width, 1)}%`;
    element.style.setProperty("--depth", String(frame.depth));
    if (frame.direction !== undefined && !unexplained.includes(frame.kind)) {
      const [old, next] = this.amounts(frame);
      const strength = Math.min((2 * Math.abs(next - old)) / (old || next || 1), 1);
      element.dataset.part = ["less", "same", "more"][frame.direction + 1];
      element.style.setProperty("--strength", `${25 + 45 * strength}%`);
    }
    element.addEventListener("click", () => this.zoom(frame));
    this.drawn.set(frame, element);
    return element;
  }

  /**
   * Returns a frame's old and new amounts in what is compared: the run's unit, or else percent.
   * @param {Frame} frame
   */
  amounts({ old = 0, width }) {
    return [(old / full) * (this.data.oldTotal || 100), (width / full) * (this.data.total || 100)];
  }

  /** @param {number} width */
  size(width, total = this.data.total) {
    return percent(width) + (total ? ` (${threeDigits.format((total * width) / full)}\u00a0${this.data.unit})` : "");
  }

  /** @param {Frame} frame */
  figures(frame) {
    const size = `${this.size(frame.width)} of the run`;
    if (frame.direction === undefined) {
      // Rounding leaves up to one unit for each child.
      const own = frame.width - frame.used;
      return frame.parent && frame.used && own > frame.children.length ? `${size}; ${this.size(own)} in itself` : size;
    }
    const [old, next] = this.amounts(frame);
    const change = (next < old ? "−" : "+") + threeDigits.format(Math.abs(next - old));
    const before = frame.old ? `it was ${this.size(frame.old, this.data.oldTotal)}` : "the old run has none here";
    const verdict = frame.direction || unexplained.includes(frame.kind) ? "" : ", within noise";
    return `${size}; ${before}: ${change}\u00a0${this.data.unit || "points"}${verdict}`;
  }

  /** @param {Frame} frame */
  choose(frame) {
    this.drawn.get(this.current)?.classList.remove("current");
    this.current = frame;
    this.drawn.get(frame)?.classList.add("current");
    const cut = (frame.whole || frame.name).endsWith("...") ? " (the report cuts this name short)" : "";
    const hint = "Tap a frame to zoom. Arrow keys choose one, Enter zooms, and Escape goes back.";
    const texts = [frame.name + cut, frame.whole, this.figures(frame), frame.parent ? frame.place : hint];
    texts.forEach((text, i) => (this.lines[i].textContent = text));
  }

  /** @param {Frame} frame */
  zoom(frame) {
    if (frame.width > 0) this.zooms = [...this.zooms.filter((earlier) => earlier.depth < frame.depth), frame];
    this.current = frame;
    this.draw();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { current } = this;
    const row = [...this.drawn.keys()].filter((frame) => frame.depth === current.depth);
    /** @type {Record<string, Frame | undefined>} */
    const moves = {
      ArrowUp: current.parent,
      ArrowDown: current.children.find((child) => current.depth >= this.zoomed.depth || this.drawn.has(child)),
      ArrowLeft: row[row.indexOf(current) - 1],
      ArrowRight: row[row.indexOf(current) + 1],
    };
    if (event.key in moves) {
      this.choose(moves[event.key] ?? current);
      if (!this.drawn.has(this.current)) this.draw();
    } else if (event.key === "Enter" || event.key === " ") {
      this.zoom(current);
    } else if (event.key === "Escape") {
      if (this.zooms.length > 1) this.zooms.pop();
      this.draw();
    } else {
      return;
    }
    event.preventDefault();
    this.drawn.get(this.current)?.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} text */
  search(text) {
    const wanted = text.trim().toLowerCase();
    const code = this.frames.filter((frame) => !["run", "merged", ...unexplained].includes(frame.kind));
    const has = (/** @type {Frame} */ frame) => `${frame.name}\n${frame.whole}`.toLowerCase().includes(wanted);
    this.matches = new Set(wanted ? code.filter(has) : []);
    const matched = widthOf(this.root, (frame) => this.matches.has(frame));
    const merged = widthOf(this.root, (frame) => this.matches.has(frame) || frame.kind === "merged") - matched;
    const count = this.matches.size === 1 ? "1 frame matches" : `${this.matches.size} frames match`;
    const unsearched = merged ? `; ${percent(merged)} is merged, and not searched` : "";
    this.found.textContent = wanted ? `${count}: ${this.size(matched)} of the run${unsearched}` : "";
    this.area.classList.toggle("searched", wanted !== "");
    this.draw();
  }
}

// A page may have a hundred graphs, so each waits until its view is shown or printed.
const waiting = new Set(document.querySelectorAll(".flame"));

/** @param {string} unseen Selects what hides a graph. */
function drawAllBut(unseen) {
  for (const box of waiting) {
    if (box.closest(unseen)) continue;
    waiting.delete(box);
    new Graph(box);
  }
}

const observer = new MutationObserver(() => drawAllBut("[hidden]"));
for (const view of document.querySelectorAll(".view")) observer.observe(view, { attributeFilter: ["hidden"] });
// This must run after the listener that chooses the views to print.
addEventListener("DOMContentLoaded", () => addEventListener("beforeprint", () => drawAllBut("[hidden]:not(.printed)")));
drawAllBut("[hidden]");
