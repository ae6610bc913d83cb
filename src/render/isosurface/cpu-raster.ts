/** The CPU renderer of meshes: each triangle against a depth buffer, with bands of rows spread over the cores. */
import type { Image, Size } from '../../core/image.js';
import { ceilDiv, clamp, spans, type Span } from '../../core/math.js';
import { onWorker, POOL, shared, task } from '../../core/parallel.js';
import { combine, scaled, vectorAt } from '../../core/vector.js';
import type { Mesh } from '../../data/mesh.js';
import { NEARNESS_STEPS, SAMPLE_OFFSETS } from './layout.js';
import type { MeshColors, MeshView } from './projection.js';
import { coarseReciprocal, cornerNormals, projectVertices, resolveSamples, shadeOf, wedge } from './reference.js';

const f = Math.fround;
const SAMPLES = SAMPLE_OFFSETS.length;

/** RGBA of the rows from `first` up to `end`. */
function drawBand({ first, end }: Span, mesh: Mesh, view: MeshView, colors: MeshColors, width: number): Uint8Array {
  // At equal depth a front beats a back, and then the brighter wins.
  const ranks = new Uint32Array(SAMPLES * width * (end - first));
  const shades = new Float32Array(ranks.length);
  const { indices } = mesh;
  const projected = projectVertices(mesh, view);

  for (let at = 0; at < indices.length; at += 3) {
    const middle = projected[3 * indices[at] + 1];
    const reach =
      1 + Math.abs(projected[3 * indices[at + 1] + 1] - middle) + Math.abs(projected[3 * indices[at + 2] + 1] - middle);
    if (middle + reach < first || middle - reach > end) continue;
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
          const corners = cornerNormals(mesh, view, at);
          const shade = shadeOf(scaled(combine(corners, [u, v, w]), -Math.sign(area)), view);
          shades[sample] = rank > ranks[sample] ? shade : Math.max(shade, shades[sample]);
          ranks[sample] = rank;
        }
      }
    }
  }
  return resolveSamples(ranks, shades, colors);
}

export const drawMeshBand = task(import.meta.url, 'drawMeshBand', drawBand);

/** Below this many pixels and corners, threads cost more than they save. */
const LEAST_PARALLEL_WORK = 2 ** 18;

export function sharedMesh({ positions, normals, indices }: Mesh): Mesh {
  return { positions: shared(positions), normals: shared(normals), indices: shared(indices) };
}

export async function drawMesh(
  mesh: Mesh,
  view: MeshView,
  colors: MeshColors,
  { width, height }: Size,
): Promise<Image> {
  if (width * height + mesh.indices.length < LEAST_PARALLEL_WORK)
    return { width, height, pixels: drawBand({ first: 0, end: height }, mesh, view, colors, width) };
  const pixels = new Uint8Array(4 * width * height);
  const own = sharedMesh(mesh);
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
