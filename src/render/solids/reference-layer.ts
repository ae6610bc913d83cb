/** A layer of solids on the CPU, by wasm/solids.ts, with strips of rows spread over the cores. */
import { randomUUID } from 'node:crypto';
import { inputError } from '../../core/errors.js';
import { ceilDiv, roundUp, spans } from '../../core/math.js';
import { allocate, onWorker, task } from '../../core/parallel.js';
import { vector, type Vector } from '../../core/vector.js';
import { instantiate } from '../../core/wasm.js';
import { counted } from '../../core/words.js';
import { backendOn } from '../../gpu/backend.js';
import { Circle } from '../../scene/circles/layout.js';
import type { SolidLayer, Solids } from '../../scene/solids/layer.js';
import { LINK_WORDS, type Shapes } from '../../scene/solids/shapes.js';
import type { Rows } from '../circles/reference.js';
import type { ReferenceContext, ReferenceLayer } from '../layer.js';
import { placeCircles } from '../particles/reference-layer.js';
import { TraceJob } from './layout.js';
import { raysOf, sampleTable, type Rays } from './rays.js';

interface SolidKernel {
  readonly memory: WebAssembly.Memory;
  attach(vertices: number, links: number, tree: number, spheres: number, count: number): void;
  buildTree(root: number, scratch: number, count: number): number;
  drawRow(job: number, table: number, row: number, pixels: number): void;
  pickPixel(job: number, table: number, row: number, column: number, hits: number, end: number): number;
}

/** Solids and their tree as the bytes that a kernel's memory starts with. */
export interface SolidImage {
  readonly key: string;
  readonly bytes: Uint8Array;
  readonly spheres: number;
  readonly places: Parameters<SolidKernel['attach']>;
}

const NODE_BYTES = 112;
const MOST_BYTES = 2 ** 31 - 2 ** 20;
/** After the image: the job, the table and a row. */
const WORKING = { job: 0, table: 256, row: 2 ** 17, end: 2 ** 22 };
const ROWS_PER_TASK = 4;
/** Work of up to so many rays is done before a thread would have started. */
const QUICK_RAYS = 2 ** 17;

let loaded: { kernel: SolidKernel; key?: string } | undefined;

function kernelWith(bytes: number): SolidKernel {
  const { kernel } = (loaded = { kernel: loaded?.kernel ?? (instantiate('solids') as SolidKernel) });
  kernel.memory.grow(Math.max(0, ceilDiv(bytes + WORKING.end - kernel.memory.buffer.byteLength, 2 ** 16)));
  return kernel;
}

/** Without a tree, a ray tries every solid: that is quicker for one pixel, and is how the tree is tested. */
export function imageOf(circles: Float32Array, { vertices, links }: Shapes, { hasTree = true } = {}): SolidImage {
  const [spheres, start] = [circles.length / Circle.words, 4096];
  const count = spheres + links.length / LINK_WORDS;
  const linksAt = start + circles.byteLength + vertices.byteLength;
  const treeAt = linksAt + links.byteLength;
  const scratchAt = treeAt + NODE_BYTES * (1 + ceilDiv(count, 2));
  const most = hasTree ? scratchAt + 16 * count : treeAt;
  if (most > MOST_BYTES) throw inputError(`${counted(count, 'solid')} are over the CPU renderer's limit of 2 GiB`);
  const kernel = kernelWith(most + 32);
  const memory = new Uint8Array(kernel.memory.buffer);
  [circles, vertices, links].reduce(
    (at, { buffer, byteOffset, byteLength }) => (
      memory.set(new Uint8Array(buffer, byteOffset, byteLength), at),
      at + byteLength
    ),
    start,
  );
  const places: SolidImage['places'] = [start, linksAt, hasTree ? treeAt : 0, spheres, count];
  kernel.attach(...places);
  const length = roundUp(hasTree ? kernel.buildTree(treeAt, scratchAt, count) : treeAt, 32);
  const bytes = allocate(Uint8Array, length, true);
  bytes.set(memory.subarray(0, length));
  return { key: randomUUID(), bytes, spheres, places };
}

