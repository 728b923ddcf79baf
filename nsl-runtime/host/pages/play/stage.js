// Shows a game's frames as smooth motion, through the game's camera or one of its own.

import { Painter } from "../shared/painter.js";
import { boundsOf, CIRCLE, LINE, POLYGON, RECT } from "../shared/scene.js";

/**
 * @import { View } from "../shared/painter.js"
 * @import { Area, Drawn, Scene, Shape } from "../shared/scene.js"
 */

/** A glide takes a little longer than a frame, so that one which comes late causes no halt. */
const GLIDE_FRAMES = 1.25;
/** What moves by more than this share of the window in a frame has jumped, and does not glide. */
const JUMP = 0.25;
/** How many seconds the stage's own camera takes to widen and to narrow. */
const [WIDENING, NARROWING] = [0.15, 15];
/** A few shapes say nothing of a world's size, so they get this many units of room. */
const [FEW, ROOM] = [4, 10];

/**
 * @param {number} from
 * @param {number} to
 * @param {number} share
 */
const mix = (from, to, share) => from + (to - from) * share;

export class Stage {
  fps = 30;
  /** @type {Scene | null} */
  scene = null;
  /** @type {View} */
  view = { x: 0, y: 0, scale: 1 };
  #viewBefore = this.view;
  #arrived = 0;
  #painted = 0;
  /** @type {Area | null} */
  #bounds = null;
  /** @type {number[] | null} The left, top, right and bottom of what its own camera shows. */
  #edges = null;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.painter = new Painter(canvas);
  }

  /**
   * Each shape glides on from where it is shown now, which also softens the corrections of a rollback.
   * @param {Scene} scene
   * @param {number} now
   */
  show(scene, now) {
    const old = this.scene;
    const frames = old ? Math.max(1, scene.frame - old.frame) : 1;
    const jump = JUMP * Math.min(frames, 2) * Math.min(this.painter.width, this.painter.height);
    if (old) this.#connect(old, scene, this.#blend(now), jump);
    const aim = scene.camera ? this.painter.fit(scene.camera) : this.view;
    const hasJumped = Math.hypot(aim.x - this.view.x, aim.y - this.view.y) * aim.scale > jump;
    this.#viewBefore = old?.camera && !hasJumped ? this.#cameraView(old.camera, this.#blend(now)) : aim;
    this.#bounds = scene.camera ? null : boundsOf(scene.world);
    this.scene = scene;
    this.#arrived = now;
  }

  /** @param {number} now */
  paint(now) {
    const { scene, painter } = this;
    if (!scene) return;
    painter.resize();
    const blend = this.#blend(now);
    this.view = scene.camera ? this.#cameraView(scene.camera, blend) : this.#ownView(scene, now - this.#painted);
    this.#painted = now;
    painter.paint(scene, this.view, { blend });
    if (!scene.camera && scene.background === null) this.#paintGuides(scene, blend);
  }

  /** @param {number} now */
  #blend(now) {
    return Math.min(1, Math.max(0, ((now - this.#arrived) * this.fps) / 1000 / GLIDE_FRAMES));
  }

  /**
   * @param {Area} camera
   * @param {number} blend
   */
  #cameraView(camera, blend) {
    const [from, to] = [this.#viewBefore, this.painter.fit(camera)];
    return { x: mix(from.x, to.x, blend), y: mix(from.y, to.y, blend), scale: mix(from.scale, to.scale, blend) };
  }

  /**
   * @param {Scene} old
   * @param {Scene} scene
   * @param {number} blend
   * @param {number} jump In pixels.
   */
  #connect(old, scene, blend, jump) {
    const keyOf = (/** @type {Drawn} */ object) => (object.idHigh & 0x1fffff) * 2 ** 32 + object.idLow;
    /** @type {Map<number, Drawn> | undefined} Made only once the two lists differ. */
    let index;
    scene.objects.forEach((object, place) => {
      /** @type {Drawn | undefined} */
      let earlier = old.objects[place];
      if (!earlier || keyOf(earlier) !== keyOf(object)) {
        index ??= new Map(old.objects.map((it) => [keyOf(it), it]));
        earlier = index.get(keyOf(object));
      }
      if (!earlier) return;
      const partners = partnersOf(object.shapes, earlier.shapes);
      for (let i = 0; i < object.shapes.length; i++) {
        const [from, to] = [partners[i], object.shapes[i]];
        if (!from || !isSameShape(from, to)) continue;
        const { before, numbers } = from;
        const distance = Math.hypot(to.numbers[0] - numbers[0], to.numbers[1] - numbers[1]);
        if (distance * (to.anchor ? 1 : this.view.scale) > jump) continue;
        const shown = before ? numbers.map((number, n) => mix(before[n], number, blend)) : numbers;
        to.before = hasTurnedRound(shown, to) ? centredOn(shown, to.numbers) : shown;
      }
    });
  }

  /**
   * Takes in all that is drawn. It narrows slowly, so that a lone object is seen to move.
   * @param {Scene} scene
   * @param {number} elapsedMs
   */
  #ownView(scene, elapsedMs) {
    if (!this.#bounds) return this.view;
    const { x, y, width, height } = this.#bounds;
    const size = Math.max(width, height);
    const margin = 0.06 * size + (scene.world.length <= FEW || size === 0 ? ROOM : 0);
    const wanted = [x - width / 2 - margin, y - height / 2 - margin, x + width / 2 + margin, y + height / 2 + margin];
    this.#edges = (this.#edges ?? wanted).map((edge, side) => {
      const isWider = side < 2 ? wanted[side] < edge : wanted[side] > edge;
      return mix(edge, wanted[side], 1 - Math.exp(-Math.max(0, elapsedMs) / 1000 / (isWider ? WIDENING : NARROWING)));
    });
    const [left, top, right, bottom] = this.#edges;
    return this.painter.fit({
      x: (left + right) / 2,
      y: (top + bottom) / 2,
      width: right - left,
      height: bottom - top,
    });
  }

  /**
   * For a game that has given no thought to its looks: a grid, and a ring around what the player controls.
   * @param {Scene} scene
   * @param {number} blend
   */
  #paintGuides(scene, blend) {
    const { painter, view } = this;
    const { context, width, height } = painter;
    const spacing = view.scale * 10 ** Math.ceil(Math.log10(24 / view.scale));
    const [originX, originY] = painter.toScreen(view, 0, 0);
    context.fillStyle = "#8f9bb318";
    for (let x = originX % spacing; x < width; x += spacing) context.fillRect(x, 0, 1, height);
    for (let y = originY % spacing; y < height; y += spacing) context.fillRect(0, y, width, 1);
    Object.assign(context, { strokeStyle: "#ffffffb0", lineWidth: 1.5 });
    for (const { isControlled, shapes } of scene.objects) {
      const { kind, anchor, numbers, before } = shapes[0];
      if (!isControlled || shapes.length > 1 || anchor || kind >= RECT) continue;
      const [x, y] = [0, 1].map((n) => mix((before ?? numbers)[n], numbers[n], blend));
      const [left, top] = painter.toScreen(view, x, y);
      context.beginPath();
      context.arc(left, top, 7 + (kind === CIRCLE ? numbers[2] * view.scale : 0), 0, 2 * Math.PI);
      context.stroke();
    }
  }
}

