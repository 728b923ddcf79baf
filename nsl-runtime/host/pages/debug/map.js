// The map: the scene of one frame, with marks on it.

import { byId, setText } from "../shared/dom.js";
import { Painter } from "../shared/painter.js";
import { boundsOf, idOf } from "../shared/scene.js";
import { ask, CONTROLLED, DIFFERS, GHOST, HOLDING, program } from "./api.js";
import { shortName } from "./phrase.js";
import { objectsAt } from "./picking.js";
import { choose, report, state, update, watch } from "./state.js";
import { wheelFactor } from "./timeline.js";

/**
 * @import { Area, Drawn, Shape } from "../shared/scene.js"
 * @import { View as Camera } from "../shared/painter.js"
 */

const PICKING_PIXELS = 7;
const DRAG_PIXELS = 4;
/** With more rings than this in view, they are specks. */
const MANY_RINGS = 1500;
/** Of what the chosen client lacks. */
const FADED_ALPHA = 0x38;
const COLORS = { chosen: "#ffffff", pointed: "#5cc8ff", controlled: "#6fdc9b", ghost: "#c9a6ff", differs: "#ff7a85" };

const canvas = byId("map", HTMLCanvasElement);
const painter = new Painter(canvas);
/** @type {Camera} */
let camera = { x: 0, y: 0, scale: 1 };
/** The shapes of the classes that are shown. */
let shapes = /** @type {Shape[]} */ ([]);
/** What is shown until the user moves the map. It only grows, so that the map holds still. */
let fitted = /** @type {Area | null} */ (null);
let [region, revealed, pointedName] = ["", "", ""];
let isPaintDue = false;

const nameOf = (/** @type {Drawn} */ object) => `${program.classes[object.classNumber].name}#${idOf(object)}`;

/** @param {string | undefined} name */
function drawnNamed(name) {
  if (!name) return undefined;
  const low = Number.parseInt(name.slice(-8), 16);
  return state.view?.scene.objects.find((object) => object.idLow === low && nameOf(object) === name);
}

const areaOf = (/** @type {Drawn | undefined} */ object) => boundsOf(object?.shapes.filter((it) => !it.anchor) ?? []);

/**
 * @param {Area} first
 * @param {Area} second
 */
function around(first, second) {
  const span = (/** @type {"x" | "y"} */ axis, /** @type {"width" | "height"} */ size) => {
    const ends = [first, second].flatMap((area) => [area[axis] - area[size] / 2, area[axis] + area[size] / 2]);
    return [(Math.min(...ends) + Math.max(...ends)) / 2, Math.max(...ends) - Math.min(...ends)];
  };
  const [[x, width], [y, height]] = [span("x", "width"), span("y", "height")];
  return { x, y, width, height };
}

/** @param {Camera} wanted */
function moveTo({ x, y, scale }, follow = state.follow) {
  update({ map: [x, y, scale].map((number) => Number(number.toPrecision(9))), follow });
}

/** Takes in a new scene. */
function prepare() {
  const { view } = state;
  if (!view) return;
  const isHidden = program.classes.map(({ name }) => state.hidden.includes(name));
  shapes = view.scene.world.filter(({ owner }) => !isHidden[owner.classNumber]);
  const lacked = view.holdings ? view.scene.objects.filter((_, place) => (view.flags[place] & HOLDING) === 0) : [];
  for (const shape of lacked.flatMap((object) => object.shapes)) {
    shape.color -= Math.max(0, (shape.color & 0xff) - FADED_ALPHA);
  }
  const hasMoved = region !== "" && region !== view.region;
  if (hasMoved) fitted = null;
  region = view.region;
  const bounds = state.map.length === 0 || hasMoved ? boundsOf(shapes) : null;
  fitted = fitted && bounds ? around(fitted, bounds) : (bounds ?? fitted);
  if (hasMoved && !state.follow) update({ map: [] });
  const nothing = "No object here has a public vec2 pos, or draws anything.";
  setText(
    byId("map-note", HTMLParagraphElement),
    view.scene.problems.join("\n") || (view.scene.world.length > 0 ? "" : nothing),
  );
}

