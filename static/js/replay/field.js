// The pieces, markers and lines of fire of one scene, over the map that the server drew.

import { Viewport } from "../viewport.js";
import { svg } from "../elements.js";

const SPACING = 25; // between symbols at their drawn size
const SYMBOL_SCREEN_SCALE = { least: 0.55, most: 1.1 };
const NUDGES = [0.35, 0.7, 1.05, 1.5].flatMap((far) =>
  Array.from({ length: 12 }, (_, n) => [far * Math.sin((n * Math.PI) / 6), -far * Math.cos((n * Math.PI) / 6)]),
);

const initials = (words) => words.split(/[ -]/).map((word) => word[0]).join("").toUpperCase();

export class Field {
  #actors = new Map();
  #shown = null;

  constructor(frame, reel) {
    const props = document.querySelector("[data-props]").content;
    const sheet = frame.querySelector(".field-sheet svg");
    this.reel = reel;
    this.pins = [...props.querySelectorAll("[data-pin]")];
    this.symbols = new Map([...props.querySelectorAll("[data-symbol]")].map((g) => [g.dataset.symbol, g]));
    this.layers = Object.fromEntries(
      ["pins", "trails", "wrecks", "pieces", "shots", "names"].map((name) => [name, sheet.appendChild(svg("g", { class: `layer-${name}` }))]),
    );
    sheet.setAttribute("aria-label", "Map of the battlefield at this step. The account says what happens on it.");
    sheet.style.aspectRatio = `${sheet.viewBox.baseVal.width} / ${sheet.viewBox.baseVal.height}`;
    this.viewport = new Viewport(sheet, { controls: frame, maxZoom: 8, onChange: () => this.#resize() });
  }

  /** Symbols stay readable on a phone, and stop growing when the reader zooms in. */
  get #size() {
    const { scale } = this.viewport;
    return Math.min(Math.max(0.86, SYMBOL_SCREEN_SCALE.least / scale), SYMBOL_SCREEN_SCALE.most / scale);
  }

  get #isTiny() {
    return this.viewport.scale < SYMBOL_SCREEN_SCALE.least;
  }

  #resize() {
    if (this.#shown && this.#shown.size !== this.#size) this.show(this.#shown.scene, this.#shown.before);
  }

