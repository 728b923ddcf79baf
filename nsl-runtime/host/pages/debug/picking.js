// Which objects are drawn at a point.

import { CIRCLE, LINE, POLYGON, RECT, rectOf, TEXT } from "../shared/scene.js";

/** @import { Drawn, Shape } from "../shared/scene.js" */

/**
 * From a point to the segment that begins at `from` in a list of coordinates and ends at `to`.
 * @param {number[]} n
 * @param {number} from
 * @param {number} to
 * @param {number} x
 * @param {number} y
 */
function toSegment(n, from, to, x, y) {
  const [dx, dy, px, py] = [n[to] - n[from], n[to + 1] - n[from + 1], x - n[from], y - n[from + 1]];
  const along = Math.max(0, Math.min(1, (px * dx + py * dy) / (dx * dx + dy * dy) || 0));
  return Math.hypot(px - along * dx, py - along * dy);
}

/**
 * How far a point is from a shape's edge: less than 0 inside it.
 * @param {Shape} shape
 * @param {number} x
 * @param {number} y
 */
function toEdge(shape, x, y) {
  const { kind, numbers: n } = shape;
  if (kind === LINE) return toSegment(n, 0, 2, x, y);
  if (kind === RECT || kind === TEXT) {
    const [left, top, width, height] = rectOf(shape);
    return Math.max(left - x, x - left - width, top - y, y - top - height);
  }
  if (kind !== POLYGON) return Math.sqrt((x - n[0]) ** 2 + (y - n[1]) ** 2) - (kind === CIRCLE ? n[2] : 0);
  let [nearest, isInside] = [Infinity, false];
  for (let to = 0, from = n.length - 2; to < n.length; from = to, to += 2) {
    nearest = Math.min(nearest, toSegment(n, from, to, x, y));
    const along = (y - n[from + 1]) / (n[to + 1] - n[from + 1]);
    if (n[from + 1] > y !== n[to + 1] > y && x < n[from] + along * (n[to] - n[from])) isInside = !isInside;
  }
  return isInside ? -nearest : nearest;
}

/**
 * The objects within `reach` of a point. One whose edge is nearer comes first, so a small one wins over the ground.
 * @param {Shape[]} shapes
 * @param {number} x
 * @param {number} y
 * @param {number} reach
 * @returns {Drawn[]}
 */
export function objectsAt(shapes, x, y, reach) {
  /** @type {[number, Drawn][]} */
  const hits = [];
  for (const shape of shapes) {
    const distance = toEdge(shape, x, y);
    const gap = shape.stroke === null ? distance : Math.abs(distance) - shape.stroke / 2;
    // Inside a thing that the pointer could cover, its middle is as good as its edge.
    if (gap <= reach) hits.push([gap < -4 * reach ? -gap : Math.max(0, gap), shape.owner]);
  }
  hits.reverse().sort(([first], [second]) => first - second);
  return [...new Set(hits.map(([, owner]) => owner))];
}
