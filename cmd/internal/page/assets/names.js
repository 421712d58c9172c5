// Shows the whole of a shortened name: one on a tap, and all with the box in the header.

/**
 * @param {Element} whole
 * @param {boolean} isShown
 */
function reveal(whole, isShown) {
  if (isShown) whole.removeAttribute("hidden");
  else whole.setAttribute("hidden", "until-found");
}

addEventListener("click", ({ target }) => {
  const whole = target instanceof Element && target.closest(".name")?.parentElement?.querySelector(".whole");
  if (whole) reveal(whole, whole.hasAttribute("hidden"));
});

const box = /** @type {HTMLInputElement} */ (document.getElementById("whole-names"));
const atFirstHidden = document.querySelectorAll(".whole[hidden]");
box.addEventListener("change", () => atFirstHidden.forEach((whole) => reveal(whole, box.checked)));
