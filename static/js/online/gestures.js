// What a tap or a drag on the map does with the tool in hand.

import { pair, tidy } from "./board.js";

const TURN_STEP = 5;
const AROUND = 200; // of the sheet, each way

const toolButtons = () => [...document.querySelectorAll("#orders button[name=tool]")];
const toolFor = (gesture) => toolButtons().find((button) => button.dataset.gesture === gesture)?.value;
const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];

export class Gestures {
  isDragging = false;

  constructor(board, sketch, say) {
    Object.assign(this, { board, sketch, say });
  }

  tap(point, target, event) {
    const { board, sketch } = this;
    const { gesture, unit: acting } = sketch.about;
    // A unit is often sent close to other pieces, so then only a tap right on one means it.
    const token = board.nearest(board.tokens("pieces"), point, gesture === "path" ? {} : event);
    const flag = target?.closest("[data-flag]");
    const unit = flag?.dataset.flag ?? token?.dataset.unit;
    this.#read(flag ? null : token, flag ?? target);
    if (gesture === "point") return this.place(board.inside(point));
    const own = toolButtons().find((button) => unit && button.dataset.unit === unit);
    const hostile = unit && !own && this.#sideOf(unit) !== this.#sideOf(acting);
    if (own) sketch.takeUp(own.value);
    else if (hostile && gesture === "target") sketch.redraw({ target: unit });
    else if (hostile && token && toolFor("target") && !sketch.path.length) {
      sketch.takeUp(toolFor("target"), unit);
    } else if (gesture === "path" && sketch.handles.includes(token?.dataset.key)) {
      sketch.hold(sketch.piece === token.dataset.key ? "" : token.dataset.key);
      sketch.redraw();
    } else if (gesture === "path") sketch.goTo(board.inside(point), event.shiftKey);
  }

  /** A small screen closes in on a point, so that what is put there can be seen and adjusted. */
  place(point) {
    const { board, sketch } = this;
    sketch.goTo(point);
    if (sketch.about.gesture !== "point") return;
    if (board.isFar) board.frame([-1, 1].flatMap((way) => point.map((at) => at * board.scale + way * AROUND)));
    else board.reveal(point);
  }

  grab(point, event) {
    const { board, sketch } = this;
    const pivot = board.knobUnder(point, event);
    if (pivot) return this.#turning(pivot);
    const { gesture, unit } = sketch.about;
    const mayMove = gesture === "path" || (gesture === "target" && toolFor("path"));
    const standing = mayMove ? board.tokens("pieces").filter((token) => token.dataset.unit === unit) : [];
    const ghost = board.nearest(board.tokens("ghosts"), point, event);
    const token = ghost ?? board.nearest(standing, point, event);
    if (!token) return null;
    if (gesture === "target") sketch.takeUp(toolFor("path"));
    if (sketch.piece) sketch.hold(sketch.handles.includes(token.dataset.key) ? token.dataset.key : sketch.piece);
    return this.#dragging(point, token, ghost ? board.tokens("ghosts") : standing, Boolean(ghost));
  }

  /** The knob stands on whatever is in hand, where the plan leaves it. */
  placeKnob() {
    const { board, sketch } = this;
    const anchor = pair(document.getElementById("plan")?.dataset.anchor);
    const guide = anchor && board.nearest(board.tokens("pieces"), anchor);
    const token = board.tokenOf(sketch.piece || guide?.dataset.key) ?? board.tokens("ghosts")[0];
    if (!token || !sketch.form?.elements.facing) return board.showKnob(null);
    const at = sketch.piece || anchor ? board.at(token) : (sketch.path.at(-1) ?? board.at(token));
    board.showKnob(at, sketch.facing ?? Number(token.dataset.facing));
  }

  #turning(pivot) {
    const move = (to) => {
      const [east, south] = minus(to, pivot);
      const bearing = (Math.atan2(east, -south) * 180) / Math.PI;
      const facing = (Math.round(bearing / TURN_STEP) * TURN_STEP + 360) % 360;
      this.board.showKnob(pivot, facing);
      if (facing !== this.sketch.facing) this.sketch.turnTo(facing);
    };
    return { move, end() {} };
  }

  #dragging(start, token, together, isGhost) {
    const { board, sketch } = this;
    const carry = board.carry(sketch.piece ? [token] : together);
    let from = sketch.piece ? board.at(token) : isGhost ? this.#whereTheUnitIs() : null;
    let fresh = !isGhost;
    const move = (to) => {
      const shift = minus(to, start);
      carry(shift);
      from ??= pair(document.getElementById("plan")?.dataset.anchor);
      if (!from) return;
      if (fresh && sketch.about.gesture === "path") sketch.path.splice(0);
      fresh = false;
      sketch.goTo(board.inside(tidy([from[0] + shift[0], from[1] + shift[1]])));
    };
    const end = () => {
      this.isDragging = false;
      board.carry([]);
    };
    this.isDragging = true;
    return { move, end };
  }

  /** A path may run on past where the going stops it, so a drag takes up from its guide's ghost. */
  #whereTheUnitIs() {
    const { board, sketch } = this;
    const anchor = pair(document.getElementById("plan").dataset.anchor);
    const guide = anchor && board.nearest(board.tokens("pieces"), anchor);
    return guide ? board.at(board.tokenOf(guide.dataset.key)) : sketch.path.at(-1);
  }

  #sideOf(unit) {
    const token = this.board.tokens("pieces").find((each) => each.dataset.unit === unit);
    const holder = token ?? document.getElementById("orders");
    return [...holder.classList].find((name) => name.startsWith("side-"));
  }

  #read(token, target) {
    const sighted = [...document.querySelectorAll("[data-sighted]")];
    const sighting = sighted.find((each) => each.dataset.sighted === token?.dataset.key);
    const about = token ? [token, sighting] : [target?.closest("g:has(> title), [data-flag]")];
    const drawing = ["path", "point"].includes(this.sketch.about.gesture);
    const words = about.map((each) => each?.querySelector("title")?.textContent).filter(Boolean);
    this.say(drawing && !token ? "" : words.join("\n"));
  }
}
