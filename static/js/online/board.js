// The map: what is where on it, and the marks that follow the pointer. Points are [east, south]
// in the table's own units.

import { Viewport } from "../viewport.js";

const GRASP_PIXELS = { mouse: 14, pen: 16, touch: 24 };
const KNOB_PIXELS = 50;
const FAR_SCALE = 0.52; // below this, names would crowd, and one symbol stands for a whole unit
const NEAR_PIXELS = 26; // to a unit of length
const CLOSEST_FRAMING = 22;

export const pair = (text) => (text ? text.split(" ").map(Number) : null);
export const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const tidy = (point) => point.map((length) => Math.round(length * 100) / 100);

export class Board {
  #knob = null;

  constructor(root, { onTap, onGrab }) {
    this.root = root;
    this.svg = root.querySelector("#sheet");
    this.scale = Number(root.dataset.scale);
    this.size = [Number(this.svg.dataset.width), Number(this.svg.dataset.depth)];
    this.svg.style.setProperty("--length", this.scale);
    const controls = root.querySelector("#board-zoom");
    controls.hidden = false;
    const onTable = ({ x, y }) => tidy([x / this.scale, y / this.scale]);
    this.viewport = new Viewport(this.svg, {
      controls,
      onTap: (point, target, event) => onTap(onTable(point), target, event),
      onGrab: (point, target, event) => {
        const drag = onGrab(onTable(point), event);
        const move = (to) => drag.move(onTable(to));
        return drag && { move, drop: (to) => (move(to), drag.end()), cancel: drag.end };
      },
      onChange: (viewport) => {
        const near = viewport.scale * this.scale > NEAR_PIXELS;
        root.dataset.range = viewport.scale < FAR_SCALE ? "far" : near ? "near" : "";
      },
    });
  }

  get pixels() {
    return this.viewport.scale * this.scale;
  }

  get isFar() {
    return this.viewport.scale < FAR_SCALE;
  }

  at(token) {
    return pair(token.dataset.at).map((length) => length / this.scale);
  }

  tokens(layer) {
    return [...this.svg.querySelectorAll(`#${layer} .token:not([data-fallen])`)];
  }

  /** Where the plan leaves a piece, or else where it stands. */
  tokenOf(key) {
    return [...this.tokens("ghosts"), ...this.tokens("pieces")].find((each) => each.dataset.key === key);
  }

  /** A finger is wider than a symbol, so the nearest within its grasp is the one meant. */
  nearest(tokens, point, { pointerType } = {}) {
    const grasp = Math.max((GRASP_PIXELS[pointerType] ?? 0) / this.pixels, 0.75);
    const gap = (token) => apart(this.at(token), point);
    return tokens.filter((token) => gap(token) <= grasp).sort((a, b) => gap(a) - gap(b))[0];
  }

  inside(point) {
    return point.map((length, axis) => Math.min(Math.max(length, 0), this.size[axis]));
  }

  reveal([east, south]) {
    this.viewport.reveal({ x: east * this.scale, y: south * this.scale });
  }

  /** A small screen closes in on the work in hand. A large one only pans, if it must. */
  frame(edges) {
    if (!edges) return;
    const [west, north, east, south] = edges;
    const { viewport, svg } = this;
    const middle = { x: (west + east) / 2, y: (north + south) / 2 };
    const cramped = svg.clientWidth / viewport.whole.width < FAR_SCALE;
    if (!cramped) return east - west < svg.viewBox.baseVal.width && viewport.reveal(middle, 80);
    const least = (svg.clientWidth / CLOSEST_FRAMING) * this.scale;
    const [width, height] = [Math.max((east - west) * 1.2, least), (south - north) * 1.2 + 1];
    viewport.fit({ x: middle.x - width / 2, y: middle.y - height / 2, width, height });
  }

  highlight(unit, key) {
    const unseen = [...this.svg.querySelectorAll(".sighting.unseen")].map((each) => each.dataset.sighted);
    for (const token of [...this.tokens("pieces"), ...this.tokens("ghosts")]) {
      token.classList.toggle("chosen", key ? token.dataset.key === key : token.dataset.unit === unit);
      token.classList.toggle("unseen", unseen.includes(token.dataset.key));
    }
  }

  /** The handle by which something is turned. */
  showKnob(at, facing) {
    this.#knob = at && { at, facing };
    this.#put("knob", at, facing);
  }

  /** The knob's pivot, if this point is on it. */
  knobUnder(point, { pointerType }) {
    if (!this.#knob) return null;
    const { at, facing } = this.#knob;
    const [reach, angle] = [KNOB_PIXELS / this.pixels, (facing * Math.PI) / 180];
    const tip = [at[0] + reach * Math.sin(angle), at[1] - reach * Math.cos(angle)];
    return apart(tip, point) * this.pixels <= (GRASP_PIXELS[pointerType] ?? 0) ? at : null;
  }

  showCursor(at) {
    this.#put("cursor", at, 0);
  }

  /** Copies of these follow the pointer at once, while the plan catches up. */
  carry(tokens) {
    const layer = this.svg.querySelector("#carried");
    layer.replaceChildren(...tokens.map((token) => token.cloneNode(true)));
    return (shift) => this.#put("carried", shift, 0);
  }

  #put(id, at, facing) {
    const mark = this.svg.getElementById(id);
    mark.setAttribute("display", at ? "inline" : "none");
    if (at) mark.setAttribute("transform", `translate(${at.map((n) => n * this.scale)}) rotate(${facing})`);
  }
}
