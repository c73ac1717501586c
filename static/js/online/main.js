// The board's page: joins the map, the sketch and the panel of orders.

import { Board, pair, tidy } from "./board.js";
import { Gestures } from "./gestures.js";
import { News } from "./news.js";
import { Sketch } from "./sketch.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LONG_STEP = 5;

const byId = (id) => document.getElementById(id);
const root = byId("board");
const say = (words) => (byId("readout").textContent = words);
let cursor = null;
let picker = null; // a pair of position inputs elsewhere on the page, which the map can fill in
let confirmWhenSettled = false;

document.body.classList.add("has-script");
// Before the viewport's own listener, which would pan on the arrow keys.
byId("sheet").addEventListener("keydown", onMapKey);
const sketch = new Sketch(root.dataset.planUrl, { onDrawn, onTrouble });
const board = new Board(root, { onTap: tap, onGrab: (point, event) => gestures.grab(point, event) });
const gestures = new Gestures(board, sketch, say);
const news = new News(board.svg, byId("tray"));
onDrawn(false);
board.frame(pair(sketch.about.frame));

function tap(point, target, event) {
  if (!picker?.checkVisibility()) return gestures.tap(point, target, event);
  const at = board.inside(point);
  picker.querySelectorAll("input").forEach((input, axis) => (input.value = at[axis] ?? input.value));
  board.showCursor(at);
  say(`${at[0]} east, ${at[1]} south`);
}

function onDrawn(newTool) {
  const { tool, unit, frame } = sketch.about;
  for (const button of document.querySelectorAll("#orders button[name=tool]")) {
    button.setAttribute("aria-pressed", button.value === tool);
  }
  board.highlight(unit, sketch.piece);
  gestures.placeKnob();
  showFigures();
  if (newTool && !gestures.isDragging) bringIntoView(pair(frame));
  if (confirmWhenSettled && sketch.settled) {
    confirmWhenSettled = false;
    if (!newTool) byId("confirm")?.click();
  }
}

function onTrouble() {
  confirmWhenSettled = false;
  say("That could not be worked out. Try it again.");
}

function bringIntoView(frame) {
  board.frame(frame);
  const side = document.querySelector(".board-side");
  side.scrollTop = 0;
  // On a phone the orders scroll beneath the map, and the page's heading is in the way.
  if (getComputedStyle(root).position === "sticky") root.parentElement.scrollIntoView();
}

function showFigures() {
  const inputs = sketch.form?.elements ?? {};
  const [east, south] = sketch.path.at(-1) ?? [];
  const typing = document.activeElement.closest(".figures");
  for (const [name, value] of typing ? [] : Object.entries({ east, south, facing: sketch.facing })) {
    if (inputs[name]) inputs[name].value = value ?? "";
  }
  sketch.form?.querySelector("[data-edit=leg]")?.setAttribute("aria-pressed", sketch.addingLeg);
}

function onMapKey(event) {
  const arrow = ARROWS[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && sketch.about.tool) sketch.takeUp(sketch.about.tool);
  if (!arrow && event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  const chosen = board.tokens("pieces").find((token) => token.matches(".chosen"));
  cursor ??= sketch.path.at(-1) ?? (chosen ? board.at(chosen) : board.size.map((length) => length / 2));
  if (arrow) {
    const step = event.shiftKey ? LONG_STEP : 1;
    cursor = board.inside(tidy(cursor.map((length, axis) => length + arrow[axis] * step)));
    const under = board.nearest(board.tokens("pieces"), cursor)?.querySelector("title").textContent;
    say(`${cursor[0]} east, ${cursor[1]} south${under ? `: ${under}` : ""}`);
  } else tap(cursor, null, event);
  board.showCursor(cursor);
  board.reveal(cursor);
}

board.svg.addEventListener("blur", () => {
  cursor = null;
  board.showCursor(null);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("confirm")?.click();
});

document.addEventListener("focusin", ({ target }) => {
  if (target !== board.svg && !target.closest("#board")) {
    picker = target.closest("form, details")?.querySelector(".point:has(input)");
  }
});

document.addEventListener("input", ({ target }) => {
  if (!target.closest("#sketch-form")) return;
  const { east, south } = target.form.elements;
  if (target.name === "facing") sketch.turnTo(target.value === "" ? null : target.valueAsNumber % 360);
  else if (target.name === "place") target.value && gestures.place(pair(target.value));
  else if (target !== east && target !== south) sketch.redraw();
  else if (east.value && south.value) sketch.goTo(board.inside([east.valueAsNumber, south.valueAsNumber]));
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("#orders button");
  if (button?.name === "tool") {
    event.preventDefault();
    say("");
    sketch.takeUp(button.value);
    // A unit's tool opens above the list, so the reader is taken there.
    if (button.dataset.unit) byId("orders").querySelector("[data-focus]").focus({ preventScroll: true });
  } else if (button?.dataset.edit === "leg") {
    sketch.addingLeg = !sketch.addingLeg;
    showFigures();
  } else if (button?.dataset.edit === "figures") {
    button.ariaExpanded = button.ariaExpanded !== "true";
    sketch.form.elements.east.focus();
  } else if (button?.dataset.edit === "clear") {
    sketch.takeUp(sketch.about.tool);
  } else if (button?.id === "confirm" && (!sketch.settled || button.ariaDisabled)) {
    // The order given must be the one last drawn.
    event.preventDefault();
    confirmWhenSettled = !sketch.settled;
  }
});

document.addEventListener("submit", (event) => event.target === sketch.form && event.preventDefault(), true);

document.addEventListener("play:updated", ({ detail: { commanded, replaced } }) => {
  news.show();
  if (!replaced.includes("orders")) return sketch.redraw();
  confirmWhenSettled = false;
  sketch.forget();
  say("");
  // The reader's own order may move the view. Another's never does.
  onDrawn(commanded);
});