/** @param {Area | null} chosen */
function aim(chosen) {
  if (state.map.length > 0) {
    camera = { x: state.map[0], y: state.map[1], scale: state.map[2] };
  } else if (fitted) {
    const margin = Math.max(fitted.width, fitted.height) * 0.08 || 20;
    camera = painter.fit({ ...fitted, width: fitted.width + margin, height: fitted.height + margin });
  }
  const key = state.view?.object?.link.key ?? "";
  const isNew = key !== revealed;
  revealed = key;
  if (!chosen) return;
  const [x, y] = painter.toScreen(camera, chosen.x, chosen.y);
  const [reachX, reachY] = [chosen.width, chosen.height].map((size) => (size * camera.scale) / 2);
  const isOut = x < -reachX || y < -reachY || x > painter.width + reachX || y > painter.height + reachY;
  if (state.follow || (isNew && isOut)) camera = { ...camera, x: chosen.x, y: chosen.y };
  if (isNew && isOut) moveTo(camera);
}

function paintGrid() {
  const { context, width, height } = painter;
  const spacing = 10 ** Math.ceil(Math.log10(25 / camera.scale));
  const [left, top] = painter.toWorld(camera, 0, 0);
  const [x, y] = painter.toScreen(camera, Math.ceil(left / spacing) * spacing, Math.ceil(top / spacing) * spacing);
  context.fillStyle = "#ffffff0b";
  for (let at = Math.max(0, x); at < width; at += spacing * camera.scale)
    context.fillRect(Math.round(at), 0, 1, height);
  for (let at = Math.max(0, y); at < height; at += spacing * camera.scale)
    context.fillRect(0, Math.round(at), width, 1);
}

/**
 * @param {Drawn[]} objects
 * @param {string} color
 * @param {number} gap
 */
function paintRings(objects, color, gap) {
  const { context } = painter;
  const rings = [];
  for (const area of objects.map(areaOf)) {
    if (!area) continue;
    const [x, y] = painter.toScreen(camera, area.x, area.y);
    const [width, height] = [area.width, area.height].map((size) => Math.max(6, size * camera.scale) + 2 * gap);
    if (x > -width && y > -height && x < painter.width + width && y < painter.height + height) {
      rings.push([x - width / 2, y - height / 2, width, height]);
    }
  }
  Object.assign(context, { strokeStyle: color, fillStyle: color, lineWidth: 1.5 });
  for (const [x, y, width, height] of rings) {
    if (rings.length > MANY_RINGS) {
      context.fillRect(x + width / 2 - 1, y + height / 2 - 1, 2, 2);
    } else {
      context.beginPath();
      context.roundRect(x, y, width, height, 12);
      context.stroke();
    }
  }
  return rings;
}

/**
 * @param {Drawn | undefined} object
 * @param {string} color
 */
function paintLabel(object, color) {
  const [ring] = object ? paintRings([object], color, 6) : [];
  if (!object || !ring) return;
  const { context } = painter;
  const text = shortName(nameOf(object));
  context.font = "12px system-ui, sans-serif";
  const width = context.measureText(text).width + 10;
  const x = Math.max(2, Math.min(ring[0] + (ring[2] - width) / 2, painter.width - width - 2));
  const y = ring[1] > 22 ? ring[1] - 21 : Math.min(ring[1] + ring[3] + 3, painter.height - 20);
  context.fillStyle = "#10141cd0";
  context.fillRect(x, y, width, 18);
  context.fillStyle = color;
  context.fillText(text, x + 5, y + 10);
}