/**
 * For each of an object's shapes, the earlier one that it may be. When some have come or gone, the others have new
 * places in the list, so those that look as they did are paired first, and the rest in order.
 * @param {Shape[]} shapes
 * @param {Shape[]} earlier
 * @returns {(Shape | undefined)[]}
 */
function partnersOf(shapes, earlier) {
  if (shapes.length === earlier.length) return earlier;
  const lookOf = (/** @type {Shape} */ { kind, color, numbers: n }) => `${kind} ${color} ${n[0]} ${n[1]} ${n[2]}`;
  const byLook = new Map(earlier.map((shape) => [lookOf(shape), shape]));
  const still = shapes.map((shape) => byLook.get(lookOf(shape)));
  const taken = new Set(still);
  const others = earlier.filter((shape) => !taken.has(shape)).values();
  return still.map((shape) => shape ?? others.next().value);
}

/**
 * Whether two shapes of an object that have been paired are likely to be one thing.
 * @param {Shape} from
 * @param {Shape} to
 */
function isSameShape(from, to) {
  const isAlike = from.kind === to.kind && from.anchor?.[0] === to.anchor?.[0] && from.anchor?.[1] === to.anchor?.[1];
  const hasSamePoints = to.kind !== POLYGON || from.numbers.length === to.numbers.length;
  return isAlike && hasSamePoints && (from.color === to.color || from.owner.shapes.length === to.owner.shapes.length);
}

/**
 * Such a shape would shrink to nothing halfway, if each of its points took the straight way.
 * @param {number[]} from
 * @param {Shape} to
 */
function hasTurnedRound(from, { kind, numbers: to }) {
  if (kind !== LINE && kind !== POLYGON) return false;
  return (from[2] - from[0]) * (to[2] - to[0]) + (from[3] - from[1]) * (to[3] - to[1]) < 0;
}

/**
 * Moves points so that their middle is that of as many others.
 * @param {number[]} others
 * @param {number[]} points
 */
function centredOn(others, points) {
  const shift = [0, 0];
  for (let i = 0; i < points.length; i++) shift[i % 2] += (2 * (others[i] - points[i])) / points.length;
  return points.map((number, i) => number + shift[i % 2]);
}
