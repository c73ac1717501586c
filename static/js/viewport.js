// Pan and zoom for any SVG that has a viewBox: by mouse, wheel, pinch, keyboard and buttons.
//
//   const viewport = new Viewport(svg, { controls: toolbar, onTap, onGrab });
//
// The SVG fills whatever box the stylesheet gives it. Buttons inside `controls` carry
// data-zoom="in", "out" or "fit". The SVG's `--zoom` is the screen pixels to one SVG unit.

const TAP_PIXELS = { mouse: 4, pen: 6, touch: 9 };
const ZOOM_STEP = 1.4;
const PAN_SHARE = 0.15;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Viewport {
  #pointers = new Map();
  #gesture = null;
  #zoom = 1;
  #centre;

  /**
   * onTap(point, target, event): a press that did not move.
   * onGrab(point, target, event): a drag begins. Return { move(point), drop(point), cancel() } to
   *   take it, or nothing to let it pan.
   * onChange(viewport): the view has moved.
   * Points are { x, y } in the SVG's own units.
   */
  constructor(svg, { controls, onTap, onGrab, onChange, maxZoom = 12 } = {}) {
    Object.assign(this, { svg, onTap, onGrab, onChange, maxZoom });
    const { x, y, width, height } = svg.viewBox.baseVal;
    this.whole = { x, y, width, height };
    this.#centre = { x: x + width / 2, y: y + height / 2 };
    svg.style.touchAction = "none";
    svg.style.userSelect = "none";
    if (!svg.hasAttribute("tabindex")) svg.tabIndex = 0;
    svg.addEventListener("pointerdown", (event) => this.#press(event));
    svg.addEventListener("pointermove", (event) => this.#move(event));
    svg.addEventListener("pointerup", (event) => this.#release(event));
    svg.addEventListener("pointercancel", (event) => this.#release(event));
    svg.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    svg.addEventListener("keydown", (event) => this.#key(event));
    controls?.addEventListener("click", ({ target }) => {
      this.#command(target.closest("[data-zoom]")?.dataset.zoom);
    });
    new ResizeObserver(() => this.#show()).observe(svg);
  }

  /** Screen pixels to one SVG unit. */
  get scale() {
    return this.#fitScale * this.#zoom;
  }

  /** Can be kept and set again, to carry the reader's view over to a new SVG. */
  get view() {
    return { zoom: this.#zoom, ...this.#centre };
  }

  set view({ zoom, x, y }) {
    this.#zoom = clamp(zoom, 1, this.maxZoom);
    this.#centre = { x, y };
    this.#show();
  }

  /** The SVG point under a pointer event. */
  pointAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return { x, y };
  }

  /** Zooms about a point, which stays where it is on the screen. */
  zoomBy(factor, about = this.#centre) {
    const zoom = clamp(this.#zoom * factor, 1, this.maxZoom);
    const pull = this.#zoom / zoom;
    const { x, y } = this.#centre;
    this.view = { zoom, x: about.x + (x - about.x) * pull, y: about.y + (y - about.y) * pull };
  }

  panBy(dx, dy) {
    this.view = { zoom: this.#zoom, x: this.#centre.x + dx, y: this.#centre.y + dy };
  }

  /** Fills the view with a box, or with everything. */
  fit({ x, y, width, height } = this.whole) {
    const room = this.svg.getBoundingClientRect();
    const zoom = Math.min(room.width / width, room.height / height) / this.#fitScale;
    this.view = { zoom: zoom || 1, x: x + width / 2, y: y + height / 2 };
  }

  /** Pans just far enough to bring a point into view. */
  reveal({ x, y }, marginPixels = 40) {
    const box = this.svg.viewBox.baseVal;
    const margin = marginPixels / this.scale;
    this.panBy(
      x - clamp(x, box.x + margin, box.x + box.width - margin),
      y - clamp(y, box.y + margin, box.y + box.height - margin),
    );
  }

  get #fitScale() {
    const room = this.svg.getBoundingClientRect();
    return Math.min(room.width / this.whole.width, room.height / this.whole.height) || 1;
  }

  #show() {
    const room = this.svg.getBoundingClientRect();
    if (!room.width || !room.height) return;
    const { whole, scale } = this;
    const [width, height] = [room.width / scale, room.height / scale];
    const inside = (middle, start, length, shown) =>
      shown >= length ? start + length / 2 : clamp(middle, start + shown / 2, start + length - shown / 2);
    const x = inside(this.#centre.x, whole.x, whole.width, width);
    const y = inside(this.#centre.y, whole.y, whole.height, height);
    this.#centre = { x, y };
    this.svg.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
    this.svg.style.setProperty("--zoom", scale.toFixed(3));
    this.onChange?.(this);
  }

  #press(event) {
    if (event.button > 1) return;
    this.#pointers.set(event.pointerId, event);
    this.svg.setPointerCapture(event.pointerId);
    this.#gesture?.drag?.cancel?.();
    const pinching = this.#pointers.size > 1;
    this.#gesture = { start: event, target: event.target, moved: pinching, drag: null };
  }

  #move(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    this.#pointers.set(event.pointerId, event);
    const other = [...this.#pointers.values()].find((each) => each !== event);
    if (other) return this.#pinch(before, event, other);
    const gesture = this.#gesture;
    if (!gesture.moved) {
      if (apart(gesture.start, event) < (TAP_PIXELS[event.pointerType] ?? TAP_PIXELS.mouse)) return;
      gesture.moved = true;
      if (gesture.start.button === 0) {
        gesture.drag = this.onGrab?.(this.pointAt(gesture.start), gesture.target, gesture.start);
      }
    }
    if (gesture.drag) gesture.drag.move?.(this.pointAt(event), event);
    else this.#slide(before, event, 1);
  }

  #slide(before, now, share) {
    const units = share / this.scale;
    this.panBy((before.clientX - now.clientX) * units, (before.clientY - now.clientY) * units);
  }

  #pinch(before, now, other) {
    const between = { clientX: (now.clientX + other.clientX) / 2, clientY: (now.clientY + other.clientY) / 2 };
    this.#slide(before, now, 0.5);
    this.zoomBy(apart(now, other) / (apart(before, other) || 1), this.pointAt(between));
  }

  #release(event) {
    if (!this.#pointers.delete(event.pointerId) || this.#pointers.size) return;
    const { drag, moved, target } = this.#gesture;
    this.#gesture = null;
    if (event.type === "pointercancel") drag?.cancel?.();
    else if (drag) drag.drop?.(this.pointAt(event), event);
    else if (!moved) this.onTap?.(this.pointAt(event), target, event);
  }

  #wheel(event) {
    // With nothing more to show, the wheel goes back to scrolling the page.
    if (event.deltaY > 0 && this.#zoom === 1 && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    this.zoomBy(Math.exp(-clamp(pixels, -200, 200) / 500), this.pointAt(event));
  }

  /** A page that wants the arrow keys for itself listens first, and calls preventDefault. */
  #key(event) {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    const command = { "+": "in", "=": "in", "-": "out", 0: "fit" }[event.key];
    const box = this.svg.viewBox.baseVal;
    if (arrow) this.panBy(arrow[0] * box.width * PAN_SHARE, arrow[1] * box.height * PAN_SHARE);
    this.#command(command);
    if (arrow || command) event.preventDefault();
  }

  #command(name) {
    if (name === "in") this.zoomBy(ZOOM_STEP);
    if (name === "out") this.zoomBy(1 / ZOOM_STEP);
    if (name === "fit") this.fit();
  }
}

function apart(a, b) {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}