/** The kernel with the solids and the job in its memory, and the addresses of the job, the table and the results. */
function ready(
  { key, bytes, places }: SolidImage,
  rays: Rays,
  table: Float32Array,
): [SolidKernel, number, number, number] {
  if (loaded?.key !== key) {
    const kernel = kernelWith(bytes.length);
    new Uint8Array(kernel.memory.buffer).set(bytes);
    kernel.attach(...places);
    loaded = { kernel, key };
  }
  const { kernel } = loaded;
  const [jobAt, tableAt, rowAt] = [WORKING.job, WORKING.table, WORKING.row].map((offset) => bytes.length + offset);
  new Uint32Array(kernel.memory.buffer, jobAt).set(
    TraceJob.pack({ ...rays, band_top: 0, rows: 0, first_phase: 0, phases: 0, period: 0 }),
  );
  new Float32Array(kernel.memory.buffer, tableAt).set(table);
  return [kernel, jobAt, tableAt, rowAt];
}

export interface SolidHit {
  readonly position: Vector;
  readonly distance: number;
  readonly solid: number;
  /** A sphere's own, or the nearer end of a cylinder; −1 for a triangle. */
  readonly vertex: number;
  /** Its share of the pixel. */
  readonly weight: number;
}

export function hitsAt(image: SolidImage, rays: Rays, table: Float32Array, [x, y]: readonly number[]): SolidHit[] {
  const [kernel, jobAt, tableAt, hitsStart] = ready(image, { ...rays, is_lit: 0 }, table);
  const length = kernel.pickPixel(jobAt, tableAt, y, x, hitsStart, jobAt + WORKING.end);
  const [floats, whole, doubles] = [Float32Array, Int32Array, Float64Array].map(
    (Type) => new Type(kernel.memory.buffer, hitsStart),
  );
  return Array.from({ length }, (_, i) => ({
    position: vector((axis) => floats[8 * i + axis]),
    distance: floats[8 * i + 3],
    solid: whole[8 * i + 4],
    vertex: whole[8 * i + 5],
    weight: doubles[4 * i + 3] / rays.samples,
  }));
}

export const traceRows = task(
  import.meta.url,
  'traceRows',
  (image: SolidImage, rays: Rays, table: Float32Array, rows: Rows): Uint8Array => {
    const [kernel, jobAt, tableAt, rowAt] = ready(image, rays, table);
    const pixels = new Uint8Array(4 * rays.width * rows.count);
    for (let row = 0; row < rows.count; row++) {
      kernel.drawRow(jobAt, tableAt, rows.first + row, rowAt);
      pixels.set(new Uint8Array(kernel.memory.buffer, rowAt, 4 * rays.width), 4 * rays.width * row);
    }
    return pixels;
  },
);

export function openReference(
  layer: SolidLayer,
  { background, frameAfter, signal }: ReferenceContext,
): ReferenceLayer<Solids> {
  const [solidsAt, table, disposal] = [
    layer.open(backendOn(undefined), frameAfter),
    sampleTable(layer.sampling),
    new AbortController(),
  ];
  const either = signal ? AbortSignal.any([signal, disposal.signal]) : disposal.signal;
  let current: { key: string; image: SolidImage } | undefined;
  return {
    async draw(frame, view, { width, height, pixels }, gpuSolids) {
      const [began, placement] = [performance.now(), layer.placement(view)];
      const key = JSON.stringify([layer.keyOf(frame), placement]);
      if (current?.key !== key) {
        const { spheres, shapes } = gpuSolids ?? (await solidsAt(frame));
        current = {
          key,
          image: imageOf(spheres ? await placeCircles(spheres, placement) : new Float32Array(0), shapes),
        };
      }
      const [{ image }, built] = [current, performance.now()];
      const rays = raysOf(layer, view, frame, background, image.spheres);
      const isQuick = width * height * rays.samples * (1 + rays.occlusion_rays) <= QUICK_RAYS;
      const trace = async (rows: Rows) =>
        pixels.set(
          isQuick
            ? traceRows.run(image, rays, table, rows)
            : await onWorker(traceRows, [image, rays, table, rows], either),
          4 * width * rows.first,
        );
      await Promise.all(spans(height, ROWS_PER_TASK).map(trace));
      return { times: { tree: built - began, trace: performance.now() - built } };
    },
    dispose: () => disposal.abort(),
  };
}
