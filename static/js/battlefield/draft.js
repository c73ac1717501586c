// The drawing, what is selected in it, and the way back.

const MOST_UNDONE = 200;

export class Draft {
  #past = [];
  #future = [];
  #kept;

  /** { part: "terrain" or "objectives", index, corner }, or null. */
  chosen = null;

  constructor(text) {
    this.drawing = JSON.parse(text);
    this.#kept = this.text;
  }

  get text() {
    return JSON.stringify(this.drawing);
  }

  get shape() {
    return this.chosen && this.drawing[this.chosen.part][this.chosen.index];
  }

  /** An objective is a shape with one point. */
  get points() {
    return this.shape.points ?? [this.shape.at];
  }

  set points(points) {
    Object.assign(this.shape, this.shape.at ? { at: points[0] } : { points });
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  choose(part, index, corner = null) {
    this.chosen = this.drawing[part]?.[index] ? { part, index, corner } : null;
  }

  add(part, shape) {
    this.choose(part, this.drawing[part].push(shape) - 1);
  }

  remove() {
    this.drawing[this.chosen.part].splice(this.chosen.index, 1);
    this.chosen = null;
  }

  /** Makes whatever has changed one step of the undo. */
  keep() {
    if (this.text === this.#kept) return;
    this.#past = [...this.#past, this.#kept].slice(-MOST_UNDONE);
    this.#future = [];
    this.#kept = this.text;
  }

  /** Drops whatever has changed since the last step. */
  revert() {
    const { part, index } = this.chosen ?? {};
    const count = this.drawing[part]?.length;
    this.drawing = JSON.parse(this.#kept);
    this.choose(this.drawing[part]?.length === count ? part : null, index);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.#kept);
    this.#kept = from.pop();
    this.revert();
  }
}
