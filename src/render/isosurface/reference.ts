/** The definition of a mesh's picture: every triangle against every sample. Coverage and depth are float32, shading float64. */
import { clamp } from '../../core/math.js';
import { task } from '../../core/parallel.js';
import { combine, dot, scaled, vectorAt, type Basis, type Vector } from '../../core/vector.js';
import type { Mesh } from '../../data/mesh.js';
import { affine } from '../../scene/camera.js';
import { brightness, glint } from '../lighting.js';
import { DEPTH_CUE, FAR_BRIGHTNESS, NEARNESS_STEPS, SAMPLE_OFFSETS } from './layout.js';
import type { MeshColors, MeshView } from './projection.js';

const f = Math.fround;
const SAMPLES = SAMPLE_OFFSETS.length;

/** Twice the signed area of the triangle from (x, y) to a and b. */
export function wedge(a: Vector, b: Vector, x: number, y: number): number {
  return f(f(f(a[0] - x) * f(b[1] - y)) - f(f(a[1] - y) * f(b[0] - x)));
}

/** The value cut to 16 bits, and its reciprocal cut likewise. */
export function coarseReciprocal(value: number): number {
  const step = 2 ** (Math.floor(Math.log2(value)) - 15);
  return Math.floor(2 ** 31 / Math.floor(value / step)) / 2 ** 31 / step;
}

export function shadeOf(normal: Vector, { right, up, toward }: MeshView): number {
  const length = Math.max(1e-6, Math.sqrt(dot(normal, normal)));
  const [x, y, z] = [dot(right, normal) / length, dot(up, normal) / length, dot(toward, normal) / length];
  return brightness(x, y, z) + glint(x, y, z);
}

/** Each vertex's column, row and nearness. */
export function projectVertices({ positions }: Mesh, view: MeshView): Float32Array {
  const rows = [view.column, view.row, view.nearness];
  return positions.map((_, i) => affine(rows[i % 3], positions, i - (i % 3)));
}

/** A cap is flat up to its rim, whose vertices have the normals of the wall below. */
export function cornerNormals({ positions, normals, indices }: Mesh, view: MeshView, first: number): Basis {
  const isOnCap = (vertex: number) =>
    [view.cap_x, view.cap_y, view.cap_z].some((row) => Math.abs(affine(row, positions, 3 * vertex)) > 1);
  const cap = indices.subarray(first, first + 3).find(isOnCap);
  const normalOf = (corner: number) => vectorAt(normals, cap ?? indices[first + corner]);
  return [normalOf(0), normalOf(1), normalOf(2)];
}

/** The nearest triangle at a place. At equal depth a front beats a back, and then the brighter wins. Rank 0 is none. */
function sampleAt(mesh: Mesh, projected: Float32Array, view: MeshView, x: number, y: number) {
  const { indices } = mesh;
  let best = { rank: 0, shade: 0 };
  for (let at = 0; at < indices.length; at += 3) {
    const a = vectorAt(projected, indices[at]);
    const b = vectorAt(projected, indices[at + 1]);
    const c = vectorAt(projected, indices[at + 2]);
    if (x < Math.min(a[0], b[0], c[0]) - 1 || x > Math.max(a[0], b[0], c[0]) + 1) continue;
    if (y < Math.min(a[1], b[1], c[1]) - 1 || y > Math.max(a[1], b[1], c[1]) + 1) continue;
    const area = wedge(b, c, a[0], a[1]);
    if (Math.abs(area) < f(1e-20)) continue;
    const scale = Math.sign(area) * coarseReciprocal(Math.abs(area));
    const [u, v, w] = [wedge(b, c, x, y), wedge(c, a, x, y), wedge(a, b, x, y)].map((part) =>
      Math.min(1, f(part * scale)),
    );
    if (u < 0 || v < 0 || w < 0) continue;
    const nearness = f(a[2] + f(f(v * f(b[2] - a[2])) + f(w * f(c[2] - a[2]))));
    const rank = 2 * Math.floor(clamp(nearness, 1, NEARNESS_STEPS - 1)) + Number(area < 0);
    const shade = shadeOf(scaled(combine(cornerNormals(mesh, view, at), [u, v, w]), -Math.sign(area)), view);
    if (rank > best.rank || (rank === best.rank && shade > best.shade)) best = { rank, shade };
  }
  return best;
}

/** RGBA of some pixels, which are numbered along the rows from the top left. */
export const rasterizePlainly = task(
  import.meta.url,
  'rasterizePlainly',
  (pixels: readonly number[], mesh: Mesh, view: MeshView, colors: MeshColors, width: number): Uint8Array => {
    const projected = projectVertices(mesh, view);
    const samples = pixels.flatMap((pixel) =>
      SAMPLE_OFFSETS.map(([x, y]) =>
        sampleAt(mesh, projected, view, (pixel % width) + x, Math.floor(pixel / width) + y),
      ),
    );
    return resolveSamples(
      Uint32Array.from(samples, ({ rank }) => rank),
      Float32Array.from(samples, ({ shade }) => shade),
      colors,
    );
  },
);

export function resolveSamples(
  ranks: Uint32Array,
  shades: Float32Array,
  { front, back, background }: MeshColors,
): Uint8Array {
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
