// Keeps the report form as it is typed: on this device at once, and on the site when it can.

import "./fates.js";

const form = document.querySelector("form[data-draft]");
const status = form.querySelector("[data-status]");
const KEY = `warroom/report/${form.dataset.keep}`;
const PAUSE_MILLISECONDS = 800;
const RETRY_MILLISECONDS = 5000;
const OFFLINE = "No connection. Kept on this device.";

const controls = [...form.querySelectorAll("select, textarea, input:not([type=hidden], :disabled, #call-sign)")];
const keyOf = (control) => (control.type === "checkbox" ? `${control.name}=${control.value}` : control.name);
const propertyOf = (control) => (control.type === "checkbox" ? "checked" : "value");
const typed = () => JSON.stringify(controls.map((each) => [keyOf(each), each[propertyOf(each)]]));

// A browser may refuse storage. The copy on the site still works.
function stored(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

let timer;
let saving = false;

function saveIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(save, milliseconds);
}

async function save() {
  if (saving) return saveIn(PAUSE_MILLISECONDS); // One at a time, or an old one could land last.
  if (!navigator.onLine) return void (status.textContent = OFFLINE); // It is sent on "online".
  const sent = typed();
  saving = true;
  try {
    const response = await fetch(form.dataset.draft, { method: "POST", body: new URLSearchParams(new FormData(form)) });
    if (response.status === 204) {
      if (sent !== typed()) return;
      stored((storage) => storage.removeItem(KEY));
      status.textContent = "Draft saved.";
    } else {
      status.textContent = response.status === 409 ? await response.text() : "Kept on this device. Reload the page to save it.";
    }
  } catch {
    status.textContent = OFFLINE;
    saveIn(RETRY_MILLISECONDS);
  } finally {
    saving = false;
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
  const kept = new Map(JSON.parse(stored((storage) => storage.getItem(KEY))));
  for (const control of controls) {
    if (kept.has(keyOf(control))) control[propertyOf(control)] = kept.get(keyOf(control));
  }
  if (kept.size) saveIn(0);
  tally();
}

form.addEventListener("input", () => {
  stored((storage) => storage.setItem(KEY, typed()));
  status.textContent = "Saving…";
  tally();
  saveIn(PAUSE_MILLISECONDS);
});

form.addEventListener("submit", (event) => {
  if (navigator.onLine) return clearTimeout(timer);
  event.preventDefault();
  status.textContent = "No connection. Kept on this device: try again when it returns.";
});

window.addEventListener("online", () => stored((storage) => storage.getItem(KEY)) && saveIn(0));

form.querySelector("[data-save]").hidden = true;
if ("fresh" in form.dataset) stored((storage) => storage.removeItem(KEY));
else restore();
