// Paints scenes on a canvas.

import { CIRCLE, DOT, FONT, FONT_SIZE, LINE, POLYGON, RECT, TEXT, widthOf } from "./scene.js";

/**
 * @import { Area, Scene, Shape } from "./scene.js"
 * @typedef {{ x: number, y: number, scale: number }} View The point in the middle, and the pixels to one unit.
 */

const GROUND = 0x10141cff;
const DOT_RADIUS = 3;
/** With more shapes than this in view, dots are small squares, which paint many times faster. */
const CROWD = 2000;

/** @param {number} color As 0xRRGGBBAA. */
export function cssColor(color) {
  return `#${color.toString(16).padStart(8, "0")}`;
}

/** Fills a canvas, whose size is left to the stylesheet. All pixels here are those of CSS. */
export class Painter {
  width = 1;
  height = 1;
  #density = 1;
  /** Where the origin is, and the pixels to one unit, for the shapes that are being painted. */
  #x = 0;
  #y = 0;
  #scale = 1;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const context = canvas.getContext("2d", { alpha: false });
    if (!context) throw new Error("this browser cannot draw on a canvas");
    this.canvas = canvas;
    /** After `paint`, it is set for drawing more in pixels. */
    this.context = context;
    this.resize();
  }

  /** Follows the canvas's size on the page. */
  resize() {
    const { canvas } = this;
    this.width = Math.max(1, canvas.clientWidth);
    this.height = Math.max(1, canvas.clientHeight);
    this.#density = devicePixelRatio;
    const [width, height] = [this.width, this.height].map((size) => Math.round(size * this.#density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  }

  /**
   * The view that shows all of an area, as large as fits.
   * @param {Area} area
   * @returns {View}
   */
  fit({ x, y, width, height }) {
    const scale = Math.min(this.width / Math.abs(width), this.height / Math.abs(height));
    return { x, y, scale: Number.isFinite(scale) ? scale : 1 };
  }

  /**
   * @param {View} view
   * @param {number} x
   * @param {number} y
   */
  toWorld(view, x, y) {
    return [view.x + (x - this.width / 2) / view.scale, view.y + (y - this.height / 2) / view.scale];
  }

  /**
   * @param {View} view
   * @param {number} x
   * @param {number} y
   */
  toScreen(view, x, y) {
    return [this.width / 2 + (x - view.x) * view.scale, this.height / 2 + (y - view.y) * view.scale];
  }

  /**
   * @param {Scene} scene
   * @param {View} view
   * @param {{ blend?: number, hasScreen?: boolean }} options How far shapes have come from where they were before,
   *   and whether to paint those that have an anchor.
   */
  paint(scene, view, { blend = 1, hasScreen = true } = {}) {
    this.resize();
    const { context } = this;
    context.setTransform(this.#density, 0, 0, this.#density, 0, 0);
    Object.assign(context, { globalAlpha: 1, lineCap: "round", lineJoin: "round" });
    Object.assign(context, { font: FONT, textAlign: "left", textBaseline: "middle" });
    for (const color of scene.background === null ? [GROUND] : [GROUND, scene.background]) {
      context.fillStyle = cssColor(color);
      context.fillRect(0, 0, this.width + 1, this.height + 1);
    }
    [this.#x, this.#y] = this.toScreen(view, 0, 0);
    this.#scale = view.scale;
    const inView = scene.world.filter((shape) => this.#mayShow(shape));
    this.#paintShapes(inView, blend);
    this.#scale = 1;
    if (hasScreen) this.#paintShapes(scene.screen, blend);
  }

  /**
   * A cheap test, which errs towards yes.
   * @param {Shape} shape
   */
  #mayShow({ kind, numbers, before, stroke }) {
    if (kind > RECT) return true;
    let reach = stroke ?? 0;
    for (let i = 2; i < numbers.length; i++) reach += Math.abs(numbers[i]);
    for (let i = 0; before && i < numbers.length; i++) reach += Math.abs(numbers[i] - before[i]);
    reach = reach * this.#scale + DOT_RADIUS;
    const x = this.#x + numbers[0] * this.#scale;
    const y = this.#y + numbers[1] * this.#scale;
    return x > -reach && y > -reach && x < this.width + reach && y < this.height + reach;
  }

  /**
   * @param {Shape[]} shapes
   * @param {number} blend
   */
  #paintShapes(shapes, blend) {
    const dotRadius = shapes.length > 5 * CROWD ? 1 : shapes.length > CROWD ? 1.5 : DOT_RADIUS;
    /** @type {Map<number, string>} */
    const styles = new Map();
    let [fill, outline] = [-1, -1];
    for (const shape of shapes) {
      const { color, anchor, before, stroke } = shape;
      if (color !== (stroke === null ? fill : outline)) {
        const style = styles.get(color) ?? cssColor(color);
        styles.set(color, style);
        this.context[stroke === null ? "fillStyle" : "strokeStyle"] = style;
        if (stroke === null) fill = color;
        else outline = color;
      }
      if (anchor) [this.#x, this.#y] = [anchor[0] * this.width, anchor[1] * this.height];
      const numbers = before ? shape.numbers.map((now, i) => before[i] + (now - before[i]) * blend) : shape.numbers;
      this.#paintShape(shape, numbers, dotRadius);
    }
  }

  /**
   * @param {Shape} shape
   * @param {number[]} n
   * @param {number} dotRadius
   */
  #paintShape({ kind, stroke, text }, n, dotRadius) {
    const { context } = this;
    const scale = this.#scale;
    const x = this.#x + n[0] * scale;
    const y = this.#y + n[1] * scale;
    if (stroke !== null) context.lineWidth = Math.max(1, stroke * scale);
    if (kind === TEXT) return this.#paintText(text, x, y, (n[2] * scale) / FONT_SIZE, n[3], stroke !== null);
    if (kind === RECT) return context[stroke === null ? "fillRect" : "strokeRect"](x, y, n[2] * scale, n[3] * scale);
    if (kind === DOT || kind === CIRCLE) {
      const radius = kind === DOT ? dotRadius : Math.abs(n[2]) * scale;
      if (radius < 2 && stroke === null) {
        const side = radius === 0 ? 0 : Math.max(1, 1.8 * radius);
        return context.fillRect(x - side / 2, y - side / 2, side, side);
      }
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
    } else if (kind === LINE || kind === POLYGON) {
      context.beginPath();
      for (let i = 0; i < n.length; i += 2) context.lineTo(this.#x + n[i] * scale, this.#y + n[i + 1] * scale);
      if (kind === POLYGON) context.closePath();
    }
    context[stroke === null ? "fill" : "stroke"]();
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {number} zoom
   * @param {number} align
   * @param {boolean} isOutline
   */
  #paintText(text, x, y, zoom, align, isOutline) {
    const { context } = this;
    const size = zoom * FONT_SIZE;
    if (size < 2 || y < -size || y > this.height + size) return;
    context.save();
    context.transform(zoom, 0, 0, zoom, x, y);
    context.lineWidth /= zoom;
    context[isOutline ? "strokeText" : "fillText"](text, -align * widthOf(text), 0);
    context.restore();
  }
}
