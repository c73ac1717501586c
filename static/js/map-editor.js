// The map editor's pointer tools. Each sends what one of the page's own forms would.

import { mountAtlas } from "./atlas.js";

const HINTS = {
  pick: "Tap a sector to change it, or drag it to move it.",
  add: "Tap the map wherever you want a sector.",
  join: "Tap a sector, then each next one along the way. Tap the last one again to stop.",
};
let tool = null;
let routeKind = "road";
// What has been typed in the open sector's form. It outlives each redrawing of the editor.
let unsaved = null;

function mayLeave() {
  if (unsaved && !confirm("This sector has changes that are not saved. Drop them?")) return false;
  unsaved = null;
  return true;
}

function keepEdits(editor) {
  const form = editor.querySelector("#sector-form");
  const sector = editor.dataset.chosen;
  if (unsaved?.sector !== sector) unsaved = null;
  const held = (field) => (field.type === "checkbox" ? "checked" : "value");
  for (const [name, typed] of unsaved?.fields ?? []) {
    const field = form.elements[name];
    field[held(field)] = typed;
    field.closest("details")?.setAttribute("open", "");
  }
  form?.addEventListener("input", ({ target }) => {
    unsaved ??= { sector, fields: new Map() };
    unsaved.fields.set(target.name, target[held(target)]);
  });

  const guard = (event) => {
    if (mayLeave()) return;
    event.preventDefault();
    event.stopPropagation();
  };
  // A pointer's tap on the map is asked about where it is handled.
  const followsLink = ({ target, detail }) => target.closest("a") && !(detail && target.closest("svg.atlas"));
  editor.addEventListener("click", (event) => followsLink(event) && guard(event), true);
  editor.addEventListener("submit", (event) => event.target.hasAttribute("hx-post") || guard(event), true);
}

function start(editor) {
  const tools = editor.querySelector(".map-tools");
  const chosen = editor.dataset.chosen;
  const swap = { source: editor, target: "#map-editor", select: "#map-editor", swap: "outerHTML" };
  const show = (sector) => htmx.ajax("GET", `${editor.dataset.url}?sector=${sector ?? ""}`, swap);
  const send = (values) => htmx.ajax("POST", editor.dataset.url, { ...swap, values });
  const place = ({ x, y }) => ({ x: Math.round(x), y: Math.round(y) });

  // On a phone the sector's form is under the map, where a tap would seem to do nothing.
  const reveal = () => {
    const name = document.querySelector("#sector-form .field");
    const map = document.querySelector("svg.atlas").getBoundingClientRect();
    if (name?.getBoundingClientRect().top > map.bottom) name.scrollIntoView({ block: "nearest" });
  };

  keepEdits(editor);

  tool ??= editor.querySelector(".sector") ? "pick" : "add";
  const showTool = () => {
    tools.querySelector(`[name=tool][value=${tool}]`).checked = true;
    tools.querySelector("[name=laying]").hidden = tool !== "join";
    tools.querySelector("p").textContent = HINTS[tool];
  };
  tools.querySelector("[name=laying]").value = routeKind;
  tools.addEventListener("change", ({ target }) => {
    const closesForm = target.value === "join" && chosen;
    if (closesForm && !mayLeave()) return showTool();
    if (target.name === "laying") routeKind = target.value;
    else tool = target.value;
    showTool();
    return closesForm && show();
  });
  showTool();
  tools.hidden = false;

  mountAtlas(editor, {
    onTap({ point, target, sector }) {
      const staysOpen = tool === "pick" && sector === chosen;
      if (!staysOpen && !mayLeave()) return null;
      if (tool === "pick") return show(sector).then(reveal);
      if (tool === "add" && !target.closest(".sector")) return send({ action: "add", ...place(point) });
      if (tool !== "join" || !chosen || !sector) return show(sector);
      if (sector === chosen) return show();
      return send({ action: "join", sector, to: chosen, kind: routeKind });
    },
    onGrab(_, target) {
      const mark = target.closest(".sector");
      if (!mark) return null;
      const { sector } = mark.dataset;
      const move = ({ x, y }) => {
        mark.setAttribute("transform", `translate(${x} ${y})`);
        for (const [end, n] of [["from", 1], ["to", 2]]) {
          for (const line of editor.querySelectorAll(`line[data-${end}="${sector}"]`)) {
            line.setAttribute(`x${n}`, x);
            line.setAttribute(`y${n}`, y);
          }
        }
      };
      const drop = (point) => {
        if (sector !== chosen && !mayLeave()) return show(chosen);
        for (const name of ["x", "y"]) unsaved?.fields.delete(name);
        return send({ action: "move", sector, ...place(point) });
      };
      return { move, drop, cancel: () => show(chosen) };
    },
  });
  // The pointer's taps are handled above; the keyboard follows the sector's link.
  editor.querySelector("svg.atlas").addEventListener("click", (event) => event.detail && event.preventDefault());
  editor.querySelector("svg.atlas").addEventListener("dragstart", (event) => event.preventDefault());
}

const started = new WeakSet();
function startOnce(event) {
  const editor = document.getElementById("map-editor");
  if (!editor || started.has(editor)) return;
  started.add(editor);
  const wasSaved = event?.detail.requestConfig?.parameters.action === "save";
  if (wasSaved && !editor.querySelector("[role=alert]")) unsaved = null;
  start(editor);
}
document.addEventListener("htmx:afterSwap", startOnce);
startOnce();
