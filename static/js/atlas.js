// Pan and zoom for a war's map, which keeps the reader's view when the map is drawn again.

import { Viewport } from "./viewport.js";

const views = new Map();

/** `handlers` are Viewport's. A tap is also told the key of the sector under it, if any. */
export function mountAtlas(figure, { onTap, onFirstSight, ...handlers } = {}) {
  const svg = figure.querySelector("svg.atlas");
  const controls = figure.querySelector(".zoom-buttons");
  const before = views.get(location.pathname);
  controls.hidden = false;
  const viewport = new Viewport(svg, {
    ...handlers,
    controls,
    onTap: (point, target, event) => onTap?.({ point, target, event, sector: sectorOf(target) }),
    onChange: ({ view }) => views.set(location.pathname, view),
  });
  if (before) viewport.view = before;
  else onFirstSight?.(viewport);
  return viewport;
}

export function sectorOf(target) {
  const { sector, ground } = target.closest("[data-sector], [data-ground]")?.dataset ?? {};
  return sector ?? ground;
}
