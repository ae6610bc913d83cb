/** The definition of a frame: each circle in order, each pixel of its box. Coverage is float32, blending float64. */
import { toLevels, type Pixels, type Size } from '../../core/image.js';
import { clamp } from '../../core/math.js';
import { Circle, COLOR, RADIUS, X, Y, Z } from '../../scene/circles/layout.js';
import { framing, type Look } from '../../scene/circles/look.js';
import { lightOn, litLevel } from '../lighting.js';
import { MAX_COORDINATE } from './layout.js';

const f = Math.fround;

/** Red, green and blue at five equal steps from a flake's centre to its edge, and once more for beyond it. */
const SNOW_COLORS = Float64Array.of(1, 1, 1, 1, 1, 1, 0.8, 0.9, 1, 0.8, 0.9, 1, 0.8, 0.8, 1, 0.8, 0.8, 1);

export interface PixelRows {
  readonly first: number;
  readonly count: number;
}

/**
 * Returns the RGBA of some rows, counted from the top. `onBlend` is told of each circle that is blended into a pixel.
 */
export function drawRows(
  circles: Float32Array,
  look: Look,
  size: Size,
  rows: PixelRows,
  onBlend?: (circle: number, column: number, alpha: number) => void,
): Pixels {
  const { width, height } = size;
  const { side, left, bottom } = framing(size, look);
  const pixelSize = f(1 / side);
  const sample = (index: number) => f(pixelSize * (index + 0.5));
  const xs = Float64Array.from({ length: width }, (_, column) => sample(left + column));
  const fadings = new Float64Array(width);
  const topJ = bottom + height - 1 - rows.first;
  const canvas = background(look, size, rows);
  const isSnow = look.shading === 'snow';
  const { antialias = false, isAdded = false } = look;

  for (let at = 0; at < circles.length; at += Circle.words) {
    const x = circles[at + X];
    const y = circles[at + Y];
    const radius = Math.abs(circles[at + RADIUS]);
    // The box has a pixel to spare, and more for far-off circles, where float32 is coarse.
    const reach = (radius + 1e-6 * (Math.abs(x) + Math.abs(y) + radius)) * side + (antialias ? 1.5 : 1);
    const down = topJ + 0.5 - y * side;
    const isInRows = down + reach >= 0 && down - reach < rows.count;
    if (!(isInRows && Math.max(Math.abs(x), Math.abs(y), radius) < MAX_COORDINATE)) continue;
    const across = x * side - left - 0.5;
    const firstRow = indexWithin(Math.ceil(down - reach), rows.count);
    const endRow = indexWithin(down + reach + 1, rows.count);
    const firstColumn = indexWithin(Math.ceil(across - reach), width);
    const endColumn = indexWithin(across + reach + 1, width);
    const opacity = Math.min(circles[at + COLOR + 3], 1);
    if (!(opacity > 0)) continue;
    const radius2 = f(radius * radius);
    const isLit = look.shading === 'sphere' && radius >= pixelSize;
    const stepsPerUnit = radius > 0 ? 4 / radius : 0;
    // A flake with no depth does not show.
    const nearness = clamp(0.6 + 0.4 * (1 - circles[at + Z]), 0, 1) || 0;
    let red = circles[at + COLOR];
    let green = circles[at + COLOR + 1];
    let blue = circles[at + COLOR + 2];

    // A flake fades as a Gaussian, which is one factor for the column times one for the row.
    for (let column = firstColumn; isSnow && column < endColumn; column++)
      fadings[column] = fading(f(x - xs[column]), radius);

    for (let row = firstRow; row < endRow; row++) {
      const dy = f(y - sample(topJ - row));
      const rowFading = isSnow ? nearness * fading(dy, radius) : 1;
      const dy2 = f(dy * dy);
      for (let column = firstColumn; column < endColumn; column++) {
        const dx = f(x - xs[column]);
        const distance2 = f(f(dx * dx) + dy2);
        let alpha = opacity;
        if (antialias)
          alpha *=
            radius < pixelSize
              ? dotCoverage(dx * side, dy * side, radius * side)
              : discCoverage(distance2, radius, pixelSize);
        if (antialias ? alpha === 0 : distance2 > radius2) continue;
        if (isLit) {
          const nx = clamp(-dx / radius, -1, 1);
          const ny = clamp(-dy / radius, -1, 1);
          const nz = Math.sqrt(Math.max(0, 1 - nx * nx - ny * ny));
          const { diffuse, glint } = lightOn([nx, ny, nz]);
          red = litLevel(circles[at + COLOR], diffuse, glint);
          green = litLevel(circles[at + COLOR + 1], diffuse, glint);
          blue = litLevel(circles[at + COLOR + 2], diffuse, glint);
        } else if (isSnow) {
          const steps = Math.sqrt(distance2) * stepsPerUnit;
          const stop = steps < 4 ? steps | 0 : 4;
          red = mix(SNOW_COLORS[3 * stop], SNOW_COLORS[3 * stop + 3], steps - stop);
          green = mix(SNOW_COLORS[3 * stop + 1], SNOW_COLORS[3 * stop + 4], steps - stop);
          blue = mix(SNOW_COLORS[3 * stop + 2], SNOW_COLORS[3 * stop + 5], steps - stop);
          alpha *= rowFading * fadings[column];
        }
        onBlend?.(at / Circle.words, column, alpha);
        const pixel = 4 * (row * width + column);
        if (isAdded) {
          canvas[pixel] += alpha * red;
          canvas[pixel + 1] += alpha * green;
          canvas[pixel + 2] += alpha * blue;
          continue;
        }
        canvas[pixel] = mix(canvas[pixel], red, alpha);
        canvas[pixel + 1] = mix(canvas[pixel + 1], green, alpha);
        canvas[pixel + 2] = mix(canvas[pixel + 2], blue, alpha);
        canvas[pixel + 3] = mix(canvas[pixel + 3], 1, alpha);
      }
    }
  }
  return look.isStacked
    ? new Float32Array(canvas).map((level) => (isAdded ? Math.min(level, 1) : level))
    : toLevels(canvas);
}

