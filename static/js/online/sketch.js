// What the player has drawn with the tool in hand. After each change the server says what it comes
// to, and its answer replaces the plan on the map and in the panel.

import { pair } from "./board.js";

const TYPED = ["east", "south", "facing", "place"];
const byId = (id) => document.getElementById(id);

export class Sketch {
  #wanted = null;
  #asking = false;

  constructor(url, { onDrawn, onTrouble }) {
    Object.assign(this, { url, onDrawn, onTrouble });
    this.forget();
  }

  forget() {
    this.marks = { points: [], facing: null, paths: {}, facings: {} };
    this.addingLeg = false;
    this.#wanted = null;
  }

  get form() {
    return byId("sketch-form");
  }

  get about() {
    return byId("sketch")?.dataset ?? {};
  }

  /** The key of the piece in hand, or nothing for the whole unit. */
  get piece() {
    return byId("piece")?.value ?? "";
  }

  get handles() {
    return [...(byId("piece")?.options ?? [])].map((option) => option.value).filter(Boolean);
  }

  get path() {
    return (this.piece ? this.marks.paths[this.piece] : this.marks.points) ?? [];
  }

  get facing() {
    return this.marks.facings[this.piece] ?? this.marks.facing;
  }

  hold(piece) {
    if (byId("piece")) byId("piece").value = piece;
  }

  /** Moves the end of the path in hand, or with `onward` adds a leg to it. */
  goTo(point, onward = false) {
    const keepsLast = this.about.gesture === "path" && (onward || this.addingLeg);
    const path = [...(keepsLast ? this.path : this.path.slice(0, -1)), point];
    if (this.piece) this.marks.paths[this.piece] = path;
    else Object.assign(this.marks, { points: path, paths: this.#arrangedAround(point) });
    this.addingLeg = false;
    this.redraw();
  }

  /** Pieces that were put down one by one keep their arrangement when the unit is shifted. */
  #arrangedAround([east, south]) {
    const [was] = this.marks.points;
    if (!was || this.about.gesture === "path") return {};
    const shifted = ([key, [at]]) => [key, [[at[0] + east - was[0], at[1] + south - was[1]]]];
    return Object.fromEntries(Object.entries(this.marks.paths).map(shifted));
  }

  turnTo(facing) {
    // One piece of a unit that is being put down takes the unit's facing.
    if (this.piece && this.about.gesture === "path") this.marks.facings[this.piece] = facing ?? undefined;
    else Object.assign(this.marks, { facing, facings: {} });
    this.redraw();
  }

  takeUp(tool, target = "") {
    this.forget();
    this.#ask(new URLSearchParams({ decision: byId("orders").dataset.decision, tool, target }), true);
  }

  redraw(changes = {}) {
    if (!this.form || this.#wanted?.afresh) return;
    const query = new URLSearchParams(new FormData(this.form));
    for (const name of TYPED) query.delete(name);
    for (const [name, value] of Object.entries(changes)) query.set(name, value);
    query.set("marks", JSON.stringify(this.marks));
    this.#ask(query, false);
  }

  /** Whether the order on the page is the one that was last drawn. */
  get settled() {
    return !this.#wanted;
  }

  /** One request at a time, so that a drag never floods the server. */
  async #ask(query, afresh) {
    this.#wanted = { query, afresh };
    byId("sketch")?.setAttribute("aria-busy", "true");
    if (this.#asking) return;
    this.#asking = true;
    while (this.#wanted) {
      const asked = this.#wanted;
      const answer = await this.#fetch(asked.query);
      const latest = asked === this.#wanted;
      if (latest) this.#wanted = null;
      const current = asked.query.get("decision") === byId("orders").dataset.decision;
      if (answer && current && (latest || this.#wanted)) this.#show(answer, asked.afresh, latest);
      else if (latest && current) this.#withdraw();
    }
    this.#asking = false;
    byId("sketch")?.removeAttribute("aria-busy");
  }

  async #fetch(query) {
    try {
      const response = await fetch(`${this.url}?${query}`, { signal: AbortSignal.timeout(15_000) });
      if (response.status !== 200 || response.redirected) return null;
      return new DOMParser().parseFromString(await response.text(), "text/html");
    } catch {
      return null;
    }
  }

  /** With no answer, the button would give an order other than the one drawn. */
  #withdraw() {
    byId("confirm")?.setAttribute("aria-disabled", "true");
    this.onTrouble();
  }

  #show(answer, afresh, latest) {
    const whole = afresh || answer.getElementById("sketch").dataset.tool !== this.about.tool;
    const panel = !latest ? [] : whole ? ["sketch"] : ["plan", "verdict"];
    const focused = document.activeElement;
    const place = byId("place")?.value;
    for (const id of ["strokes", "ghosts", ...panel]) {
      const fresh = answer.getElementById(id);
      if (!whole && byId(id)?.querySelector("details[open]")) fresh?.querySelector("details")?.setAttribute("open", "");
      if (fresh) byId(id)?.replaceWith(fresh);
    }
    if (!whole && byId("place") && `${pair(place)}` === `${this.path.at(-1)}`) byId("place").value = place;
    if (!focused.isConnected && focused.id) byId(focused.id)?.focus({ preventScroll: true });
    this.onDrawn(whole && latest);
  }
}
