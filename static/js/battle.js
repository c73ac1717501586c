// A battle's page polls for news. In a hidden tab it asks only now and then,
// and never while someone is typing, since news reloads the page.

const HIDDEN_PAUSE_MS = 30_000;
let lastAsked = Date.now();

document.addEventListener("htmx:beforeRequest", (event) => {
  if (!event.target.matches("[data-live]")) return;
  if (document.activeElement?.matches("input, select, textarea")) event.preventDefault();
  else if (document.hidden && Date.now() - lastAsked < HIDDEN_PAUSE_MS) event.preventDefault();
  else lastAsked = Date.now();
});