/** Clamps a place to a whole number from 0 to `end`. */
function indexWithin(place: number, end: number): number {
  return clamp(place, 0, end) | 0;
}

/**
 * Returns a disc's coverage of a pixel. It is linear in the squared distance and a half at the radius, so it adds up to
 * the disc's area.
 */
function discCoverage(distance2: number, radius: number, pixelSize: number): number {
  const limit = f(f(radius * radius) + f(radius * pixelSize));
  return clamp((limit - distance2) / (2 * radius * pixelSize), 0, 1);
}

/**
 * Returns a pixel's overlap with a square of the circle's area, spread out to at least a pixel across. Lengths are in
 * pixels.
 */
function dotCoverage(dx: number, dy: number, radius: number): number {
  const area = Math.PI * radius * radius;
  const reach = (Math.sqrt(Math.max(area, 1)) + 1) / 2;
  return Math.min(area, 1) * clamp(reach - Math.abs(dx), 0, 1) * clamp(reach - Math.abs(dy), 0, 1);
}

function fading(offset: number, radius: number): number {
  const q = offset === 0 ? 0 : Math.min(1, Math.abs(offset) / radius);
  return Math.exp(-4 * q * q);
}

function mix(from: number, to: number, fraction: number): number {
  return fraction * to + (1 - fraction) * from;
}

/** Returns the background of some rows, as premultiplied RGBA. */
function background({ background: { top, bottom } }: Look, { width, height }: Size, rows: PixelRows): Float64Array {
  const canvas = new Float64Array(4 * width * rows.count);
  for (let row = 0; row < rows.count; row++) {
    const down = (rows.first + row + 1) / height;
    const color = top.map((above, channel) => (channel < 3 ? mix(above, bottom[channel], down) * top[3] : above));
    const line = canvas.subarray(4 * width * row, 4 * width * (row + 1));
    line.set(color);
    for (let filled = 4; filled < line.length; filled *= 2) line.copyWithin(filled, 0, filled);
  }
  return canvas;
}
