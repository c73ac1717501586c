// Keeps a battle's page up to date, and sends each command exactly once.
//
// A command is stored before it is sent, and forgotten only when the server has answered. Its key
// makes a second sending harmless. The server answers with the page's regions, [data-region], each
// of which replaces the one with its id; "play:updated" then fires on the document.

const POLL_MS = 1000;
const HIDDEN_POLL_MS = 30_000;
const PATIENCE_MS = 15_000;
const GATEWAY_TROUBLE = [502, 503, 504];
const CURSOR = "X-Play-Cursor";

const root = document.getElementById("play");
const storageKey = `warroom:${root.dataset.user}:${location.pathname}`;
let cursor = root.dataset.cursor;
let pending = recall();
let request = null;
let timer;

/** Send a form's command, as if `submitter` had been pressed. False if another is on its way. */
export function send(form, submitter) {
  if (pending) return false;
  const body = new URLSearchParams(new FormData(form));
  if (submitter?.name) body.append(submitter.name, submitter.value);
  body.delete("csrfmiddlewaretoken");
  remember(body.toString());
  exchange();
  return true;
}

// Storage may be switched off. The command then lasts as long as the page does.
function recall() {
  try {
    return localStorage.getItem(storageKey);
  } catch {
    return null;
  }
}

function remember(command) {
  pending = command;
  document.body.classList.toggle("sending", Boolean(command));
  try {
    if (command) localStorage.setItem(storageKey, command);
    else localStorage.removeItem(storageKey);
  } catch {}
}

function say(trouble) {
  const notice = root.querySelector("[data-trouble]");
  if (notice.textContent !== trouble) notice.textContent = trouble;
  notice.hidden = !trouble;
}

/** Send the pending command, or else ask for news. One request at a time, so none is overtaken. */
async function exchange() {
  clearTimeout(timer);
  request?.abort();
  const mine = (request = new AbortController());
  const command = pending;
  const limit = setTimeout(() => mine.abort(), PATIENCE_MS);
  let response, html;
  try {
    response = await fetch(location.pathname + location.search, options(command, mine.signal));
    html = await response.text();
  } catch {
    response = null;
  }
  clearTimeout(limit);
  if (request !== mine) return;
  request = null;
  const passing = command ? GATEWAY_TROUBLE.includes(response?.status) : response?.status >= 500;
  if (!response || passing) lost();
  else if (!answered(response, html, command)) return;
  timer = setTimeout(exchange, document.hidden && !pending ? HIDDEN_POLL_MS : POLL_MS);
}

function options(command, signal) {
  const headers = { [CURSOR]: cursor };
  if (!command) return { headers, signal };
  headers["X-CSRFToken"] = root.dataset.csrf;
  return { method: "POST", headers, signal, body: new URLSearchParams(command) };
}

function lost() {
  const kept = "Your order is kept, and will be sent once when it returns.";
  say(`The connection has dropped. ${pending ? kept : "This page will catch up when it returns."}`);
}

/** Says whether to go on polling. */
function answered(response, html, command) {
  if (response.redirected) {
    // The sign-in has lapsed, or the battle is now fought elsewhere. The command stays stored.
    location.reload();
    return false;
  }
  if (command) remember(null);
  if (!response.ok) {
    say(`${command ? "That order met an error" : "There is no news"}: reload the page.`);
    return false;
  }
  say("");
  if (response.status === 204) return Boolean(root.dataset.live);
  cursor = response.headers.get(CURSOR);
  replaceRegions(html, Boolean(command));
  return true;
}

function replaceRegions(html, commanded) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const replaced = [];
  let focusLost = false;
  for (const region of fresh.querySelectorAll("[data-region]")) {
    const old = document.getElementById(region.id);
    const { version } = region.dataset;
    if (!old || (!commanded && version && version === old.dataset.version)) continue;
    focusLost ||= old.contains(document.activeElement);
    for (const fold of old.querySelectorAll("details[id]")) {
      region.querySelector(`#${CSS.escape(fold.id)}`)?.toggleAttribute("open", fold.open);
    }
    old.replaceWith(region);
    replaced.push(region.id);
  }
  const heading = document.querySelector("[data-focus]");
  if (commanded || focusLost) heading?.focus({ preventScroll: true });
  else root.querySelector("[data-announce]").textContent = heading?.textContent ?? "";
  document.dispatchEvent(new CustomEvent("play:updated", { detail: { commanded, replaced } }));
}

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || !event.target.matches("[data-command]")) return;
  event.preventDefault();
  send(event.target, event.submitter);
});

function wake() {
  if (!request && !document.hidden) exchange();
}

window.addEventListener("online", wake);
document.addEventListener("visibilitychange", wake);
remember(pending);
timer = setTimeout(exchange, pending ? 0 : POLL_MS);
