// Shapes as lists of [x, y], in inches.

const tidy = (inches) => Math.round(inches * 100) / 100;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const onTable = ([x, y], { width, depth }) => [tidy(clamp(x, 0, width)), tidy(clamp(y, 0, depth))];

export const between = ([a, b], [c, d]) => [tidy((a + c) / 2), tidy((b + d) / 2)];

export const centreOf = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

/** It stops at the table's edge, and keeps its shape. */
export function shifted(points, step, table) {
  const [dx, dy] = [table.width, table.depth].map((length, axis) => {
    const along = points.map((point) => point[axis]);
    return clamp(step[axis], -Math.min(...along), length - Math.max(...along));
  });
  return points.map(([x, y]) => onTable([x + dx, y + dy], table));
}

/** Grown and turned about its centre, and then brought back onto the table. */
export function transformed(points, factor, degrees, table) {
  const [cx, cy] = centreOf(points);
  const [cos, sin] = [Math.cos, Math.sin].map((ratio) => factor * ratio((degrees * Math.PI) / 180));
  const moved = points.map(([x, y]) => [cx + (x - cx) * cos - (y - cy) * sin, cy + (x - cx) * sin + (y - cy) * cos]);
  return shifted(moved, [0, 0], table);
}

/** A freehand stroke, less the points that stray under `slack` from a straight line. */
export function simplified(points, slack) {
  if (points.length < 3) return points;
  const [[ax, ay], [bx, by]] = [points[0], points.at(-1)];
  const length = Math.hypot(bx - ax, by - ay);
  const strays = points.map(([x, y]) =>
    length > slack ? Math.abs((bx - ax) * (ay - y) - (ax - x) * (by - ay)) / length : Math.hypot(x - ax, y - ay),
  );
  const worst = strays.indexOf(Math.max(...strays));
  if (strays[worst] <= slack) return [points[0], points.at(-1)];
  return [...simplified(points.slice(0, worst + 1), slack).slice(0, -1), ...simplified(points.slice(worst), slack)];
}

const turns = ([a, b], [c, d], [x, y]) => Math.sign((c - a) * (y - b) - (d - b) * (x - a));
const cross = (p, q, r, s) => turns(p, q, r) * turns(p, q, s) < 0 && turns(r, s, p) * turns(r, s, q) < 0;

export function crossesItself(outline) {
  const edges = outline.map((point, n) => [point, outline[(n + 1) % outline.length]]);
  return edges.some((edge, n) => edges.slice(n + 1).some((other) => cross(...edge, ...other)));
}

/** A hand that closes a loop usually runs past its start. This takes off the overshoot. */
export function closed(outline) {
  for (let end = outline.length; end >= Math.max(3, outline.length * 0.7); end -= 1) {
    if (!crossesItself(outline.slice(0, end))) return outline.slice(0, end);
  }
  return outline;
}

export function readyShape(type, isLine, [x, y]) {
  if (isLine) return [[x - 9, y], [x, y], [x + 9, y]];
  if (type === "building") return [[x - 1, y - 0.75], [x + 1, y - 0.75], [x + 1, y + 0.75], [x - 1, y + 0.75]];
  const radius = type === "ford" ? 1.5 : 5;
  return Array.from({ length: 6 }, (_, n) => [x + radius * Math.cos((n * Math.PI) / 3), y + 0.8 * radius * Math.sin((n * Math.PI) / 3)]);
}
