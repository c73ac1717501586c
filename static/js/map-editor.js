// The map editor's pointer tools. Each sends what one of the page's own forms would.

import { mountAtlas } from "./atlas.js";

const HINTS = {
  pick: "Tap a sector to change it, or drag it to move it.",
  add: "Tap the map wherever you want a sector.",
  join: "Tap a sector, then each next one along the way. Tap the last one again to stop.",
};
let tool = null;
let routeKind = "road";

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

  let unsaved = false;
  const sectorForm = editor.querySelector("#sector-form");
  sectorForm?.addEventListener("input", () => (unsaved = true));
  const mayLeave = () => !unsaved || confirm("This sector has changes that are not saved. Drop them?");
  editor.querySelector(".map-onward").addEventListener("click", (event) => mayLeave() || event.preventDefault());

  tool ??= editor.querySelector(".sector") ? "pick" : "add";
  const showTool = () => {
    tools.querySelector(`[name=tool][value=${tool}]`).checked = true;
    tools.querySelector("[name=laying]").hidden = tool !== "join";
    tools.querySelector("p").textContent = HINTS[tool];
  };
  tools.querySelector("[name=laying]").value = routeKind;
  tools.addEventListener("change", ({ target }) => {
    if (target.name === "laying") routeKind = target.value;
    else tool = target.value;
    showTool();
    if (target.value === "join" && chosen) show();
  });
  showTool();
  tools.hidden = false;

  mountAtlas(editor, {
    onTap({ point, target, sector }) {
      if (!mayLeave()) return null;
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
      const drop = (point) => send({ action: "move", sector, ...place(point) });
      return { move, drop, cancel: () => show(chosen) };
    },
  });
  // The pointer's taps are handled above; the keyboard follows the sector's link.
  editor.querySelector("svg.atlas").addEventListener("click", (event) => event.detail && event.preventDefault());
  editor.querySelector("svg.atlas").addEventListener("dragstart", (event) => event.preventDefault());
}

const started = new WeakSet();
function startOnce() {
  const editor = document.getElementById("map-editor");
  if (!editor || started.has(editor)) return;
  started.add(editor);
  start(editor);
}
document.addEventListener("htmx:afterSwap", startOnce);
startOnce();
