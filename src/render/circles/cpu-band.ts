/** Draws one band of rows with wasm/circles.ts, in the slices and layers that the GPU uses. */
import { copyValues } from '../../core/copy.js';
import type { Pixels, Size } from '../../core/image.js';
import { spans } from '../../core/math.js';
import { instantiate } from '../../core/wasm.js';
import { isTransparent } from '../../scene/background.js';
import { Circle } from '../../scene/circles/layout.js';
import type { Look } from '../../scene/circles/look.js';
import { LIGHT_VALUES } from '../lighting.js';
import { bandTask } from './bands.js';
import { LAYER_SIZE, SLICE_SIZE } from './layout.js';
import { planPicture, planSlice, type SlicePlan } from './plan.js';
import type { PixelRows } from './reference.js';
import { snowProfileFloats } from './snow-profile.js';

interface CircleKernel extends Record<'MOST_CIRCLES' | 'LIGHTS' | 'SNOW_PROFILE' | 'CIRCLES', { value: number }> {
  readonly memory: WebAssembly.Memory;
  begin(...values: number[]): void;
  setLook(shading: number, isAntialiased: boolean, isAdded: boolean): void;
  voteOf(rank: number): number;
  blend(count: number): number;
  beginCrowd(tile: number): void;
  endLayer(tile: number): void;
  endCrowd(tile: number): void;
  finish(isTransparent: boolean): number;
  stateOf(x: number, y: number): number;
}

const SHADINGS = ['flat', 'sphere', 'snow'];

let kernel: CircleKernel | undefined;

function loadKernel(): CircleKernel {
  const loaded = instantiate('circles') as CircleKernel;
  loaded.memory.grow(1);
  const floats = new Float32Array(loaded.memory.buffer);
  floats.set(LIGHT_VALUES, loaded.LIGHTS.value / 4);
  floats.set(snowProfileFloats(), loaded.SNOW_PROFILE.value / 4);
  return loaded;
}

/**
 * Returns the tiles that a sample of a slice's circles votes to be crowded. `staged` is where the kernel reads circles.
 */
function crowdedTiles(
  wasm: CircleKernel,
  staged: Float32Array,
  slice: Float32Array,
  { count, layers, vote_stride, vote_limit }: SlicePlan,
): number[] {
  const votes = new Map<number, number>();
  for (let rank = 0; rank < count && layers > 1; rank += vote_stride) {
    for (let word = 0; word < Circle.words; word++) staged[word] = slice[(count - 1 - rank) * Circle.words + word];
    const tile = wasm.voteOf(rank);
    if (tile >= 0) votes.set(tile, (votes.get(tile) ?? 0) + 1);
  }
  return [...votes].filter(([, total]) => total > vote_limit).map(([tile]) => tile);
}

function gatheredColors(wasm: CircleKernel, width: number, rows: number, most: number): Float32Array {
  const state = new Float32Array(wasm.memory.buffer);
  const colors = new Float32Array(4 * width * rows);
  for (let pixel = 0; pixel < width * rows; pixel++) {
    const at = wasm.stateOf(pixel % width, Math.floor(pixel / width)) / 4;
    for (let channel = 0; channel < 3; channel++) colors[4 * pixel + channel] = Math.min(state[at + 4 * channel], most);
    colors[4 * pixel + 3] = 1 - state[at + 12];
  }
  return colors;
}

/** Returns the RGBA of some rows, the first of which is a multiple of TILE. */
export const shadeBand = bandTask(
  import.meta.url,
  'shadeBand',
  (circles: Float32Array, look: Look, size: Size, rows: PixelRows): Pixels => {
    const wasm = (kernel ??= loadKernel());
    const { first_sample, side, pixel_size, background, background_step } = planPicture(size, look);
    wasm.begin(size.width, size.height, rows.first, rows.count, ...first_sample, side, pixel_size);
    wasm.setLook(SHADINGS.indexOf(look.shading), look.antialias === true, look.isAdded === true);
    const step = wasm.MOST_CIRCLES.value;
    const staged = new Float32Array(wasm.memory.buffer, wasm.CIRCLES.value, Circle.words * step);
    for (const { first, count } of spans(circles.length / Circle.words, SLICE_SIZE).reverse()) {
      const slice = circles.subarray(first * Circle.words, (first + count) * Circle.words);
      const crowded = crowdedTiles(wasm, staged, slice, planSlice(count, [1, 1]));
      for (const tile of crowded) wasm.beginCrowd(tile);
      for (let layerEnd = count; layerEnd > 0; layerEnd -= LAYER_SIZE) {
        for (let end = layerEnd; end > Math.max(0, layerEnd - LAYER_SIZE); end -= step) {
          copyValues(slice.subarray(Math.max(0, end - step) * Circle.words, end * Circle.words), staged);
          if (!wasm.blend(Math.min(end, step))) break;
        }
        for (const tile of crowded) wasm.endLayer(tile);
      }
      for (const tile of crowded) wasm.endCrowd(tile);
    }
    if (look.isStacked) return gatheredColors(wasm, size.width, rows.count, look.isAdded ? 1 : Infinity);
    staged.set([...background, ...background_step]);
    return new Uint8Array(wasm.memory.buffer, wasm.finish(isTransparent(look.background)), 4 * size.width * rows.count);
  },
);
