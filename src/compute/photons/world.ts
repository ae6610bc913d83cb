/** A checked scene with its geometry as triangles: what both the kernels and the reference start from. */
import { resolve } from 'node:path';
import { inputError } from '../../core/errors.js';
import { ceilDiv, roundUp, sum } from '../../core/math.js';
import { POOL } from '../../core/parallel.js';
import type { Range } from '../../core/range.js';
import { determinant, subtract, type Vector } from '../../core/vector.js';
import { boundsOf } from '../../data/mesh.js';
import { MAX_TRIANGLES, readTriangles } from '../../formats/meshes/read.js';
import { settleMedia, type Copy, type TrianglePart } from './containment.js';
import { LIGHT_SPEED } from './layout.js';
import { mistakeAt, blamingPath } from './parse.js';
import { isDrawn, MAX_CHANNELS, type SceneFile } from './schema.js';
import { countCopies, placements, tessellate } from './shapes.js';
import { diagonalOf, usualStepLimit } from './step-limit.js';
import { decaysOf, inverseCdf, timingIndex } from './tables.js';
import { turnedOver, windingOf } from './winding.js';

export interface World {
  /** The scene without its solids' placements, which the triangles already have. */
  readonly scene: SceneFile;
  /** Nine coordinates for each triangle. */
  readonly corners: Float32Array;
  /** Each triangle's solid, and its channel or −1. */
  readonly solids: Uint16Array;
  readonly channels: Int32Array;
  /** Each triangle's copy, counted from the largest solid to the smallest. Where faces touch, the later copy's surface acts. */
  readonly copies: Uint32Array;
  readonly copyCount: number;
  /** Each triangle's inner and outer material, a byte each. */
  readonly media: Uint16Array;
  readonly maxSteps: number;
  readonly channelCount: number;
  readonly min: Vector;
  readonly max: Vector;
  /** The low and the high corner of each run of RUN_TRIANGLES triangles. */
  readonly runBounds: Float32Array;
  readonly timeRange: readonly [number, number];
  readonly largestCharge: number;
  /** True for a light map, whose spawns move the drawn sources. */
  readonly isMoved?: boolean;
  /**
   * Each drawn source's epoch, if photons start too late for float32 to hold their times. Times then count from the
   * source's epoch, or from a row's own time.
   */
  readonly epochs?: Float64Array;
}

export const RUN_TRIANGLES = 64;
export const LEAST_PARALLEL_TRIANGLES = 2 ** 17;
/** By default, arrival times are binned up to this many crossings of the scene. */
const CROSSINGS = 8;
const DECAYS = 5;
/** The latest start, in ns, that needs no epoch. Up to here float32 keeps half a picosecond. */
const LATE = 4096;

/** Allocates memory that worker threads see without a copy. */
function sharedBytes(bytes: number): SharedArrayBuffer {
  return new SharedArrayBuffer(bytes);
}

/** Reads a solid's mesh. The inside of a closed one is what it encloses, whichever way its file winds it. */
async function readSolid(path: string, { inside }: SceneFile['solids'][number]): Promise<Float64Array> {
  const corners = await readTriangles(path);
  const winding = windingOf(corners);
  if (winding === 'mixed' && inside !== undefined)
    throw inputError(`some faces of ${path} are wound the wrong way, so it has no inside: recompute its normals`);
  return winding === 'inward' ? turnedOver(corners) : corners;
}

/**
 * Places some triangles of one run from number `first` on, and widens that run's bounds. `m` is a basis and an offset.
 * A mirror would turn them inside out, so then two corners change places.
 */
