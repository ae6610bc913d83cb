/**
 * Collapses edges by Garland and Heckbert's quadrics. A collapse that would pinch the surface or turn a triangle over
 * is passed by, so a manifold stays one, with all its handles; libraries for rendering do not promise that.
 */
import { areaVector, fansOf, lastCorner, nextCorner, type Fans, type Surface } from './topology.js';

/** xx, xy, xz, yy, yz, zz, x, y, z and 1. */
const TERMS = 10;
/** A pull towards the edge's middle, which settles flat places and keeps their triangles even. */
const PULL = 1e-4;
/** The least cosine between a triangle's normals before and after. */
const LEAST_AGREEMENT = 0.3;

function quadricsOf({ positions: p, indices }: Surface): Float64Array {
  const quadrics = new Float64Array((TERMS * p.length) / 3);
  const normal = new Float64Array(3);
  for (let at = 0; at < indices.length; at += 3) {
    areaVector(p, indices[at], indices[at + 1], indices[at + 2], normal);
    // prettier-ignore
    const a = normal[0], b = normal[1], c = normal[2], v = 3 * indices[at], d = -(a * p[v] + b * p[v + 1] + c * p[v + 2]);
    const weight = 1 / (Math.sqrt(a * a + b * b + c * c) || 1);
    for (let corner = at; corner < at + 3; corner++) {
      const own = TERMS * indices[corner];
      quadrics[own] += weight * (a * a);
      quadrics[own + 1] += weight * (a * b);
      quadrics[own + 2] += weight * (a * c);
      quadrics[own + 3] += weight * (b * b);
      quadrics[own + 4] += weight * (b * c);
      quadrics[own + 5] += weight * (c * c);
      quadrics[own + 6] += weight * (a * d);
      quadrics[own + 7] += weight * (b * d);
      quadrics[own + 8] += weight * (c * d);
      quadrics[own + 9] += weight * (d * d);
    }
  }
  return quadrics;
}

/** Writes the best place for the two vertices as one, and returns its error. */
// prettier-ignore
function bestPlace(q: Float64Array, p: Float64Array, u: number, v: number, place: Float64Array): number {
  const i = TERMS * u, j = TERMS * v, pull = PULL * (q[i] + q[j] + q[i + 3] + q[j + 3] + q[i + 5] + q[j + 5]);
  const xx = q[i] + q[j], xy = q[i + 1] + q[j + 1], xz = q[i + 2] + q[j + 2], yy = q[i + 3] + q[j + 3], yz = q[i + 4] + q[j + 4], zz = q[i + 5] + q[j + 5];
  const lx = q[i + 6] + q[j + 6], ly = q[i + 7] + q[j + 7], lz = q[i + 8] + q[j + 8];
  const ex = p[3 * v] - p[3 * u], ey = p[3 * v + 1] - p[3 * u + 1], ez = p[3 * v + 2] - p[3 * u + 2];
  const bx = pull * (p[3 * u] + ex / 2) - lx, by = pull * (p[3 * u + 1] + ey / 2) - ly, bz = pull * (p[3 * u + 2] + ez / 2) - lz;
  const a = xx + pull, b = yy + pull, c = zz + pull;
  const cxx = b * c - yz * yz, cxy = xz * yz - xy * c, cxz = xy * yz - xz * b, cyy = a * c - xz * xz, cyz = xy * xz - a * yz, czz = a * b - xy * xy;
  const scale = 1 / (a * cxx + xy * cxy + xz * cxz);
  const x = place[0] = scale * (cxx * bx + cxy * by + cxz * bz), y = place[1] = scale * (cxy * bx + cyy * by + cyz * bz), z = place[2] = scale * (cxz * bx + cyz * by + czz * bz);
  const error = x * (xx * x + 2 * (xy * y + xz * z + lx)) + y * (yy * y + 2 * (yz * z + ly)) + z * (zz * z + 2 * lz) + q[i + 9] + q[j + 9];
  return Math.max(0, error) + pull * (ex * ex + ey * ey + ez * ez);
}

/** Costs are never negative, so their bits are in their order. */
function cheapestFirst(costs: Float32Array): Uint32Array {
  const halves = new Uint16Array(costs.buffer, 0, 2 * costs.length);
  let order = new Uint32Array(costs.length).map((_, i) => i);
  for (let half = 0; half < 2; half++) {
    const starts = new Uint32Array(2 ** 16 + 1);
    const sorted = new Uint32Array(order.length);
    for (let i = 0; i < order.length; i++) starts[halves[2 * i + half] + 1]++;
    for (let i = 1; i < starts.length; i++) starts[i] += starts[i - 1];
    for (let i = 0; i < order.length; i++) sorted[starts[halves[2 * order[i] + half]]++] = order[i];
    order = sorted;
  }
  return order;
}

class Simplifier {
  indices: Uint32Array;
  private readonly positions: Float64Array;
  private readonly quadrics: Float64Array;
  private readonly marks: Uint32Array;
  private mark = 0;
  /** The vertex after the last stands for the one that a collapse would make. */
  private readonly spare: number;
  private readonly place: Float64Array;
  private readonly before = new Float64Array(3);
  private readonly after = new Float64Array(3);

