// Keeps the report form as it is typed: on this device at once, and on the site when it can.

import "./fates.js";

const form = document.querySelector("form[data-draft]");
const status = form.querySelector("[data-status]");
const KEY = `warroom/report/${form.dataset.keep}`;
const PAUSE_MILLISECONDS = 800;
const RETRY_MILLISECONDS = 5000;
const PATIENCE_MILLISECONDS = 15000;

const controls = [...form.querySelectorAll("select, textarea, input:not([type=hidden], :disabled, #call-sign)")];
const keyOf = (control) => (control.type === "checkbox" ? `${control.name}=${control.value}` : control.name);
const propertyOf = (control) => (control.type === "checkbox" ? "checked" : "value");
const entries = () => controls.map((each) => [keyOf(each), each[propertyOf(each)]]);
const typed = () => JSON.stringify(entries());

// A browser may refuse storage. The copy on the site still works.
function stored(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

const kept = () => JSON.parse(stored((storage) => storage.getItem(KEY)));
const forget = () => stored((storage) => storage.removeItem(KEY));

let timer;
let saving = null;
let isUnsaved = false; // The site has not got all that is typed.
let isCutOff = false;
let isCleared = false; // The site has just answered, so the form may be sent.

function cutOff(advice = "Do not reload the page.") {
  isCutOff = true;
  const safety = !isUnsaved ? "Your draft is saved." : kept() ? "Kept on this device." : "This browser cannot keep it.";
  status.textContent = `No connection. ${safety} ${advice}`;
}

function saveIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(save, milliseconds);
}

// One at a time, or an old one could land last.
async function save() {
  while (saving) await saving;
  clearTimeout(timer);
  saving = send();
  await saving;
  saving = null;
}

async function send() {
  if (!navigator.onLine) return cutOff(); // It is sent on "online".
  const sent = typed();
  try {
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch(form.dataset.draft, { method: "POST", body, signal: AbortSignal.timeout?.(PATIENCE_MILLISECONDS) });
    isCutOff = false;
    if (response.status === 204) {
      if (sent !== typed()) return;
      isUnsaved = false;
      forget();
      status.textContent = "Draft saved.";
    } else if (response.status === 409) {
      status.textContent = await response.text();
    } else {
      status.textContent = kept() ? "Kept on this device. Reload the page to save it." : "The site has not saved this.";
    }
  } catch {
    cutOff();
    saveIn(RETRY_MILLISECONDS);
  }
}

function tally() {
  for (const unit of form.querySelectorAll(".paper-unit")) {
    const fates = [...unit.querySelectorAll("select.fate")];
    const lost = fates.filter((fate) => fate.value !== "survived").length;
    unit.querySelector("[data-tally]").textContent = lost ? `${lost} of ${fates.length} lost` : `${fates.length} strong`;
  }
}

function restore() {
  const draft = kept();
  const values = new Map(draft?.values);
  for (const control of controls) {
    if (values.has(keyOf(control))) control[propertyOf(control)] = values.get(keyOf(control));
  }
  tally();
  if (!draft) return;
  if (draft.after !== form.elements.after.value) {
    for (const notice of form.querySelectorAll("[data-origin]")) notice.hidden = notice.dataset.origin !== "overtaken";
  }
  isUnsaved = true;
  saveIn(0);
}

form.addEventListener("input", () => {
  isUnsaved = true;
  stored((storage) => storage.setItem(KEY, JSON.stringify({ after: form.elements.after.value, values: entries() })));
  if (!isCutOff) status.textContent = "Saving…";
  tally();
  saveIn(PAUSE_MILLISECONDS);
});

// A phone can be on a network that does not reach the site. Sending the form then would leave
// the browser's error page in its place, so a save goes first.
form.addEventListener("submit", async (event) => {
  if (isCleared) return void (isCleared = false);
  event.preventDefault();
  status.textContent = "Saving…";
  form.setAttribute("aria-busy", "true");
  await save();
  if (isCutOff) {
    form.removeAttribute("aria-busy");
    return cutOff("Please try again when it returns.");
  }
  isCleared = true;
  event.submitter.click();
});

window.addEventListener("beforeunload", (event) => isCutOff && event.preventDefault());
window.addEventListener("offline", () => cutOff());
window.addEventListener("online", () => {
  if (isUnsaved) return saveIn(0);
  isCutOff = false;
  status.textContent = "";
});

form.querySelector("[data-save]").hidden = true;
form.querySelector("[data-promise]").hidden = false;
if ("fresh" in form.dataset) {
  forget();
  // Or a reload would start afresh once more, and drop what has been typed since.
  history.replaceState(null, "", form.getAttribute("action"));
} else restore();
