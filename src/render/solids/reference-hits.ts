/** The definition of where a ray meets one solid, and of the surface there. All of it is pinned float32. */
import { along, crossed, inner, inverseRoot, minus, reciprocal, times, weighted } from '../../core/float32.js';
import type { Vector } from '../../core/vector.js';
import { LINK_WORDS, Vertex } from '../../scene/solids/shapes.js';

const f = Math.fround;
/** Smaller squares and areas count as nothing. */
const TINY = f(1e-30);
/** A ray within this of a cylinder's axis, or of its caps' plane, is taken to be that far from it. */
const LEAST_SLOPE = f(1e-12);
const ROOT_TURNS = 3;

/** The first `spheres` vertices are the spheres. Each link after them is a cylinder or a triangle. */
export interface SolidList {
  readonly vertices: Float32Array;
  readonly links: Uint32Array;
  readonly spheres: number;
}

export interface Ray {
  readonly origin: Vector;
  readonly direction: Vector;
}

/** The distances along a ray at which it enters a solid and leaves it. */
export interface Crossing {
  readonly enter: number;
  readonly leave: number;
  /** Whether the ray enters a cylinder through one of its flat ends. */
  readonly isOnCap?: boolean;
  /** The share of each of a triangle's corners in the point that is hit. */
  readonly weights?: Vector;
}

export interface HitSurface {
  /** The normal that is lit, which is blended across a smooth triangle. */
  readonly normal: Vector;
  /** The true normal, on the ray's side. */
  readonly outward: Vector;
  readonly color: readonly number[];
}

export function normalized(vector: Vector): Vector {
  return times(vector, inverseRoot(Math.max(inner(vector, vector), TINY), ROOT_TURNS));
}

function root(value: number): number {
  return f(value * inverseRoot(Math.max(value, TINY), ROOT_TURNS));
}

function signedReciprocal(value: number, least: number): number {
  return (value < 0 ? -1 : 1) * reciprocal(Math.max(Math.abs(value), least));
}

function throughSphere({ origin, direction }: Ray, centre: Vector, radius: number): Crossing | undefined {
  const offset = minus(centre, origin);
  const nearest = inner(offset, direction);
  const apart = along(offset, direction, -nearest);
  const rest = f(f(radius * radius) - inner(apart, apart));
  return rest > TINY ? { enter: f(nearest - root(rest)), leave: f(nearest + root(rest)) } : undefined;
}

function throughCylinder({ origin, direction }: Ray, a: Vector, b: Vector, radius: number): Crossing | undefined {
  const axis = minus(b, a);
  const scale = signedReciprocal(inner(axis, axis), TINY);
  // Distances are taken from where the ray is nearest to `a`, so that a far eye costs no precision.
  const nearest = inner(minus(a, origin), direction);
  const start = along(minus(origin, a), direction, nearest);
  const height = f(inner(start, axis) * scale);
  const climb = f(inner(direction, axis) * scale);
  // Seen along the axis, the cylinder is a circle.
  const flatStart = along(start, axis, -height);
  const flatDirection = along(direction, axis, -climb);
  const slowness = signedReciprocal(inner(flatDirection, flatDirection), LEAST_SLOPE);
  const middle = f(-inner(flatStart, flatDirection) * slowness);
  const apart = along(flatStart, flatDirection, middle);
  const rest = f(f(radius * radius) - inner(apart, apart));
  if (!(rest > TINY && inner(axis, axis) > TINY)) return undefined;
  const half = root(f(rest * slowness));
  const caps = [0, 1].map((end) => f(f(end - height) * signedReciprocal(climb, LEAST_SLOPE)));
  const from = Math.max(f(middle - half), Math.min(...caps));
  const to = Math.min(f(middle + half), Math.max(...caps));
  return from < to ? { enter: f(nearest + from), leave: f(nearest + to), isOnCap: from > f(middle - half) } : undefined;
}

const isOneSided = ([a, b, c]: Vector) => (a > 0 && b > 0 && c > 0) || (a < 0 && b < 0 && c < 0);

/**
 * Crosses a triangle, sheared so that the ray runs along an axis. Triangles that share an edge then agree on its side.
 */
