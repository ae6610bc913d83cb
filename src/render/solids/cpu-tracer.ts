/** The host of wasm/solids.ts. Solids and their tree lie once in a memory that threads share, each with a working area after them. */
import { inputError } from '../../core/errors.js';
import { MAX_SIDE, type Pixels } from '../../core/image.js';
import { ceilDiv, roundUp } from '../../core/math.js';
import { task } from '../../core/parallel.js';
import { dot, vector, vectorAt, type Vector } from '../../core/vector.js';
import { instantiate } from '../../core/wasm.js';
import { counted } from '../../core/words.js';
import { Circle } from '../../scene/circles/layout.js';
import { LINK_WORDS, type Shapes } from '../../scene/solids/shapes.js';
import type { PixelRows } from '../circles/reference.js';
import { TraceJob } from './layout.js';
import type { Rays } from './rays.js';

type Places = [vertices: number, links: number, tree: number, spheres: number, count: number];

interface SolidKernel {
  attach(...placesAndScratch: [...Places, number]): void;
  buildTree(root: number, scratch: number, count: number): number;
  drawRow(job: number, table: number, row: number, pixels: number): void;
  pickPixel(job: number, table: number, row: number, column: number, hits: number, end: number): number;
}

/** Solids and their tree, as the bytes up to `end` of a memory. */
export interface SolidImage {
  readonly memory: WebAssembly.Memory;
  readonly end: number;
  readonly spheres: number;
  readonly places: Places;
}

const NODE_BYTES = 112;
const MOST_BYTES = 2 ** 31 - 2 ** 20;
const PAGE_BYTES = 2 ** 16;
/** Where things start in a working area. Most of the scratch is the 2¹⁵ hits that a search may keep. */
const AREA = { job: 0, scratch: 256, table: 2 ** 18 + 2048, results: 2 ** 18 + 2 ** 17 + 2048 };
const AREA_BYTES = AREA.results + 16 * MAX_SIDE;
/** The bytes after the image, for a pixel's hits or for the working areas of the strips that are traced at once. */
const WORKING_BYTES = 2 ** 26;
export const MOST_AREAS = Math.floor(WORKING_BYTES / AREA_BYTES);

export function sharedMemory(): WebAssembly.Memory {
  return new WebAssembly.Memory({ initial: 1, maximum: 2 ** 32 / PAGE_BYTES, shared: true });
}

/**
 * Lays solids out in `memory`, over any image that it held, and builds their tree.
 * Without a tree, a ray tries every solid: that is quicker for one pixel, and is how the tree is tested.
 */
export function imageOf(
  circles: Float32Array,
  { vertices, links }: Shapes,
  { hasTree = true, memory = sharedMemory() } = {},
): SolidImage {
  const spheres = circles.length / Circle.words;
  const start = 4096;
  const count = spheres + links.length / LINK_WORDS;
  const linksAt = start + circles.byteLength + vertices.byteLength;
  const treeAt = linksAt + links.byteLength;
  const scratchAt = treeAt + NODE_BYTES * (1 + ceilDiv(count, 2));
  const most = hasTree ? scratchAt + 16 * count : treeAt;
  if (most > MOST_BYTES) throw inputError(`${counted(count, 'solid')} are over the CPU renderer's limit of 2 GiB`);
  memory.grow(Math.max(0, ceilDiv(most + 32 + WORKING_BYTES - memory.buffer.byteLength, PAGE_BYTES)));
  let at = start;
  for (const { buffer, byteOffset, byteLength } of [circles, vertices, links]) {
    new Uint8Array(memory.buffer, at).set(new Uint8Array(buffer, byteOffset, byteLength));
    at += byteLength;
  }
  const places: Places = [start, linksAt, hasTree ? treeAt : 0, spheres, count];
  const kernel = instantiate('solids', {}, memory) as SolidKernel;
  kernel.attach(...places, 0);
  return { memory, end: roundUp(hasTree ? kernel.buildTree(treeAt, scratchAt, count) : treeAt, 32), spheres, places };
}