  constructor(
    surface: Surface,
    private readonly isBorder: Uint8Array,
  ) {
    this.indices = surface.indices.slice();
    this.spare = surface.positions.length / 3;
    this.positions = new Float64Array(surface.positions.length + 3);
    this.positions.set(surface.positions);
    this.place = this.positions.subarray(-3);
    this.quadrics = quadricsOf(surface);
    this.marks = new Uint32Array(this.spare);
  }

  get surface(): Surface {
    return { positions: this.positions.subarray(0, -3), indices: this.indices };
  }

  /** Collapses up to `most` edges that do not touch, the cheapest first, and returns how many. It looks at `share` of all edges. */
  pass(most: number, share: number): number {
    const { indices, positions, quadrics, isBorder, place } = this;
    const fans = fansOf(this.surface);
    const edges = new Uint32Array(indices.length >> 1);
    const costs = new Float32Array(indices.length >> 1);
    let count = 0;
    let done = 0;
    for (let corner = 0; corner < indices.length; corner++) {
      const u = indices[corner];
      const v = indices[nextCorner(corner)];
      if (u > v || isBorder[u] || isBorder[v]) continue;
      edges[count] = corner;
      costs[count++] = bestPlace(quadrics, positions, u, v, place);
    }
    const isTouched = new Uint8Array(this.spare);
    const merged = this.marks.map((_, vertex) => vertex);
    const order = cheapestFirst(costs.subarray(0, count));
    for (let rank = 0; rank < share * count && done < most; rank++) {
      const u = indices[edges[order[rank]]];
      const v = indices[nextCorner(edges[order[rank]])];
      if (isTouched[u] || isTouched[v] || !this.staysManifold(fans, u, v)) continue;
      bestPlace(quadrics, positions, u, v, place);
      if (!this.staysUpright(fans, u, v) || !this.staysUpright(fans, v, u)) continue;
      this.touchAround(fans, u, isTouched);
      this.touchAround(fans, v, isTouched);
      for (let axis = 0; axis < 3; axis++) positions[3 * u + axis] = place[axis];
      for (let i = 0; i < TERMS; i++) quadrics[TERMS * u + i] += quadrics[TERMS * v + i];
      merged[v] = u;
      done++;
    }
    let kept = 0;
    for (let at = 0; at < indices.length; at += 3) {
      for (let i = 0; i < 3; i++) indices[kept + i] = merged[indices[at + i]];
      if (
        indices[kept] !== indices[kept + 1] &&
        indices[kept + 1] !== indices[kept + 2] &&
        indices[kept + 2] !== indices[kept]
      )
        kept += 3;
    }
    this.indices = indices.subarray(0, kept);
    return done;
  }

  private touchAround({ starts, corners }: Fans, vertex: number, isTouched: Uint8Array): void {
    for (let at = starts[vertex]; at < starts[vertex + 1]; at++) isTouched[this.indices[nextCorner(corners[at])]] = 1;
  }

  /** The ends share only the two vertices beside their edge, and are not of a tetrahedron. */
  private staysManifold({ starts, corners }: Fans, u: number, v: number): boolean {
    const { indices, marks } = this;
    const mark = ++this.mark;
    let shared = 0;
    for (let at = starts[u]; at < starts[u + 1]; at++) marks[indices[nextCorner(corners[at])]] = mark;
    for (let at = starts[v]; at < starts[v + 1]; at++) if (marks[indices[nextCorner(corners[at])]] === mark) shared++;
    return shared === 2 && starts[u + 1] - starts[u] + starts[v + 1] - starts[v] > 6;
  }

  private staysUpright({ starts, corners }: Fans, moved: number, other: number): boolean {
    const { indices, positions, before: a, after: b } = this;
    for (let at = starts[moved]; at < starts[moved + 1]; at++) {
      const second = indices[nextCorner(corners[at])];
      const third = indices[lastCorner(corners[at])];
      if (second === other || third === other) continue;
      areaVector(positions, moved, second, third, a);
      areaVector(positions, this.spare, second, third, b);
      const lengths = Math.sqrt((a[0] ** 2 + a[1] ** 2 + a[2] ** 2) * (b[0] ** 2 + b[1] ** 2 + b[2] ** 2));
      if (!(a[0] * b[0] + a[1] * b[1] + a[2] * b[2] > LEAST_AGREEMENT * lengths)) return false;
    }
    return true;
  }
}

/** Vertices on the border are kept, so it may stop short of the triangles that are wanted. */
export function simplifySurface(surface: Surface, isBorder: Uint8Array, wanted: number): Surface {
  const simplifier = new Simplifier(surface, isBorder);
  for (let share = 0.25; share <= 1;) {
    const triangles = simplifier.indices.length / 3;
    if (triangles <= wanted) break;
    const most = Math.ceil((triangles - wanted) / 2);
    // Where the cheap edges cannot go, the dearer ones must.
    if (simplifier.pass(most, share) < Math.min(most, triangles / 500)) share *= 2;
  }
  return simplifier.surface;
}
