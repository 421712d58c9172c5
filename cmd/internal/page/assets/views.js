// Shows the one view that the address names, so that the browser's own Back button works.

const views = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".view")]);
const first = views[0];

// With only two views there is nothing to choose.
const isAllAtOnce = document.body.classList.toggle("all-at-once", views.length <= 2);

/** Where the reader was in the first view. */
let scrolled = 0;
let current = first;

/** @param {HTMLElement} view */
function show(view) {
  for (const other of views) {
    if (other === view || isAllAtOnce) other.removeAttribute("hidden");
    else if (!other.hidden) other.setAttribute("hidden", "until-found");
  }
  current = view;
}

function follow() {
  const left = current;
  const view = views.find((candidate) => "#" + candidate.id === location.hash) ?? first;
  show(view);
  const link = view.querySelector(`a[href="#${left.id}"]`);
  if (view === first && link instanceof HTMLElement) {
    scrollTo(0, scrolled);
    link.focus();
  } else if (view !== left) {
    view.scrollIntoView();
    view.querySelector("h1")?.focus({ preventScroll: true });
  }
}

addEventListener("click", () => {
  if (current === first) scrolled = scrollY;
});
addEventListener("hashchange", follow);

// The browser's search finds text in any view.
addEventListener("beforematch", ({ target }) => {
  const view = views.find((candidate) => candidate === target);
  if (view && location.hash !== "#" + view.id) {
    history.pushState(null, "", "#" + view.id);
    show(view);
  }
});

// Printing the first view prints those that it leads to as well, unless that would take a ream.
const mostPrinted = 100;
addEventListener("beforeprint", () => {
  /** @param {Element} view */
  const linksIn = (view) => [...view.querySelectorAll("a")].filter((link) => !link.closest("li[hidden]")).map((link) => link.hash);
  /** @param {string[]} links */
  const linked = (links) => views.slice(1).filter((view) => links.includes("#" + view.id));
  const chosen = current === first ? linked(linksIn(first)) : [];
  const printed = new Set([...chosen, ...linked(chosen.flatMap(linksIn))]);
  for (const view of views) view.classList.toggle("printed", printed.has(view) && printed.size <= mostPrinted);
});

follow();