function paint() {
  isPaintDue = false;
  const { view } = state;
  if (!view) return;
  painter.resize();
  const chosen = drawnNamed(view.object?.link.name);
  aim(areaOf(chosen));
  painter.paint({ ...view.scene, world: shapes }, camera, { hasScreen: false });
  if (view.scene.background === null) paintGrid();
  /** @type {(mask: number, flags: number) => Drawn[]} */
  const flagged = (mask, flags) =>
    view.scene.objects.filter(
      (it, place) =>
        (view.flags[place] & mask) === flags && !state.hidden.includes(program.classes[it.classNumber].name),
    );
  paintRings(flagged(HOLDING, GHOST), COLORS.ghost, 2);
  paintRings(flagged(HOLDING, CONTROLLED), COLORS.controlled, 3);
  paintRings(flagged(DIFFERS, DIFFERS), COLORS.differs, 3);
  paintLabel(drawnNamed(pointedName), COLORS.pointed);
  paintLabel(chosen, COLORS.chosen);
}

function repaint() {
  if (!isPaintDue) requestAnimationFrame(paint);
  isPaintDue = true;
}

/** @param {string} name */
function pointAt(name) {
  if (name !== pointedName) repaint();
  pointedName = name;
}

/**
 * Keeps the point at these pixels where it is.
 * @param {number} factor
 */
export function zoom(factor, x = painter.width / 2, y = painter.height / 2) {
  const scale = Math.max(1e-7, Math.min(camera.scale * factor, 1e5));
  const [fixedX, fixedY] = state.follow ? [camera.x, camera.y] : painter.toWorld(camera, x, y);
  const part = camera.scale / scale;
  camera = { x: fixedX + (camera.x - fixedX) * part, y: fixedY + (camera.y - fixedY) * part, scale };
  moveTo(camera);
}

export function fit() {
  fitted = null;
  update({ map: [], follow: false });
  prepare();
}

export function toggleFollow() {
  moveTo(camera, !state.follow);
}

/** @param {MouseEvent} event */
function under({ offsetX, offsetY }) {
  const [x, y] = painter.toWorld(camera, offsetX, offsetY);
  const digits = Math.max(0, Math.ceil(Math.log10(camera.scale)));
  setText(byId("map-pointer", HTMLOutputElement), `${x.toFixed(digits)}, ${y.toFixed(digits)}`);
  return objectsAt(shapes, x, y, PICKING_PIXELS / camera.scale).map(nameOf);
}

/** @param {MouseEvent} event */
async function pick(event) {
  const [names, { view }] = [under(event), state];
  if (!view || names.length === 0) return choose("");
  const query = names[(names.indexOf(view.object?.link.name ?? "") + 1) % names.length];
  const { objects } = await ask("objects", { recording: state.recording, frame: view.frame, query });
  if (objects.length > 0) choose(objects[0].link.key);
}

/** @type {{ x: number, y: number, camera: Camera, hasMoved: boolean } | null} */
let drag = null;
canvas.onpointerdown = (event) => {
  if (event.button > 1) return;
  canvas.setPointerCapture(event.pointerId);
  drag = { x: event.clientX, y: event.clientY, camera, hasMoved: false };
};
canvas.onpointermove = (event) => {
  if (!drag) return pointAt(under(event)[0] ?? "");
  const [dx, dy, { x, y, scale }] = [event.clientX - drag.x, event.clientY - drag.y, drag.camera];
  drag.hasMoved ||= Math.hypot(dx, dy) > DRAG_PIXELS;
  if (!drag.hasMoved) return;
  moveTo({ x: x - dx / scale, y: y - dy / scale, scale }, false);
};
canvas.onpointerup = (event) => {
  if (drag && !drag.hasMoved && event.button === 0) pick(event).catch(report);
  drag = null;
};
canvas.onpointercancel = () => {
  drag = null;
};
canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    zoom(wheelFactor(event), event.offsetX, event.offsetY);
  },
  { passive: false },
);
addEventListener("pointerover", ({ target }) => {
  if (target !== canvas) pointAt(target instanceof HTMLAnchorElement ? target.title : "");
});

const followButton = byId("follow", HTMLButtonElement);
followButton.onclick = toggleFollow;
byId("fit", HTMLButtonElement).onclick = fit;
new ResizeObserver(repaint).observe(canvas);
watch(["view", "hidden"], prepare);
watch(["view", "hidden", "map", "follow"], repaint);
watch(["follow", "object"], () => {
  Object.assign(followButton, { ariaPressed: String(state.follow), disabled: !state.object });
});
