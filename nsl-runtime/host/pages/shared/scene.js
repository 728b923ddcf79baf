// Reads the bytes of a scene, which `nsl_runtime::scene` writes.

export const DOT = 0;
export const CIRCLE = 1;
export const RECT = 2;
export const LINE = 3;
export const POLYGON = 4;
export const TEXT = 5;

/** Text is set in this size and then scaled, since each new size of a font is costly. */
export const FONT_SIZE = 32;
export const FONT = `${FONT_SIZE}px system-ui, sans-serif`;

/** How many numbers each kind has, a polygon aside. */
const NUMBERS = [2, 3, 4, 4, 0, 4];

/**
 * @typedef {object} Shape
 * @property {number} kind
 * @property {number} layer
 * @property {number} color As 0xRRGGBBAA.
 * @property {number | null} stroke The width of its outline, unless it is filled.
 * @property {number[] | null} anchor Where its origin is in the window, if it is measured in pixels.
 * @property {number[]} numbers Its place and size. The first two are a point.
 * @property {number[] | null} before The same in an earlier scene, from which it can be blended.
 * @property {string} text
 * @property {Drawn} owner
 *
 * @typedef {object} Drawn An object that has shapes.
 * @property {number} idLow
 * @property {number} idHigh
 * @property {number} classNumber
 * @property {boolean} isControlled
 * @property {Shape[]} shapes
 *
 * @typedef {{ x: number, y: number, width: number, height: number }} Area Its centre and its size.
 *
 * @typedef {object} Scene
 * @property {number} frame
 * @property {Area | null} camera
 * @property {number | null} background
 * @property {Drawn[]} objects
 * @property {Shape[]} world The shapes in the world, in the order of painting.
 * @property {Shape[]} screen Likewise those that have an anchor.
 * @property {string[]} problems
 */

const utf8 = new TextDecoder();

/**
 * @param {ArrayBuffer} buffer
 * @param {number} offset Where the scene begins: a multiple of four.
 * @returns {Scene}
 */
export function readScene(buffer, offset = 0) {
  const words = new Uint32Array(buffer, 0, buffer.byteLength >> 2);
  const floats = new Float32Array(buffer, 0, words.length);
  let at = offset >> 2;
  const readNumbers = (/** @type {number} */ count) => {
    const numbers = [];
    while (numbers.length < count) numbers.push(floats[at++]);
    return numbers;
  };
  const readText = () => {
    const bytes = new Uint8Array(buffer, 4 * (at + 1), words[at]);
    at += 1 + Math.ceil(bytes.length / 4);
    return utf8.decode(bytes);
  };

  const frame = words[at++] + words[at++] * 2 ** 32;
  const flags = words[at++];
  const [x, y, width, height] = readNumbers(4);
  const color = words[at++];
  const camera = flags & 1 ? { x, y, width, height } : null;
  /** @type {Scene} */
  const scene = {
    frame,
    camera,
    background: flags & 2 ? color : null,
    objects: [],
    world: [],
    screen: [],
    problems: [],
  };
  for (let objects = words[at++]; objects > 0; objects--) {
    const idLow = words[at++];
    const idHigh = words[at++];
    const about = words[at++];
    /** @type {Drawn} */
    const owner = { idLow, idHigh, classNumber: about & 0xffff, isControlled: about >>> 16 !== 0, shapes: [] };
    for (let shapes = words[at++]; shapes > 0; shapes--) {
      const head = words[at++];
      const kind = head & 0xff;
      const color = words[at++];
      const stroke = head & 0x100 ? floats[at++] : null;
      const anchor = head & 0x200 ? readNumbers(2) : null;
      const numbers = readNumbers(kind === POLYGON ? 2 * words[at++] : NUMBERS[kind]);
      const text = kind === TEXT ? readText() : "";
      const shape = { kind, layer: head >> 16, color, stroke, anchor, numbers, before: null, text, owner };
      owner.shapes.push(shape);
      (anchor ? scene.screen : scene.world).push(shape);
    }
    scene.objects.push(owner);
  }
  for (let problems = words[at++]; problems > 0; problems--) scene.problems.push(readText());
  for (const shapes of [scene.world, scene.screen]) shapes.sort((first, second) => first.layer - second.layer);
  return scene;
}

/**
 * The digits that NSL prints after an object's `#`.
 * @param {Drawn} object
 */
export function idOf({ idHigh, idLow }) {
  return idHigh.toString(16).padStart(8, "0") + idLow.toString(16).padStart(8, "0");
}

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
ruler.font = FONT;
/** Measuring is slow, and most texts are the same in the next scene. */
const widths = /** @type {Map<string, number>} */ (new Map());
const MOST_WIDTHS = 50_000;

/**
 * At `FONT_SIZE`.
 * @param {string} text
 */
export function widthOf(text) {
  const width = widths.get(text) ?? ruler.measureText(text).width;
  if (widths.size >= MOST_WIDTHS) widths.clear();
  widths.set(text, width);
  return width;
}

/**
 * The corner and the size of the rectangle that a text or a rectangle takes up.
 * @param {Shape} shape
 */
export function rectOf({ kind, numbers, text }) {
  if (kind !== TEXT) return numbers;
  const [x, y, size, align] = numbers;
  const width = (widthOf(text) * size) / FONT_SIZE;
  return [x - align * width, y - size / 2, width, size];
}

/**
 * The rectangle around some shapes, if there are any. Dots count as points.
 * @param {Shape[]} shapes
 * @returns {Area | null}
 */
export function boundsOf(shapes) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  const include = (/** @type {number} */ x, /** @type {number} */ y) => {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x);
    bottom = Math.max(bottom, y);
  };
  for (const shape of shapes) {
    const { kind, numbers: n } = shape;
    if (kind === LINE || kind === POLYGON) {
      for (let i = 0; i < n.length; i += 2) include(n[i], n[i + 1]);
    } else if (kind === CIRCLE) {
      include(n[0] - n[2], n[1] - n[2]);
      include(n[0] + n[2], n[1] + n[2]);
    } else if (kind === DOT) {
      include(n[0], n[1]);
    } else {
      const [x, y, width, height] = rectOf(shape);
      include(x, y);
      include(x + width, y + height);
    }
  }
  if (left > right) return null;
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}
