/** Keeps what lies in a slab. A sphere goes by its centre and stays whole, and rods and triangles are cut at the faces. */
import { bondsAmong } from '../../data/frame.js';
import { clipColumns } from '../particles/clip.js';
import type { DepthSlab } from '../view.js';
import type { Geometry, Paint, Rods, SolidMesh } from './geometry.js';

/** The points of a mesh or of rods, to which cutting adds more. */
class Points {
  readonly heights: number[];
  private readonly added: (readonly [from: number, to: number, share: number])[] = [];
  private readonly count: number;

  constructor(positions: ArrayLike<number>, [x, y, z]: DepthSlab['direction']) {
    this.count = positions.length / 3;
    this.heights = new Array<number>(this.count);
    for (let i = 0; i < this.count; i++)
      this.heights[i] = x * positions[3 * i] + y * positions[3 * i + 1] + z * positions[3 * i + 2];
  }

  /**
   * Adds the point of an edge at a height, and returns its index. Its position does not depend on the order of the
   * ends.
   */
  between(a: number, b: number, height: number): number {
    const [from, to] = this.heights[a] < this.heights[b] ? [a, b] : [b, a];
    this.added.push([from, to, (height - this.heights[from]) / (this.heights[to] - this.heights[from])]);
    return this.heights.push(height) - 1;
  }

  /** Returns the points' values, `width` for each, followed by interpolated values for the added points. */
  extended<T extends Float32Array | Float64Array>(values: T, width: number): T {
    const all = new (values.constructor as new (length: number) => T)(width * this.heights.length);
    all.set(values);
    this.added.forEach(([from, to, share], i) => {
      for (let part = 0; part < width; part++)
        all[width * (this.count + i) + part] = all[width * from + part] * (1 - share) + all[width * to + part] * share;
    });
    return all;
  }

  paint(color: Paint): Paint {
    return color instanceof Float32Array ? this.extended(color, 4) : color;
  }

  /** Returns the part of a polygon, or of a segment, on one side of a height. */
  cut(corners: readonly number[], height: number, side: 1 | -1): number[] {
    const isKept = (point: number) => side * (this.heights[point] - height) >= 0;
    return corners.flatMap((point, i) => {
      const next = corners[(i + 1) % corners.length];
      const isCrossed = isKept(point) !== isKept(next) && (corners.length > 2 || i === 0);
      return [...(isKept(point) ? [point] : []), ...(isCrossed ? [this.between(point, next, height)] : [])];
    });
  }

  inSlab(corners: readonly number[], { low, high }: DepthSlab): number[] {
    return this.cut(this.cut(corners, low, 1), high, -1);
  }
}

function clipMesh({ positions, normals, indices, color }: SolidMesh, slab: DepthSlab): SolidMesh {
  const points = new Points(positions, slab.direction);
  const { heights } = points;
  const kept: number[] = [];
  for (let at = 0; at < (indices?.length ?? positions.length / 3); at += 3) {
    const a = indices?.[at] ?? at;
    const b = indices?.[at + 1] ?? at + 1;
    const c = indices?.[at + 2] ?? at + 2;
    const lowest = Math.min(heights[a], heights[b], heights[c]);
    const highest = Math.max(heights[a], heights[b], heights[c]);
    if (lowest >= slab.low && highest <= slab.high) kept.push(a, b, c);
    else if (highest > slab.low && lowest < slab.high) {
      const polygon = points.inSlab([a, b, c], slab);
      for (let i = 2; i < polygon.length; i++) kept.push(polygon[0], polygon[i - 1], polygon[i]);
    }
  }
  return {
    positions: points.extended(positions, 3),
    normals: normals && points.extended(normals, 3),
    indices: Uint32Array.from(kept),
    color: points.paint(color),
  };
}

function clipRods({ ends, radius, color }: Rods, slab: DepthSlab): Rods {
  const points = new Points(ends, slab.direction);
  const kept = Array.from({ length: ends.length / 6 }, (_, rod) => points.inSlab([2 * rod, 2 * rod + 1], slab)).flat();
  const picked = (values: ArrayLike<number>, width: number) => (_: number, i: number) =>
    values[width * kept[Math.floor(i / width)] + (i % width)];
  const paint = points.paint(color);
  return {
    radius,
    ends: new Float64Array(3 * kept.length).map(picked(points.extended(ends, 3), 3)),
    color: paint instanceof Float32Array ? new Float32Array(4 * kept.length).map(picked(paint, 4)) : paint,
  };
}

export async function clipGeometry(geometry: Geometry, slab: DepthSlab): Promise<Geometry> {
  const { spheres: all, bonds, rods, meshes } = geometry;
  const spheres = all && (await clipColumns(all, slab));
  return {
    ...geometry,
    spheres,
    bonds: all &&
      bonds &&
      spheres && { ...bonds, pairs: bondsAmong(Uint32Array.from(bonds.pairs), spheres.rows, all.count) },
    rods: rods?.map((group) => clipRods(group, slab)),
    meshes: meshes?.map((mesh) => clipMesh(mesh, slab)),
  };
}
