// The battlefield editor: it turns the mouse, touch, keys and buttons into edits of a draft.

import { html } from "../elements.js";
import { Viewport } from "../viewport.js";
import { Draft } from "./draft.js";
import { addObjective, feature, fewestPoints, move, setField, splitAfter, terrainEdits } from "./edits.js";
import { centreOf, closed, onTable, readyShape, shifted, simplified } from "./geometry.js";
import { Sheet, isLine, isTwisted, terms } from "./sheet.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS = { "]": "next", "[": "previous", a: "split", A: "split" };
const SLACK_PIXELS = 3;
const CLOSING_PIXELS = 12;

const root = document.querySelector("[data-editor]");
const part = (name) => root.querySelector(`[data-${name}]`);
const button = (name) => root.querySelector(`[data-do=${name}]`);
const stored = part("form").elements.drawing;
const draft = new Draft(stored.value);
const { table } = draft.drawing;
const sheet = new Sheet(part("sheet"), table);
let saved = "unsaved" in root.dataset ? null : draft.text;
let sketch = null; // the points of the shape being drawn

root.classList.add("live");
const viewport = new Viewport(part("sheet"), { controls: root, onTap, onGrab, onChange: drawMarks });

const pointOf = (at) => onTable(sheet.inches(at), table);
const inchesFor = (pixels) => pixels / viewport.scale / sheet.scale;
const capital = (words) => words[0].toUpperCase() + words.slice(1);
const titleOf = ({ name, type }, index) => (type ? `${capital(type)} ${index + 1}${name ? `: ${name}` : ""}` : name);

function drawMarks() {
  sheet.drawMarks(draft, sketch, viewport.scale);
}

function draw() {
  sheet.drawGround(draft);
  drawMarks();
}

/** Ends every action. */
function done(warning) {
  draft.keep();
  stored.value = draft.text;
  draw();
  showControls();
  part("status").textContent = warning ?? status();
}

function status() {
  const { shape, chosen } = draft;
  if (sketch) return `Drag to draw the ${part("kind").value} freehand, or tap each corner and then press Finish. Escape cancels.`;
  if (!shape) return `A ${table.width} × ${table.depth} table, with a grid line every 12 inches. Tap something to select it, or choose a terrain and draw.`;
  const [x, y] = (draft.points[chosen.corner] ?? centreOf(draft.points)).map((inches) => Number(inches.toFixed(2)));
  const what = `${titleOf(shape, chosen.index)}${chosen.corner === null ? "" : `, corner ${chosen.corner + 1}`}`;
  const advice = shape.at ? "Drag it to move it." : "Drag it or its corners. Drag a small dot to add a corner.";
  return `${what}, ${x}″ from the west and ${y}″ from the north. ${isTwisted(shape) ? "Its outline crosses itself: move a corner to untwist it." : advice}`;
}

function showControls() {
  const { drawing, shape, chosen } = draft;
  const options = ["objectives", "terrain"].flatMap((name) =>
    drawing[name].map((each, index) => html("option", { value: `${name} ${index}` }, titleOf(each, index))),
  );
  part("chosen").replaceChildren(html("option", { value: "" }, "Nothing"), ...options);
  part("chosen").value = chosen ? `${chosen.part} ${chosen.index}` : "";
  part("baselines").value = drawing.baselines;
  part("details").hidden = !shape;
  for (const input of shape ? root.querySelectorAll("[data-set]") : []) {
    const name = input.dataset.set;
    input.parentElement.hidden = !(name in shape || (name === "value" && shape.at));
    input.value = shape[name] ?? "";
  }
  for (const name of Object.keys(terrainEdits)) button(name)?.toggleAttribute("hidden", !shape?.points);
  button("trim").disabled = chosen?.corner == null || draft.points.length <= fewestPoints(shape.type);
  button("undo").disabled = !draft.canUndo && !sketch?.length;
  button("redo").disabled = !draft.canRedo;
  button("objective").disabled = drawing.objectives.length >= terms.mostObjectives;
  button("draw").textContent = !sketch ? "Draw" : sketch.length < fewestPoints(part("kind").value) ? "Cancel" : "Finish";
  root.classList.toggle("drawing", Boolean(sketch));
}

function finishSketch() {
  const type = part("kind").value;
  if (sketch.length >= fewestPoints(type)) draft.add("terrain", feature({ type, points: sketch }));
  sketch = null;
}

/** Selects what is under the pointer. A dot between two corners becomes a corner. */
function pick(target) {
  const { corner, after, part: name, index } = target.closest("[data-corner], [data-after], [data-part]")?.dataset ?? {};
  if (corner) draft.chosen.corner = Number(corner);
  else if (after) splitAfter(draft, Number(after));
  else draft.choose(name, Number(index));
}

function onTap(at, target) {
  const point = pointOf(at);
  const isNear = (other) => other && Math.hypot(other[0] - point[0], other[1] - point[1]) < inchesFor(CLOSING_PIXELS);
  if (!sketch) pick(target);
  else if (sketch.length >= fewestPoints(part("kind").value) && (isNear(sketch[0]) || isNear(sketch.at(-1)))) finishSketch();
  else if (sketch.length < terms.mostPoints) sketch.push(point);
  done();
}

/** Terrain moves only once it is selected, so that a drag anywhere else pans the table. */
function onGrab(start, target) {
  if (sketch) return sketch.length ? undefined : freehand(start);
  if (!target.closest(".chosen, .handle, [data-part=objectives]")) return;
  pick(target);
  const [from, [x, y]] = [draft.points, sheet.inches(start)];
  return {
    move(at) {
      const [toX, toY] = sheet.inches(at);
      move(draft, from, [toX - x, toY - y]);
      draw();
    },
    drop: () => done(),
    cancel() {
      draft.revert();
      done();
    },
  };
}

function freehand(start) {
  sketch = [pointOf(start)];
  return {
    move(at) {
      sketch?.push(pointOf(at));
      drawMarks();
    },
    drop() {
      if (!sketch) return;
      const type = part("kind").value;
      let slack = inchesFor(SLACK_PIXELS);
      do sketch = simplified(sketch, (slack *= 1.2));
      while (sketch.length > terms.mostPoints);
      if (!isLine(type)) sketch = closed(sketch);
      const isEnough = sketch.length >= fewestPoints(type);
      finishSketch();
      done(isEnough ? undefined : "That stroke encloses no ground. Press Draw, and go round it.");
    },
    cancel() {
      sketch = sketch && [];
      done();
    },
  };
}

const middle = () => pointOf(viewport.view);

const commands = {
  draw() {
    if (sketch) return finishSketch();
    [sketch, draft.chosen] = [[], null];
  },
  stamp() {
    const type = part("kind").value;
    sketch = null;
    draft.add("terrain", feature({ type, points: shifted(readyShape(type, isLine(type), middle()), [0, 0], table) }));
  },
  objective() {
    sketch = null;
    addObjective(draft, middle());
  },
  undo: () => (sketch?.length ? sketch.pop() : draft.undo()),
  redo: () => draft.redo(),
  remove: () => draft.shape && draft.remove(),
};

function run(name) {
  if (name in commands) commands[name]();
  else if (draft.shape?.points) terrainEdits[name](draft);
  done();
}

root.addEventListener("click", ({ target }) => {
  const name = target.closest("[data-do]")?.dataset.do;
  if (!name) return;
  run(name);
  if (["draw", "stamp", "objective", "next", "split", "copy", "remove"].includes(name)) part("sheet").focus({ preventScroll: true });
});

root.addEventListener("change", ({ target }) => {
  if (target === part("chosen")) {
    const [name, index] = target.value.split(" ");
    sketch = null;
    draft.choose(name, Number(index));
  } else if (target === part("baselines")) {
    draft.drawing.baselines = target.value;
  } else if (target.dataset.set && draft.shape) {
    if (!target.checkValidity()) return done(target.validationMessage);
    const isNumber = target.type === "number";
    setField(draft, target.dataset.set, isNumber ? target.valueAsNumber || undefined : target.value.trim());
  }
  done();
});

function onKey({ key, shiftKey }) {
  if (key === "Escape") [sketch, draft.chosen] = [null, draft.chosen?.corner == null ? null : { ...draft.chosen, corner: null }];
  else if (key === "Enter" && sketch) finishSketch();
  else if (!draft.shape) return false;
  else if (key in ARROWS) move(draft, draft.points, ARROWS[key].map((inches) => inches * (shiftKey ? 0.25 : 1)));
  else if (key === "Delete" || key === "Backspace") run(draft.chosen.corner === null ? "remove" : "trim");
  else if (key in KEYS) run(KEYS[key]);
  else return false;
  done();
  return true;
}

// It listens first, so that the arrows pan the table only when nothing is selected.
root.addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey, shiftKey } = event;
  if (ctrlKey || metaKey) {
    const name = { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
    if (!name || target.matches("input")) return;
    run(name);
  } else if (key === "Enter" && target.matches("[data-chosen], [data-set]")) part("sheet").focus();
  else if (altKey || target !== part("sheet") || !onKey(event)) return;
  event.preventDefault();
}, { capture: true });

part("form").addEventListener("submit", () => {
  if (sketch) finishSketch();
  done();
  saved = draft.text;
});

window.addEventListener("beforeunload", (event) => {
  if (draft.text !== saved) event.preventDefault();
});

const fault = part("fault");
if (fault) draft.choose(fault.dataset.fault, Number(fault.dataset.index));
done();
