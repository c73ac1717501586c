// Pan and zoom for the war's map. Where the whole of it would be too small to read, it opens
// on the reader's own groups, except in the replay, which is watched whole.

import { mountAtlas } from "./atlas.js";

const READABLE = 0.85; // screen pixels to a unit of a full-sized symbol
const TOO_SMALL = 0.6;
const viewports = new WeakMap();

/** Mounting again gives the same viewport. A tap follows the link under it, or its sector's. */
export function mountWarMap(figure) {
  if (viewports.has(figure)) return viewports.get(figure);
  const viewport = mountAtlas(figure, { onTap: (tap) => follow(figure, tap), onFirstSight: openOnOwnGroups });
  viewports.set(figure, viewport);
  return viewport;

  function openOnOwnGroups(viewport) {
    const shown = viewport.scale * Number(figure.dataset.scale);
    const own = centres(viewport, "[data-own]");
    if (shown >= TOO_SMALL || !own.length || figure.closest("[data-whole-map]")) return;
    const middle = middleOf(own);
    const nearest = own.reduce((a, b) => (apart(a, middle) <= apart(b, middle) ? a : b));
    viewport.view = { zoom: READABLE / shown, ...middle };
    viewport.reveal(nearest, 90);
  }
}

/** Brings whatever matches into view, zooming out if it must. */
export function showAll(viewport, selector) {
  const points = centres(viewport, selector);
  if (!points.length) return;
  const margin = 42;
  const room = viewport.svg.getBoundingClientRect();
  const fits = (axis, pixels) => (pixels - 2 * margin) / (spanOf(points, axis) * viewport.scale || 1);
  viewport.zoomBy(Math.min(1, fits("x", room.width), fits("y", room.height)));
  for (const point of points) viewport.reveal(point, margin);
}

// The viewport captures the pointer, so a link on the map never gets its own click.
function follow(figure, { target, sector }) {
  const link = target.closest("a[href]") ?? figure.querySelector(`a[href][data-sector="${sector}"]`);
  link?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
}

function centres(viewport, selector) {
  return [...viewport.svg.querySelectorAll(selector)].map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return viewport.pointAt({ clientX: x + width / 2, clientY: y + height / 2 });
  });
}

const along = (points, axis) => points.map((point) => point[axis]);
const spanOf = (points, axis) => Math.max(...along(points, axis)) - Math.min(...along(points, axis));
const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

function middleOf(points) {
  const [x, y] = ["x", "y"].map((axis) => Math.min(...along(points, axis)) + spanOf(points, axis) / 2);
  return { x, y };
}

const mountAll = () => document.querySelectorAll("[data-war-map]").forEach(mountWarMap);
document.addEventListener("htmx:afterSettle", mountAll);
mountAll();