// prettier-ignore
function placeTriangles(shape: Float64Array, m: Float64Array, isMirror: boolean, first: number, corners: Float32Array, bounds: Float32Array): void {
  const run = 6 * Math.floor(first / RUN_TRIANGLES);
  for (let axis = 0; axis < 3; axis++) {
    const a = m[axis], b = m[3 + axis], c = m[6 + axis], offset = m[9 + axis];
    let low = bounds[run + axis], high = bounds[run + 3 + axis];
    for (let at = 0, to = 9 * first + axis; at < shape.length; at += 9, to += 9) {
      const p = a * shape[at] + b * shape[at + 1] + c * shape[at + 2] + offset;
      const q = a * shape[at + 3] + b * shape[at + 4] + c * shape[at + 5] + offset;
      const r = a * shape[at + 6] + b * shape[at + 7] + c * shape[at + 8] + offset;
      corners[to] = p;
      corners[to + 3] = isMirror ? r : q;
      corners[to + 6] = isMirror ? q : r;
      if (p >= low && q >= low && r >= low && p <= high && q <= high && r <= high) continue;
      low = Math.min(low, p, q, r);
      high = Math.max(high, p, q, r);
    }
    bounds[run + axis] = low;
    bounds[run + 3 + axis] = high;
  }
}

function defaultTimeRange(scene: SceneFile, diagonal: number, listed: Range): [number, number] {
  const { materials, sources, readout } = scene;
  const ends = (table: ReturnType<typeof inverseCdf>) => [table[0][1], table[table.length - 1][1]];
  const starts = [
    ...(listed.isEmpty ? [] : [listed.min, listed.max]),
    ...sources.filter(isDrawn).flatMap(({ time }) => ends(inverseCdf(time))),
  ];
  const all = Object.values(materials);
  const index = all
    .flatMap((material) => timingIndex(scene, material))
    .reduce((most, [, value]) => Math.max(most, value), 1);
  const decays = sources.some(({ type }) => type === 'steps')
    ? all.flatMap(({ scintillation }) => (scintillation ? decaysOf(scintillation) : []))
    : [];
  const delay =
    Math.max(
      0,
      ...all.flatMap(({ components }) => components.flatMap((component) => ends(inverseCdf(component.delay)))),
    ) +
    DECAYS * Math.max(0, ...decays.map(([time]) => time));
  const [early, late] = ends(inverseCdf(readout.jitter));
  return [
    Math.min(...starts) + early,
    Math.max(...starts) + late + delay + (CROSSINGS * diagonal * index) / LIGHT_SPEED,
  ];
}

type Triangles = Pick<World, 'corners' | 'solids' | 'channels' | 'copies' | 'media' | 'runBounds'>;

function allocateTriangles(count: number): Triangles {
  return {
    corners: new Float32Array(sharedBytes(36 * count)),
    solids: new Uint16Array(sharedBytes(2 * count)),
    channels: new Int32Array(sharedBytes(4 * count)),
    copies: new Uint32Array(sharedBytes(4 * count)),
    media: new Uint16Array(sharedBytes(2 * count)),
    runBounds: new Float32Array(6 * ceilDiv(count, RUN_TRIANGLES)).map((_, i) => (i % 6 < 3 ? Infinity : -Infinity)),
  };
}

/** Places every copy of every solid, and returns where each one's triangles are. */
function placeSolids(scene: SceneFile, shapes: readonly Float64Array[], triangles: Triangles): Copy[] {
  const sizes = scene.solids.map((solid, i) => diagonalOf(shapes[i], solid));
  const numbers = new Map<number, number>();
  let counted = 0;
  for (const i of [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a])) {
    numbers.set(i, counted);
    counted += countCopies(scene.solids[i]);
  }
  const copies: Copy[] = [];
  scene.solids.forEach((solid, i) => {
    const count = shapes[i].length / 9;
    let winding: string | undefined;
    const isClosed = () => (winding ??= windingOf(shapes[i])) === 'outward';
    let copy = 0;
    for (const { basis, offset } of placements(solid)) {
      const first = copies.at(-1)?.end ?? 0;
      const matrix = new Float64Array([...basis[0], ...basis[1], ...basis[2], ...offset]);
      for (let done = 0, end; done < count; done = end) {
        end = Math.min(count, roundUp(first + done + 1, RUN_TRIANGLES) - first);
        const part = shapes[i].subarray(9 * done, 9 * end);
        placeTriangles(part, matrix, determinant(basis) < 0, first + done, triangles.corners, triangles.runBounds);
      }
      triangles.solids.fill(i, first, first + count);
      triangles.copies.fill((numbers.get(i) ?? 0) + copy, first, first + count);
      triangles.channels.fill(solid.channel === undefined ? -1 : solid.channel + copy, first, first + count);
      copies.push({ solid, first, end: first + count, isClosed });
      copy++;
    }
  });
  return copies;
}

