// Steps, plays and scrubs through a reel. The page brings every frame, so nothing here waits.

import { html } from "../elements.js";
import { linesOf } from "./account.js";
import { Field } from "./field.js";
import { RollCall } from "./roll-call.js";

const EARLIER_FRAMES = 12;
const PAUSE = { frame: 500, line: 450, longest: 3500 };

const root = document.querySelector("[data-replay]");
const part = (name) => root.querySelector(`[data-${name}]`);
const reel = JSON.parse(document.getElementById("reel").textContent);
const { frames } = reel;
const last = frames.length - 1;
const scrubber = root.querySelector("#scrubber");
const playButton = root.querySelector("[data-go=play]");
const turnLinks = [...root.querySelectorAll("[data-step]")];
const turnStarts = turnLinks.map((link) => Number(link.dataset.step));

root.classList.add("live");
const scenes = scenesOf(frames);
const display = part("map") ? new Field(part("map"), reel) : new RollCall(part("roll-call"), reel);
let at = Number(scrubber.value);
let playing = null;
let remembering = null;

/** The whole field at each frame. Unchanged pieces are shared, so this stays small. */
function scenesOf(changes) {
  let scene = { pieces: new Map(), markers: [] };
  return changes.map(({ pieces = [], gone = [], markers, shots = [] }, number) => {
    const now = new Map(scene.pieces);
    for (const piece of pieces) now.set(piece.key, piece);
    for (const key of gone) now.delete(key);
    const changed = new Set(number ? pieces.map(({ key }) => key) : []);
    scene = { pieces: now, markers: markers ?? scene.markers, shots, changed };
    return scene;
  });
}

function show(wanted) {
  const from = at;
  at = Math.min(Math.max(wanted, 0), last);
  const { turn } = frames[at];
  const where = `${turn ? `Turn ${turn}` : "Deployment"} · step ${at} of ${last}`;
  root.classList.toggle("gliding", Math.abs(at - from) === 1);
  scrubber.value = at;
  scrubber.setAttribute("aria-valuetext", where);
  part("where").textContent = where;
  for (const link of turnLinks) {
    if (Number(link.dataset.turn) === turn) link.setAttribute("aria-current", "step");
    else link.removeAttribute("aria-current");
  }
  display.show(scenes[at], at ? scenes[at - 1] : null);
  tell();
  // Browsers limit how often the address may change, so it follows once the reader has stopped.
  clearTimeout(remembering);
  remembering = setTimeout(remember, 300);
}

function tell() {
  const earlier = frames.slice(Math.max(at - EARLIER_FRAMES, 0), at).filter(({ lines }) => lines).reverse();
  const present = linesOf(frames[at], reel.sides);
  const quiet = at ? "The pieces or markers change." : "The field before the battle. Press Play.";
  part("earlier").replaceChildren(...earlier.map((frame) => html("div", { class: "past" }, ...linesOf(frame, reel.sides))));
  part("present").replaceChildren(...(present.length ? present : [quiet]));
  part("lines").scrollTop = 0;
}

function remember() {
  const address = new URL(location);
  address.searchParams.delete("turn");
  address.searchParams.set("step", at);
  history.replaceState(null, "", address);
}

function pause() {
  clearTimeout(playing);
  playing = null;
  playButton.textContent = "Play";
  part("present").ariaLive = "polite";
}

function play() {
  playButton.textContent = "Pause";
  part("present").ariaLive = "off";
  show(at === last ? 0 : at + 1);
  if (at === last) return pause();
  const reading = Math.min(PAUSE.frame + PAUSE.line * (frames[at].lines?.length ?? 0), PAUSE.longest);
  playing = setTimeout(play, reading / Number(part("speed").value));
}

function go(number) {
  pause();
  show(number);
}

const commands = {
  play: () => (playing ? pause() : play()),
  back: () => go(at - 1),
  on: () => go(at + 1),
  start: () => go(0),
  end: () => go(last),
  "turn-back": () => go(turnStarts.findLast((start) => start < at) ?? 0),
  "turn-on": () => go(turnStarts.find((start) => start > at) ?? last),
};

function commandFor({ key, shiftKey, target }) {
  if (key === "ArrowLeft") return shiftKey ? "turn-back" : "back";
  if (key === "ArrowRight") return shiftKey ? "turn-on" : "on";
  if (key === " " && !target.closest("button, summary")) return "play";
  return root.contains(target) ? { Home: "start", End: "end" }[key] : undefined;
}

// It listens first, so that the map leaves these keys alone.
document.addEventListener("keydown", (event) => {
  const { target, ctrlKey, metaKey, altKey } = event;
  if (ctrlKey || metaKey || altKey || target.closest("select, textarea, input:not([type=range]), .table-wrap")) return;
  const command = commands[commandFor(event)];
  if (!command) return;
  event.preventDefault();
  command();
}, { capture: true });

root.addEventListener("click", (event) => {
  commands[event.target.closest("[data-go]")?.dataset.go]?.();
  const link = event.target.closest("[data-step]");
  if (!link) return;
  event.preventDefault();
  go(Number(link.dataset.step));
});

scrubber.addEventListener("input", () => go(Number(scrubber.value)));

// Each point of view numbers its own steps, so only the turn can be carried over.
for (const link of document.querySelectorAll("[data-vantage]")) {
  link.addEventListener("click", () => {
    const address = new URL(link.href);
    address.searchParams.set("turn", frames[at].turn);
    link.href = address;
  });
}

show(at);
