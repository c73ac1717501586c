// A battle's page polls for news. In a hidden tab it asks only now and then,
// and never while someone is filling in a form, since news reloads the page.

const HIDDEN_PAUSE_MS = 30_000;
let lastAsked = Date.now();
const edited = new Set();

document.addEventListener("input", ({ target }) => target.form && edited.add(target));

// A reload would cancel the way to another page, and the news is often of that very press.
const LEAVING_MS = 20_000;
let leavingUntil = 0;
addEventListener("beforeunload", () => (leavingUntil = Date.now() + LEAVING_MS));
addEventListener("pageshow", () => (leavingUntil = 0));
document.addEventListener("htmx:beforeOnLoad", (event) => {
  if (event.target.matches("[data-live]") && Date.now() < leavingUntil) event.preventDefault();
});

function isFillingIn() {
  const typing = document.activeElement?.matches(":is(input, select, textarea):not([readonly], [type=checkbox])");
  return typing || [...edited].some((field) => !field.closest("details:not([open])"));
}

document.addEventListener("htmx:beforeRequest", (event) => {
  if (!event.target.matches("[data-live]")) return;
  if (isFillingIn()) event.preventDefault();
  else if (document.hidden && Date.now() - lastAsked < HIDDEN_PAUSE_MS) event.preventDefault();
  else lastAsked = Date.now();
});