function throughTriangle({ origin, direction }: Ray, a: Vector, b: Vector, c: Vector): Crossing | undefined {
  const sizeX = Math.abs(direction[0]);
  const sizeY = Math.abs(direction[1]);
  const sizeZ = Math.abs(direction[2]);
  const greaterOfYZ = sizeY > sizeZ ? 1 : 2;
  const main = sizeX > Math.max(sizeY, sizeZ) ? 0 : greaterOfYZ;
  const pace = signedReciprocal(direction[main], TINY);
  const offsets = (axis: number): Vector => [
    f(a[axis] - origin[axis]),
    f(b[axis] - origin[axis]),
    f(c[axis] - origin[axis]),
  ];
  const depths = offsets(main);
  const sheared = (axis: number) => along(offsets(axis), depths, -f(direction[axis] * pace));
  const xs = sheared((main + 1) % 3);
  if (isOneSided(xs)) return undefined;
  const ys = sheared((main + 2) % 3);
  if (isOneSided(ys)) return undefined;
  const areas = crossed(xs, ys);
  const total = f(f(areas[0] + areas[1]) + areas[2]);
  const isInside = areas.every((area) => area >= 0) || areas.every((area) => area <= 0);
  if (!isInside || !(Math.abs(total) > TINY)) return undefined;
  const weights = times(areas, signedReciprocal(total, TINY));
  const distance = f(inner(weights, depths) * pace);
  return { enter: distance, leave: distance, weights };
}

/** Reads the solids of a list by their numbers. */
export class PlainSolids {
  readonly count: number;
  private readonly vertexWords: Uint32Array;
  private readonly linkFloats: Float32Array;

  constructor(private readonly list: SolidList) {
    const { vertices, links, spheres } = list;
    this.count = spheres + links.length / LINK_WORDS;
    this.vertexWords = new Uint32Array(vertices.buffer, vertices.byteOffset, vertices.length);
    this.linkFloats = new Float32Array(links.buffer, links.byteOffset, links.length);
  }

  crossing(solid: number, ray: Ray): Crossing | undefined {
    const { vertices, spheres } = this.list;
    if (solid < spheres)
      return throughSphere(ray, this.position(solid), vertices[Vertex.words * solid + Vertex.offsets.detail]);
    const a = this.position(this.corner(solid, 0));
    const b = this.position(this.corner(solid, 1));
    return this.isCylinder(solid)
      ? throughCylinder(ray, a, b, this.linkFloats[LINK_WORDS * (solid - spheres) + 2])
      : throughTriangle(ray, a, b, this.position(this.corner(solid, 2)));
  }

  isOpaque(solid: number): boolean {
    return this.color(this.corner(solid, 0))[3] >= 1;
  }

  surface(solid: number, ray: Ray, { enter, isOnCap, weights }: Crossing): HitSurface {
    const first = this.corner(solid, 0);
    const offset = minus(along(ray.origin, ray.direction, enter), this.position(first));
    if (solid < this.list.spheres) {
      const normal = normalized(offset);
      return { normal, outward: normal, color: this.color(solid) };
    }
    if (weights) return this.triangleSurface(solid, ray, weights);
    const second = this.corner(solid, 1);
    const axis = minus(this.position(second), this.position(first));
    const height = f(inner(offset, axis) * signedReciprocal(inner(axis, axis), TINY));
    const normal = normalized(isOnCap ? times(axis, height < 0.5 ? -1 : 1) : along(offset, axis, -height));
    return { normal, outward: normal, color: this.color(height < 0.5 ? first : second) };
  }

  private triangleSurface(solid: number, { direction }: Ray, weights: Vector): HitSurface {
    const corners = [0, 1, 2].map((corner) => this.corner(solid, corner));
    const [a, b, c] = corners.map((vertex) => this.position(vertex));
    const plane = normalized(crossed(normalized(minus(b, a)), normalized(minus(c, a))));
    const outward = times(plane, inner(plane, direction) > 0 ? -1 : 1);
    const packed = corners.map((vertex) => this.vertexWords[Vertex.words * vertex + Vertex.offsets.detail]);
    const stored = packed.map((bits): Vector => [(bits & 1023) - 512, ((bits >> 10) & 1023) - 512, (bits >> 20) - 512]);
    const blend = normalized(weighted(stored, weights));
    const [first, second, third] = corners.map((vertex) => this.color(vertex));
    return {
      normal: packed[0] === 0 ? outward : times(blend, inner(blend, outward) < 0 ? -1 : 1),
      outward,
      color: first.map((level, i) => level + (second[i] - level) * weights[1] + (third[i] - level) * weights[2]),
    };
  }

  private corner(solid: number, corner: number): number {
    const { links, spheres } = this.list;
    return solid < spheres ? solid : links[LINK_WORDS * (solid - spheres) + corner];
  }

  private isCylinder(solid: number): boolean {
    return this.list.links[LINK_WORDS * (solid - this.list.spheres) + 3] === 1;
  }

  private position(vertex: number): Vector {
    const { vertices } = this.list;
    const at = Vertex.words * vertex;
    return [vertices[at], vertices[at + 1], vertices[at + 2]];
  }

  private color(vertex: number): number[] {
    const at = Vertex.words * vertex + Vertex.offsets.color;
    return Array.from(this.list.vertices.subarray(at, at + 4));
  }
}
