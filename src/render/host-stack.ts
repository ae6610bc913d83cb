/** Stacks a panel's passes on the CPU, as stack.ts does on the GPU. */
import { reciprocal } from '../core/float32.js';
import { toLevels, type Area, type Canvas, type Patch } from '../core/image.js';
import { clamp } from '../core/math.js';
import type { Background } from '../scene/background.js';
import { gradientOf } from './stack.js';

const f = Math.fround;

/** The nearest pixel within `reach` that is not empty, and of equally near ones the first. */
function spreadSource({ width, height, pixels }: Canvas, pixel: number, reach: number): number {
  const column = pixel % width;
  const row = Math.floor(pixel / width);
  let source = pixel;
  let nearest = reach * (reach + 1) + 1;
  for (let y = Math.max(0, row - reach); y <= Math.min(height - 1, row + reach); y++) {
    for (let x = Math.max(0, column - reach); x <= Math.min(width - 1, column + reach); x++) {
      const square = (x - column) ** 2 + (y - row) ** 2;
      if (square >= nearest || !(pixels[4 * (y * width + x) + 3] > 0)) continue;
      source = y * width + x;
      nearest = square;
    }
  }
  return source;
}

/** One panel's stack on the host. */
export interface HostStack {
  add(drawn: Canvas, spread: number): void;
  finish(): Patch;
}

/**
 * Returns where a pixel's colour starts in a pass's floats. With a spread, an empty pixel takes its nearest
 * neighbour's.
 */
function frontOf(drawn: Canvas, at: number, spread: number): number {
  return spread > 0 && drawn.pixels[at + 3] === 0 ? 4 * spreadSource(drawn, at / 4, spread) : at;
}

/** Returns the reference's stack, which works in float64. */
export function referenceStack(area: Area, behind: Background): HostStack {
  const { background, background_step } = gradientOf(behind, area.height);
  const rowOf = (i: number) => Math.floor(i / (4 * area.width));
  const colors = new Float64Array(4 * area.width * area.height);
  for (let i = 0; i < colors.length; i++) colors[i] = background[i & 3] + background_step[i & 3] * (rowOf(i) + 1);
  return {
    add(drawn, spread) {
      for (let at = 0; at < colors.length; at += 4) {
        const from = frontOf(drawn, at, spread);
        const through = 1 - drawn.pixels[from + 3];
        for (let i = 0; i < 4; i++) colors[at + i] = drawn.pixels[from + i] + through * colors[at + i];
      }
    },
    finish: () => ({ ...area, pixels: toLevels(colors) }),
  };
}

function levelsAsKernel(colors: Float32Array): Uint8Array {
  const levels = new Uint8Array(colors.length);
  const levelOf = (value: number) => f(f(255 * clamp(value, 0, 1)) + 0.5);
  const ofOpaque = reciprocal(1);
  for (let at = 0; at < colors.length; at += 4) {
    const alpha = Math.max(colors[at + 3], Math.min(Math.max(colors[at], colors[at + 1], colors[at + 2]), 1));
    if (!(alpha > 2 ** -24)) continue;
    const factor = alpha === 1 ? ofOpaque : reciprocal(alpha);
    for (let i = at; i < at + 3; i++) levels[i] = levelOf(f(colors[i] * factor));
    levels[at + 3] = levelOf(alpha);
  }
  return levels;
}

/** Returns the CPU renderer's stack, which rounds as stack.wgsl does. */
export function cpuStack(area: Area, behind: Background): HostStack {
  const { background, background_step } = gradientOf(behind, area.height);
  const colors = new Float32Array(4 * area.width * area.height);
  for (let row = 0; row < area.height; row++) {
    const color = background.map((level, i) => f(level) + f(f(background_step[i]) * (row + 1)));
    for (let i = 4 * area.width * row; i < 4 * area.width * (row + 1); i++) colors[i] = color[i & 3];
  }
  return {
    add(drawn, spread) {
      for (let at = 0; at < colors.length; at += 4) {
        const from = frontOf(drawn, at, spread);
        const through = f(1 - drawn.pixels[from + 3]);
        for (let i = 0; i < 4; i++) colors[at + i] = drawn.pixels[from + i] + f(through * colors[at + i]);
      }
    },
    finish: () => ({ ...area, pixels: levelsAsKernel(colors) }),
  };
}
