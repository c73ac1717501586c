// In place of a map, for a battle on a real table: every unit, and how its elements stand.

import { html } from "../elements.js";

export class RollCall {
  constructor(frame, reel) {
    Object.assign(this, { frame, reel });
  }

  show(scene) {
    const sides = Object.values(this.reel.sides).map(({ key, name, colour }) => {
      const pieces = [...scene.pieces.values()].filter(({ side }) => side === key);
      const units = [...new Set(pieces.map(({ unit }) => unit))];
      const rows = units.map((unit) => this.#row(unit, pieces.filter((piece) => piece.unit === unit), scene));
      const list = rows.length ? html("ul", { class: "rows" }, ...rows) : html("p", { class: "muted" }, "Nothing seen yet.");
      return html("section", { class: `side-${colour}` }, html("h3", { class: "flag" }, name), list);
    });
    this.frame.replaceChildren(...sides);
  }

  #row(unit, pieces, scene) {
    const standing = pieces.filter(({ fallen }) => !fallen).length;
    const pips = pieces.map(({ name, markers, fallen }) => html("i", { class: fallen ? "lost" : "", title: [name, ...markers].join(", ") }));
    return html(
      "li",
      { class: pieces.some(({ key }) => scene.changed.has(key)) ? "changed" : "" },
      html("span", {}, this.reel.units[unit]),
      html("span", { class: "pips", role: "img", "aria-label": `${standing} of ${pieces.length} left` }, ...pips),
    );
  }
}