const UNMOVED = Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);

/** Replaces each cut triangle with its pieces. The first piece takes the triangle's place, and the others come last. */
function withPieces(whole: Triangles, cuts: ReadonlyMap<number, readonly TrianglePart[]>): Triangles {
  if (cuts.size === 0) return whole;
  const fans = [...cuts].map(([triangle, pieces]) => ({
    triangle,
    fan: pieces.flatMap(({ corners: [apex, ...rim], media }) =>
      rim.slice(1).map((corner, i) => ({ shape: Float64Array.of(...apex, ...rim[i], ...corner), media })),
    ),
  }));
  let next = whole.solids.length;
  const all = allocateTriangles(next + sum(fans.map(({ fan }) => fan.length - 1)));
  for (const name of Object.keys(all) as (keyof Triangles)[]) all[name].set(whole[name]);
  for (const { triangle, fan } of fans)
    fan.forEach(({ shape, media }, i) => {
      const place = i === 0 ? triangle : next++;
      placeTriangles(shape, UNMOVED, false, place, all.corners, all.runBounds);
      for (const name of ['solids', 'channels', 'copies'] as const) all[name][place] = whole[name][triangle];
      all.media[place] = media;
    });
  return all;
}

/** Builds a scene's world. Files are found from `folder`, and `listed` is the range of times in the sources' tables. */
export async function buildWorld(scene: SceneFile, folder: string, listed: Range): Promise<World> {
  const shapes: Float64Array[] = [];
  let total = 0;
  let channelCount = 0;
  for (const [i, solid] of scene.solids.entries()) {
    const { shape, channel } = solid;
    shapes.push(
      shape.type === 'mesh'
        ? await blamingPath(['solids', i, 'shape', 'file'], readSolid(resolve(folder, shape.file), solid))
        : new Float64Array(tessellate(shape)),
    );
    total += (shapes[i].length / 9) * countCopies(solid);
    if (total > MAX_TRIANGLES)
      throw mistakeAt(['solids', i], `this makes over the limit of ${MAX_TRIANGLES.toLocaleString('en')} triangles`);
    if (channel !== undefined) channelCount = Math.max(channelCount, channel + countCopies(solid));
    if (channelCount > MAX_CHANNELS)
      throw mistakeAt(['solids', i, 'channel'], `its copies run past the limit of ${MAX_CHANNELS} channels`);
  }

  if (total >= LEAST_PARALLEL_TRIANGLES) POOL.start();
  const placed = allocateTriangles(total);
  const copies = placeSolids(scene, shapes, placed);
  const { min, max } = boundsOf(placed.runBounds);
  if (![...min, ...max].every((bound) => Math.abs(bound) <= 1e9))
    throw mistakeAt(['solids'], 'they must lie within 10⁹ mm of the origin');

  const timeRange = scene.timeRange ?? defaultTimeRange(scene, Math.hypot(...subtract(max, min)), listed);
  const starts = Float64Array.from(scene.sources.filter(isDrawn), ({ time }) => inverseCdf(time)[0][1]);
  const epochs = Math.max(...starts.map(Math.abs), -listed.min, listed.max) > LATE ? starts : undefined;
  return {
    scene: { ...scene, solids: scene.solids.map((solid) => ({ ...solid, place: [] })) },
    ...withPieces(placed, settleMedia(scene, placed.corners, copies, placed.media)),
    ...{ copyCount: copies.length, channelCount, min, max, timeRange, epochs },
    maxSteps: scene.maxSteps ?? usualStepLimit(scene, shapes),
    largestCharge: inverseCdf(scene.readout.charge).reduce((most, [, charge]) => Math.max(most, charge), 0) || 1,
  };
}