  show(scene, before) {
    const size = this.#size;
    const pieces = [...scene.pieces.values()].filter(({ at }) => at).sort((a, b) => a.fallen - b.fallen);
    const spots = this.#spread(pieces, SPACING * size);
    if (scene.markers !== this.#shown?.scene.markers) {
      this.layers.pins.replaceChildren(...scene.markers.map((place) => this.pins[place].cloneNode(true)));
    }
    this.#shown = { scene, before, size };
    this.layers.pieces.classList.toggle("tiny", this.#isTiny);
    for (const [key, { node }] of this.#actors) {
      if (spots.has(key)) continue;
      node.remove();
      this.#actors.delete(key);
    }
    for (const piece of pieces) {
      const [x, y] = spots.get(piece.key);
      this.#actor(piece).style.transform = `translate(${x}px, ${y}px) scale(${size})`;
    }
    this.layers.trails.replaceChildren(...pieces.flatMap((piece) => this.#trail(piece, before, spots)));
    this.layers.shots.replaceChildren(...scene.shots.flatMap((shot) => this.#shot(shot, scene, spots, size)));
    this.layers.names.replaceChildren(...this.#names(pieces, scene, spots, size));
  }

  #onSheet([x, y]) {
    return [x * this.reel.scale, y * this.reel.scale];
  }

  #side({ side }) {
    return `side-${this.reel.sides[side].colour}`;
  }

  /** Each piece takes the nearest spot that covers no other. In a real crush it stays put. */
  #spread(pieces, gap) {
    const { width, height } = this.viewport.whole;
    const spots = new Map();
    const taken = [];
    const isFree = ([x, y]) =>
      Math.min(x, y, width - x, height - y) >= gap / 2 && taken.every(([a, b]) => (a - x) ** 2 + (b - y) ** 2 >= gap ** 2);
    for (const { key, at } of pieces) {
      const [x, y] = this.#onSheet(at);
      const spot = [[0, 0], ...NUDGES].map(([dx, dy]) => [x + dx * gap, y + dy * gap]).find(isFree) ?? [x, y];
      taken.push(spot);
      spots.set(key, spot);
    }
    return spots;
  }

  #actor(piece) {
    const { node = svg("g"), drawn } = this.#actors.get(piece.key) ?? {};
    if (drawn === piece) return node;
    const { name, unit, side, symbol, facing, markers, fallen } = piece;
    const { colour, name: sideName } = this.reel.sides[side];
    const layer = fallen ? this.layers.wrecks : this.layers.pieces;
    node.setAttribute("class", `piece actor side-${colour}${fallen ? " wreck" : ""}`);
    node.replaceChildren(
      svg("title", {}, `${name} (${[this.reel.units[unit], sideName, ...markers].join(", ")})`),
      ...(fallen ? [] : [svg("path", { class: "facing", d: "M-5-15L0-22L5-15z", transform: `rotate(${facing})` })]),
      ...this.symbols.get(`${symbol}/${colour}`).cloneNode(true).children,
      fallen
        ? svg("path", { class: "strike", d: "M-11-10L11 10M-11 10L11-10" })
        : svg("text", { class: "tag", x: 11, y: 13 }, markers.map(initials).join(" ")),
    );
    if (node.parentNode !== layer) layer.append(node);
    this.#actors.set(piece.key, { node, drawn: piece });
    return node;
  }

  #trail(piece, before, spots) {
    const from = before?.pieces.get(piece.key)?.at;
    if (!from || String(from) === String(piece.at)) return [];
    return svg("path", { class: `trail ${this.#side(piece)}`, d: `M${this.#onSheet(from)}L${spots.get(piece.key)}` });
  }

  #shot([firer, target, hit], scene, spots, size) {
    if (!spots.has(firer) || !spots.has(target)) return [];
    const [cx, cy] = spots.get(target);
    return svg(
      "g",
      { class: `tracer ${hit ? "hit" : "miss"} ${this.#side(scene.pieces.get(firer))}` },
      svg("path", { d: `M${spots.get(firer)}L${cx},${cy}` }),
      hit && svg("circle", { cx, cy, r: 20 * size }),
    );
  }

  /** A unit's name goes under it, if there is room. Those that act come first, or on a tiny map alone. */
  #names(pieces, scene, spots, size) {
    const acting = new Set([...scene.changed, ...scene.shots.flatMap((shot) => shot.slice(0, 2))]);
    const units = new Map();
    for (const piece of pieces.toSorted((a, b) => acting.has(b.key) - acting.has(a.key))) {
      if (!piece.fallen && (acting.has(piece.key) || !this.#isTiny)) units.set(piece.unit, [...(units.get(piece.unit) ?? []), piece]);
    }
    const height = Math.max(14 * size, 10 / this.viewport.scale);
    const whole = this.viewport.whole;
    const boxes = [];
    return [...units].flatMap(([unit, members]) => {
      const name = this.reel.units[unit];
      const width = name.length * height * 0.6;
      const [middle, foot] = members.map(({ key }) => spots.get(key)).reduce((a, b) => (b[1] > a[1] ? b : a));
      const x = Math.min(Math.max(middle, width / 2), whole.width - width / 2);
      const y = Math.min(foot + 16 * size + height / 2, whole.height - height / 2);
      if (boxes.some((box) => Math.abs(box.x - x) < (box.width + width) / 2 && Math.abs(box.y - y) < height)) return [];
      boxes.push({ x, y, width });
      const label = svg("text", { class: `name ${this.#side(members[0])}`, x, y }, name);
      label.style.fontSize = `${height}px`;
      label.style.strokeWidth = height / 4;
      return label;
    });
  }
}
