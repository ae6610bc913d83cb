/** The definition of a mesh's picture: each triangle against a depth buffer. Coverage and depth are float32, shading float64. */
import type { Image, Size } from '../../core/image.js';
import { ceilDiv, clamp, spans, type Span } from '../../core/math.js';
import { onWorker, POOL, shared, task } from '../../core/parallel.js';
import { combine, dot, scaled, vectorAt, type Vector } from '../../core/vector.js';
import type { Mesh } from '../../data/mesh.js';
import { affine } from '../../scene/camera.js';
import { brightness, glint } from '../lighting.js';
import { DEPTH_CUE, FAR_BRIGHTNESS, NEARNESS_STEPS, SAMPLE_OFFSETS } from './layout.js';
import type { MeshColors, MeshView } from './projection.js';

const f = Math.fround;
const SAMPLES = SAMPLE_OFFSETS.length;

/** Twice the signed area of the triangle from (x, y) to a and b. */
function wedge(a: Vector, b: Vector, x: number, y: number): number {
  return f(f(f(a[0] - x) * f(b[1] - y)) - f(f(a[1] - y) * f(b[0] - x)));
}

/** The value cut to 16 bits, and its reciprocal cut likewise. */
function coarseReciprocal(value: number): number {
  const step = 2 ** (Math.floor(Math.log2(value)) - 15);
  return Math.floor(2 ** 31 / Math.floor(value / step)) / 2 ** 31 / step;
}

function shadeOf(normal: Vector, { right, up, toward }: MeshView): number {
  const length = Math.max(1e-6, Math.sqrt(dot(normal, normal)));
  const [x, y, z] = [dot(right, normal) / length, dot(up, normal) / length, dot(toward, normal) / length];
  return brightness(x, y, z) + glint(x, y, z);
}

/** RGBA of the rows from `first` up to `end`. */
function drawBand(
  { first, end }: Span,
  { positions, normals, indices }: Mesh,
  view: MeshView,
  colors: MeshColors,
  width: number,
): Uint8Array {
  // At equal depth a front beats a back, and then the brighter wins.
  const ranks = new Uint32Array(SAMPLES * width * (end - first));
  const shades = new Float32Array(ranks.length);
  const rows = [view.column, view.row, view.nearness];
  const projected = positions.map((_, i) => affine(rows[i % 3], positions, i - (i % 3)));

  const isOnCap = (vertex: number) =>
    [view.cap_x, view.cap_y, view.cap_z].some((row) => Math.abs(affine(row, positions, 3 * vertex)) > 1);

  for (let at = 0; at < indices.length; at += 3) {
    const middle = projected[3 * indices[at] + 1];
    const reach =
      1 + Math.abs(projected[3 * indices[at + 1] + 1] - middle) + Math.abs(projected[3 * indices[at + 2] + 1] - middle);
    if (middle + reach < first || middle - reach > end) continue;
    // A cap is flat up to its rim, whose vertices have the normals of the wall below.
    const cap = indices.subarray(at, at + 3).find(isOnCap);
    const a = vectorAt(projected, indices[at]);
    const b = vectorAt(projected, indices[at + 1]);
    const c = vectorAt(projected, indices[at + 2]);
    const area = wedge(b, c, a[0], a[1]);
    if (Math.abs(area) < f(1e-20)) continue;
    const scale = Math.sign(area) * coarseReciprocal(Math.abs(area));
    const [left, right] = [Math.min(a[0], b[0], c[0]), Math.max(a[0], b[0], c[0])];
    const [top, bottom] = [Math.min(a[1], b[1], c[1]), Math.max(a[1], b[1], c[1])];
    for (let row = Math.max(first, Math.ceil(top - 0.875)); row < Math.min(end, Math.floor(f(bottom + 0.875))); row++) {
      for (
        let column = Math.max(0, Math.ceil(left - 0.875));
        column < Math.min(width, Math.floor(f(right + 0.875)));
        column++
      ) {
        for (let i = 0; i < SAMPLES; i++) {
          const x = column + SAMPLE_OFFSETS[i][0];
          const y = row + SAMPLE_OFFSETS[i][1];
          const u = Math.min(1, f(wedge(b, c, x, y) * scale));
          const v = Math.min(1, f(wedge(c, a, x, y) * scale));
          const w = Math.min(1, f(wedge(a, b, x, y) * scale));
          if (u < 0 || v < 0 || w < 0) continue;
          const nearness = f(a[2] + f(f(v * f(b[2] - a[2])) + f(w * f(c[2] - a[2]))));
          const rank = 2 * Math.floor(clamp(nearness, 1, NEARNESS_STEPS - 1)) + Number(area < 0);
          const sample = SAMPLES * ((row - first) * width + column) + i;
          if (rank < ranks[sample]) continue;
          const corners = [
            vectorAt(normals, cap ?? indices[at]),
            vectorAt(normals, cap ?? indices[at + 1]),
            vectorAt(normals, cap ?? indices[at + 2]),
          ] as const;
          const shade = shadeOf(scaled(combine(corners, [u, v, w]), -Math.sign(area)), view);
          shades[sample] = rank > ranks[sample] ? shade : Math.max(shade, shades[sample]);
          ranks[sample] = rank;
        }
      }
    }
  }
  return resolve(ranks, shades, colors);
}

export const drawMeshBand = task(import.meta.url, 'drawMeshBand', drawBand);

/** Below this many pixels and corners, threads cost more than they save. */
const LEAST_PARALLEL_WORK = 2 ** 18;

export async function drawMesh(
  mesh: Mesh,
  view: MeshView,
  colors: MeshColors,
  { width, height }: Size,
): Promise<Image> {
  if (width * height + mesh.indices.length < LEAST_PARALLEL_WORK)
    return { width, height, pixels: drawBand({ first: 0, end: height }, mesh, view, colors, width) };
  const [pixels, own] = [
    new Uint8Array(4 * width * height),
    { positions: shared(mesh.positions), normals: shared(mesh.normals), indices: shared(mesh.indices) },
  ];
  await Promise.all(
    spans(height, ceilDiv(height, 2 * POOL.size)).map(async ({ first, count }) =>
      pixels.set(
        await onWorker(drawMeshBand, [{ first, end: first + count }, own, view, colors, width]),
        4 * width * first,
      ),
    ),
  );
  return { width, height, pixels };
}

function resolve(ranks: Uint32Array, shades: Float32Array, { front, back, background }: MeshColors): Uint8Array {
  const pixels = new Uint8Array((4 * ranks.length) / SAMPLES);
  const total = new Float64Array(4);
  for (let pixel = 0; pixel < pixels.length / 4; pixel++) {
    total.fill(0);
    for (let sample = SAMPLES * pixel; sample < SAMPLES * (pixel + 1); sample++) {
      const rank = ranks[sample];
      const shade = shades[sample] * (FAR_BRIGHTNESS + (DEPTH_CUE * (rank >> 1)) / NEARNESS_STEPS);
      for (let i = 0; i < 3; i++)
        total[i] += rank === 0 ? background[i] : Math.min(1, (rank % 2 ? front : back)[i] * shade);
      total[3] += rank === 0 ? background[3] : 1;
    }
    for (let i = 0; i < 3 && total[3] > 0; i++) pixels[4 * pixel + i] = Math.round((255 * total[i]) / total[3]);
    pixels[4 * pixel + 3] = Math.round((255 * total[3]) / SAMPLES);
  }
  return pixels;
}
