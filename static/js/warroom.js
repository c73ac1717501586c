// Small comforts for every page. Each page works without them.

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("input.copy")) target.select();
});

// A second press would abandon the answer to the first, which may hold a sign-in or a new token.
// The guard lapses, because a download or a stopped request leaves the page in place.
const GUARD_MILLISECONDS = 4000;
const justSent = new Set();
function release(pressed) {
  justSent.delete(pressed);
  pressed.classList.remove("is-working");
}
window.addEventListener("pageshow", () => justSent.forEach(release));

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  const pressed = submitter ?? form;
  if (justSent.has(pressed) || (question && !confirm(question))) event.preventDefault();
  if (event.defaultPrevented) return;
  justSent.add(pressed);
  pressed.classList.add("is-working");
  setTimeout(() => release(pressed), GUARD_MILLISECONDS);
});

// htmx says nothing when a request fails, so a stopped progress bar would look merely slow.
const sayLostTouch = (isLost) => document.getElementById("lost-touch")?.toggleAttribute("hidden", !isLost);
document.addEventListener("htmx:sendError", () => sayLostTouch(true));
document.addEventListener("htmx:beforeOnLoad", ({ detail }) => sayLostTouch(detail.xhr.status >= 500));

// A table that is wider than its frame must be reachable by the keyboard, to be scrolled.
const frames = new ResizeObserver((entries) => {
  for (const { target } of entries) if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
});
document.querySelectorAll(".table-wrap").forEach((frame) => frames.observe(frame));

for (const select of document.querySelectorAll("select[data-guess-time-zone]")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...select.options].some((option) => option.value === zone)) select.value = zone;
}
