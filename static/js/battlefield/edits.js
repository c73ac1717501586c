// What can be done to the selected shape. Each edit changes the draft and nothing else.

import { between, onTable, shifted, transformed } from "./geometry.js";
import { isHigh, isLine, terms } from "./sheet.js";

const GROWTH = 1.15;
const TURN_DEGREES = 15;

export const fewestPoints = (type) => (isLine(type) ? 2 : 3);

/** With only the fields that its kind of terrain may have. */
export function feature({ type, name = "", level = 1, armour = 3, points }) {
  return { type, name, ...(isHigh(type) && { level }), ...(type === "building" && { armour }), points };
}

export function addObjective(draft, at) {
  const taken = new Set(draft.drawing.objectives.map(({ name }) => name));
  let number = 1;
  while (taken.has(`Objective ${number}`)) number += 1;
  draft.add("objectives", { name: `Objective ${number}`, at });
}

export function move(draft, from, step) {
  const { corner } = draft.chosen;
  const { table } = draft.drawing;
  if (corner === null) draft.points = shifted(from, step, table);
  else draft.points = from.with(corner, onTable([from[corner][0] + step[0], from[corner][1] + step[1]], table));
}

export function splitAfter(draft, corner) {
  const { points } = draft;
  if (points.length >= terms.mostPoints) return;
  const after = isLine(draft.shape.type) ? Math.min(corner, points.length - 2) : corner;
  draft.points = points.toSpliced(after + 1, 0, between(points[after], points[(after + 1) % points.length]));
  draft.chosen.corner = after + 1;
}

export function setField(draft, name, value) {
  const { part, index } = draft.chosen;
  const shape = { ...draft.shape, [name]: value };
  draft.drawing[part][index] = shape.points ? feature(shape) : shape;
}

const reshaped = (factor, degrees) => (draft) => {
  draft.points = transformed(draft.points, factor, degrees, draft.drawing.table);
};

const onward = (by) => ({ chosen, points: { length } }) => {
  chosen.corner = ((chosen.corner ?? (by > 0 ? -1 : 0)) + by + length) % length;
};

/** For terrain, by the name of each button. */
export const terrainEdits = {
  larger: reshaped(GROWTH, 0),
  smaller: reshaped(1 / GROWTH, 0),
  turn: reshaped(1, TURN_DEGREES),
  next: onward(1),
  previous: onward(-1),
  split: (draft) => splitAfter(draft, draft.chosen.corner ?? 0),
  trim(draft) {
    const { chosen, points, shape } = draft;
    if (chosen.corner === null || points.length <= fewestPoints(shape.type)) return;
    draft.points = points.toSpliced(chosen.corner, 1);
    chosen.corner %= draft.points.length;
  },
  copy(draft) {
    draft.add("terrain", { ...draft.shape, name: "", points: shifted(draft.points, [2, 2], draft.drawing.table) });
  },
};
