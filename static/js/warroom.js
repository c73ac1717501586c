// Small comforts for every page. Each page works without them.

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("input.copy")) target.select();
});

// A second press would abandon the answer to the first, which may hold a sign-in or a new token.
// The guard lapses, because a download or a stopped request leaves the page in place.
const GUARD_MILLISECONDS = 4000;
const justSent = new Set();
window.addEventListener("pageshow", () => justSent.clear());

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  const pressed = submitter ?? form;
  if (justSent.has(pressed) || (question && !confirm(question))) event.preventDefault();
  if (event.defaultPrevented) return;
  justSent.add(pressed);
  setTimeout(() => justSent.delete(pressed), GUARD_MILLISECONDS);
});

for (const select of document.querySelectorAll("select[data-guess-time-zone]")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...select.options].some((option) => option.value === zone)) select.value = zone;
}
