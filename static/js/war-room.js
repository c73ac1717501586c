// The war map's page. Its links and forms all work alone; this follows them without leaving the
// page, keeps the map and its panel in sight, and notices when the war moves on.

import { mountWarMap, showAll } from "./war-map.js";

const POLL_MILLISECONDS = 5000;
const STEPS = "#war-room :is(a[data-step], svg a[href])";
const narrow = matchMedia("(max-width: 59.99rem)");
const room = () => document.getElementById("war-room");
let latest = 0;
let busy = false;
let shown = location.search;

/** A `quiet` visit is the page's own, and leaves the reader where they are. */
async function visit(url, { body, quiet = false, remember = !quiet } = {}) {
  const ticket = ++latest;
  busy = true;
  room().ariaBusy = String(!quiet);
  try {
    const response = await fetch(url, body ? { method: "POST", body } : {});
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (ticket !== latest) return;
    if (!page.getElementById("war-room")) return location.assign(body && !response.redirected ? location.href : response.url);
    const elsewhere = response.url !== location.href && (!body || response.redirected);
    if (remember && elsewhere) history.pushState(null, "", response.url);
    redraw(page, quiet);
  } catch {
    if (!quiet) warn("Warroom cannot be reached, so that may not have gone through. Try again.");
  } finally {
    if (ticket === latest) busy = false;
    room().ariaBusy = "false";
  }
}

function redraw(page, quiet) {
  const scrolled = scrollY;
  shown = location.search;
  document.title = page.title;
  document.getElementById("messages").replaceChildren();
  room().replaceWith(page.getElementById("war-room"));
  const panel = document.getElementById("panel");
  for (const message of page.querySelectorAll("#messages > *")) {
    message.role ??= "status";
    panel.prepend(message);
  }
  frame();
  scrollTo(0, scrolled);
  if (quiet) return;
  panel.focus({ preventScroll: true });
  // On a phone the map goes to the top of the screen, with the panel under it.
  if (narrow.matches && !room().matches(".wm-showing-briefing")) room().querySelector(".wm-board").scrollIntoView();
  (panel.querySelector(".notice, .wm-confirm .primary") ?? panel.querySelector("h2"))?.scrollIntoView({ block: "nearest" });
}

function frame() {
  const viewport = mountWarMap(room().querySelector("[data-war-map]"));
  const aimed = room().querySelector(".sector[aria-current]");
  showAll(viewport, aimed ? "a[aria-current]" : "a[aria-current], [data-offered]");
}

function warn(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent: text });
  room().querySelector("#panel > .notice.bad[role]")?.remove();
  document.getElementById("panel").prepend(notice);
}

async function poll() {
  const { pulse, cursor } = room().dataset;
  if (!pulse || busy || document.hidden) return;
  const response = await fetch(`${pulse}?cursor=${cursor}`).catch(() => null);
  if (response?.status !== 200 || response.redirected) return;
  const fresh = await response.text();
  if (busy || room().dataset.cursor !== cursor) return;
  if (!room().matches(".wm-showing-order")) return visit(location.href, { quiet: true });
  // An order that is being written is not taken from under the reader's hands.
  if (fresh.split(".")[0] !== cursor.split(".")[0]) room().querySelector(".wm-moved-on").hidden = false;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest(STEPS);
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  visit(link.getAttribute("href"));
});

// On the window, so as to come after the site's guard against second presses.
window.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || !form.matches("#war-room [data-step]")) return;
  event.preventDefault();
  visit(form.action, { body: new FormData(form, submitter) });
});

window.addEventListener("popstate", () => shown === location.search || visit(location.href, { remember: false }));
document.addEventListener("visibilitychange", poll);
setInterval(poll, POLL_MILLISECONDS);
frame();
