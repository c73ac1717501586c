// Draws a draft in the inks of the battle map, with handles on what is selected.

import { svg } from "../elements.js";
import { between, centreOf, crossesItself } from "./geometry.js";

const SHEET = 1000;
const GRID = 12;
const HIGHEST_SHADE = 4;
const ON_TOP = ["open water", "river", "ford", "road", "highway", "building"];
const GRIP_PIXELS = matchMedia("(pointer: coarse)").matches ? 18 : 10;

export const terms = JSON.parse(document.getElementById("terms").textContent);
export const isLine = (type) => terms.linear.includes(type);
export const isHigh = (type) => type === "hill" || type === "mountain";
export const isTwisted = ({ type, points }) => Boolean(points) && !isLine(type) && crossesItself(points);

const layer = ({ type, level = 1 }) => (isHigh(type) ? level : 100 + ON_TOP.indexOf(type));

/** A hill's label stands on its slope, clear of the label of any summit. */
function labelPlace(type, points) {
  const [middle, edge] = [centreOf(points), points[Math.floor(points.length / 3)]];
  if (isLine(type)) return edge;
  return isHigh(type) ? between(between(middle, edge), edge) : middle;
}

export class Sheet {
  constructor(element, { width, depth }) {
    this.scale = SHEET / Math.max(width, depth);
    [this.width, this.height] = this.#at([width, depth]);
    element.setAttribute("viewBox", `0 0 ${this.width} ${this.height}`);
    element.style.aspectRatio = `${this.width} / ${this.height}`;
    this.ground = element.appendChild(svg("g"));
    this.marks = element.appendChild(svg("g"));
  }

  inches({ x, y }) {
    return [x / this.scale, y / this.scale];
  }

  drawGround({ drawing, shape }) {
    const { width, height } = this;
    const terrain = [...drawing.terrain.entries()].sort((a, b) => layer(a[1]) - layer(b[1]));
    const rules = (length, rule) => Array.from({ length: length / (GRID * this.scale) + 1 }, (_, n) => rule(n * GRID * this.scale)).join("");
    const edges = drawing.baselines.startsWith("west")
      ? [`M0 0V${height}`, `M${width} 0V${height}`]
      : [`M0 0H${width}`, `M0 ${height}H${width}`];
    this.ground.replaceChildren(
      svg("rect", { class: "ground open", width, height }),
      ...terrain.map(([index, feature]) => this.#feature(feature, index, feature === shape)),
      svg("path", { class: "grid-line overlay", d: rules(width, (x) => `M${x} 0V${height}`) + rules(height, (y) => `M0 ${y}H${width}`) }),
      ...edges.map((d, side) => svg("path", { class: `baseline overlay side-${side + 1}`, d })),
      ...drawing.terrain.filter(isTwisted).map(({ points }) => this.#course(points, "faulty-outline", false)),
    );
  }

  /** These keep their size on the screen, so they are drawn again at every zoom. */
  drawMarks(draft, sketch, zoom) {
    const { terrain, objectives } = draft.drawing;
    const size = Math.max(1, 0.85 / zoom);
    const labels = terrain.map(({ name, type, level, points }) => [
      `${name ?? ""} ${isHigh(type) ? `▲${level}` : ""}`.trim(),
      this.#at(labelPlace(type, points)),
    ]);
    this.marks.replaceChildren(
      ...labels.filter(([text]) => text).map(([text, [x, y]]) => svg("text", { class: "name name-ground", transform: `translate(${x} ${y}) scale(${size * 0.9})` }, text)),
      ...objectives.map((objective, index) => this.#objective(objective, index, size, objective === draft.shape)),
      ...(draft.shape?.points ? this.#handles(draft, zoom) : []),
      ...(sketch ? [this.#course(sketch, "pencil-line", true)] : []),
      ...(sketch && sketch.length < 40 ? sketch.map((point) => this.#knob(point, 4 / zoom, "overlay")) : []),
    );
  }

  #at([x, y]) {
    return [x * this.scale, y * this.scale];
  }

  #course(points, kind, open, more = {}) {
    return svg(open ? "polyline" : "polygon", { class: kind, points: points.map((point) => this.#at(point)).join(" "), ...more });
  }

  #feature({ type, level, points }, index, isChosen) {
    const kind = type.replace(" ", "-");
    const parts = isLine(type)
      ? ["wide-grip", `verge ${kind}`, `way ${kind}`].map((ink) => this.#course(points, ink, true))
      : [
          this.#course(points, `ground ${kind} shade-${Math.min(level ?? 0, HIGHEST_SHADE)}`, false),
          this.#course(points, "", false, { fill: `url(#ground-${kind}) none` }),
        ];
    return svg("g", { "data-part": "terrain", "data-index": index, class: isChosen ? "chosen" : "" }, ...parts);
  }

  #objective({ name, at, value }, index, size, isChosen) {
    return svg(
      "g",
      { "data-part": "objectives", "data-index": index, transform: `translate(${this.#at(at)}) scale(${size})` },
      svg("circle", { class: "grip", r: 22 }),
      svg("g", { class: "pin pin-objective" }, svg("circle", { r: 12 }), svg("text", {}, String(value ?? "?"))),
      isChosen && svg("circle", { class: "outline", r: 17 }),
      svg("text", { class: "name", y: 25 }, name),
    );
  }

  #knob(point, radius, kind, more = {}, reach = radius) {
    const parts = [svg("circle", { class: "grip", r: reach }), svg("circle", { class: "corner-dot", r: radius })];
    return svg("g", { class: kind, transform: `translate(${this.#at(point)})`, ...more }, ...parts);
  }

  #handles({ shape: { type, points }, chosen }, zoom) {
    const pixels = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]) * this.scale * zoom;
    const middle = centreOf(points);
    // On a small shape the grips shrink, so that its middle can still be taken hold of.
    const room = isLine(type) ? GRIP_PIXELS : Math.min(...points.map((point) => pixels(point, middle))) * 0.6;
    const reach = Math.min(GRIP_PIXELS, Math.max(room, 3)) / zoom;
    const gaps = points.slice(0, isLine(type) ? -1 : undefined).flatMap((point, n) => {
      const next = points[(n + 1) % points.length];
      if (pixels(point, next) < GRIP_PIXELS * 3.5) return [];
      return this.#knob(between(point, next), 4 / zoom, "handle between", { "data-after": n }, reach);
    });
    const corners = points.map((point, n) =>
      this.#knob(point, Math.min(5.5 / zoom, reach), `handle${n === chosen.corner ? " held" : ""}`, { "data-corner": n }, reach),
    );
    return [this.#course(points, "outline", isLine(type)), ...gaps, ...corners];
  }
}