/** A kernel with the job in one working area, and the addresses of the job, the table and the results. */
function ready(
  { memory, end, places }: SolidImage,
  rays: Rays,
  table: Float32Array,
  area: number,
): [SolidKernel, number, number, number] {
  const kernel = instantiate('solids', {}, memory) as SolidKernel;
  const start = end + area * AREA_BYTES;
  kernel.attach(...places, start + AREA.scratch);
  new Uint32Array(memory.buffer, start + AREA.job).set(
    TraceJob.pack({ ...rays, band_top: 0, rows: 0, first_phase: 0, phases: 0, period: 0 }),
  );
  new Float32Array(memory.buffer, start + AREA.table).set(table);
  return [kernel, start + AREA.job, start + AREA.table, start + AREA.results];
}

export interface SolidHit {
  readonly position: Vector;
  readonly distance: number;
  readonly solid: number;
  /** The sphere's vertex, the nearer end of a cylinder, or −1 for a triangle. */
  readonly vertex: number;
  /** The solid's share of the pixel. */
  readonly weight: number;
}

export function hitsAt(image: SolidImage, rays: Rays, table: Float32Array, [x, y]: readonly number[]): SolidHit[] {
  const [kernel, jobAt, tableAt, hitsStart] = ready(image, { ...rays, is_lit: 0 }, table, 0);
  const length = kernel.pickPixel(jobAt, tableAt, y, x, hitsStart, image.end + WORKING_BYTES);
  const [floats, whole, doubles] = [Float32Array, Int32Array, Float64Array].map(
    (Type) => new Type(image.memory.buffer, hitsStart),
  );
  return Array.from({ length }, (_, i) => ({
    position: vector((axis) => floats[8 * i + axis]),
    distance: floats[8 * i + 3],
    solid: whole[8 * i + 4],
    vertex: whole[8 * i + 5],
    weight: doubles[4 * i + 3] / rays.samples,
  }));
}

/** Traces some rows. No two calls that run at once may have the same `area`. */
export const traceRows = task(
  import.meta.url,
  'traceRows',
  (image: SolidImage, rays: Rays, table: Float32Array, rows: PixelRows, area: number): Pixels => {
    const [kernel, jobAt, tableAt, rowAt] = ready(image, rays, table, area);
    const Type = rays.is_stacked ? Float32Array : Uint8Array;
    const pixels = new Type(4 * rays.width * rows.count);
    for (let row = 0; row < rows.count; row++) {
      kernel.drawRow(jobAt, tableAt, rows.first + row, rowAt);
      pixels.set(new Type(image.memory.buffer, rowAt, 4 * rays.width), 4 * rays.width * row);
    }
    return pixels;
  },
);

/** Returns, for each pixel, the height along `rays.toward` at which solids have hidden half of it, or −∞. */
export const heightRows = task(
  import.meta.url,
  'heightRows',
  (image: SolidImage, rays: Rays, table: Float32Array, rows: PixelRows, area: number): Float32Array => {
    const [kernel, jobAt, tableAt, hitsStart] = ready(image, rays, table, area);
    const floats = new Float32Array(image.memory.buffer, hitsStart);
    const doubles = new Float64Array(image.memory.buffer, hitsStart);
    return new Float32Array(rays.width * rows.count).map((_, pixel) => {
      const row = rows.first + Math.floor(pixel / rays.width);
      const hits = kernel.pickPixel(jobAt, tableAt, row, pixel % rays.width, hitsStart, hitsStart + 16 * MAX_SIDE);
      for (let hit = 0, hidden = 0; hit < hits; hit++) {
        hidden += doubles[4 * hit + 3];
        if (hidden > 0.5) return dot(rays.toward, vectorAt(floats.subarray(8 * hit), 0));
      }
      return -Infinity;
    });
  },
);
