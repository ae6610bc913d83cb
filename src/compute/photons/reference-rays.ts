/** Rays against triangles on the CPU: a uniform grid, and the Möller–Trumbore test in float64. */
import { clamp } from '../../core/math.js';
import { cross, subtract, unit, vector, vectorAt, type Vector } from '../../core/vector.js';
import { TOUCHING } from './layout.js';

const MAX_CELLS_ACROSS = 160;
const MAX_ENTRIES = 2 ** 26;
/** Triangles are enlarged by this fraction, so that no ray passes between two. */
const OVERLAP = 1e-10;

export interface RayHit {
  readonly distance: number;
  readonly triangle: number;
}

/** Returns the unit normal on the triangle's outer side. */
export function normalOf(corners: Float32Array, triangle: number): Vector {
  const [a, b, c] = [0, 1, 2].map((corner) => vectorAt(corners, 3 * triangle + corner));
  return unit(cross(subtract(b, a), subtract(c, a)));
}

export function toleranceOf(corners: Float32Array, triangle: number): number {
  return (
    TOUCHING *
    corners.subarray(9 * triangle, 9 * triangle + 9).reduce((most, value) => Math.max(most, Math.abs(value)), 0)
  );
}

/**
 * Returns the distance along a ray to a triangle, or NaN. It is written in scalars, because nearly all the time goes
 * here.
 */
// prettier-ignore
export function distanceTo(c: Float32Array, triangle: number, origin: Vector, d: Vector): number {
  const at = 9 * triangle;
  const ax = c[at + 3] - c[at], ay = c[at + 4] - c[at + 1], az = c[at + 5] - c[at + 2];
  const bx = c[at + 6] - c[at], by = c[at + 7] - c[at + 1], bz = c[at + 8] - c[at + 2];
  const ox = origin[0] - c[at], oy = origin[1] - c[at + 1], oz = origin[2] - c[at + 2];
  const px = d[1] * bz - d[2] * by, py = d[2] * bx - d[0] * bz, pz = d[0] * by - d[1] * bx;
  const qx = oy * az - oz * ay, qy = oz * ax - ox * az, qz = ox * ay - oy * ax;
  const scale = 1 / (ax * px + ay * py + az * pz);
  const u = (ox * px + oy * py + oz * pz) * scale, v = (d[0] * qx + d[1] * qy + d[2] * qz) * scale;
  return u >= -OVERLAP && v >= -OVERLAP && u + v <= 1 + OVERLAP ? (bx * qx + by * qy + bz * qz) * scale : NaN;
}

export class RayGrid {
  private across: number;
  private readonly low: Vector;
  private readonly extent: Vector;
  private readonly starts: Uint32Array;
  private readonly entries: Uint32Array;
  /** A hit nearer than this is the triangle that a ray has just left, or its neighbour in the same plane. */
  private readonly nearest: number;
  /**
   * The traced ray's state along each axis: its cell, the distance at which it leaves that, and the distance across one
   * cell.
   */
  private readonly cell = new Int32Array(3);
  private readonly exits = new Float64Array(3);
  private readonly strides = new Float64Array(3);

  constructor(private readonly world: { corners: Float32Array; min: Vector; max: Vector }) {
    const count = world.corners.length / 9;
    const size = Math.max(...[...world.min, ...world.max].map(Math.abs));
    this.nearest = 1e-12 * size;
    this.low = vector((axis) => world.min[axis] - 1e-6 * size);
    this.extent = vector((axis) => world.max[axis] + 1e-6 * size - this.low[axis]);
    this.across = count < 16 ? 1 : Math.min(MAX_CELLS_ACROSS, Math.ceil(1.5 * Math.cbrt(count)));
    // Large triangles fill many cells, and then the grid is made coarser.
    let total;
    for (; ; this.across = Math.ceil(this.across / 2)) {
      total = 0;
      for (let triangle = 0; triangle < count; triangle++)
        total += this.cellsOf(triangle).reduce((cells, [from, to]) => cells * (to - from + 1), 1);
      if (total <= MAX_ENTRIES) break;
    }
    this.starts = new Uint32Array(this.across ** 3 + 1);
    this.entries = new Uint32Array(total);
    this.eachEntry(count, (cell) => this.starts[cell]++);
    for (let cell = 1; cell < this.starts.length; cell++) this.starts[cell] += this.starts[cell - 1];
    this.eachEntry(count, (cell, triangle) => (this.entries[--this.starts[cell]] = triangle));
  }

  trace(origin: Vector, direction: Vector, skipped: readonly number[]): RayHit | undefined {
    const { across, low, extent, starts, entries, cell, exits, strides } = this;
    const reaches = (axis: number, index: number) =>
      (low[axis] + (index * extent[axis]) / across - origin[axis]) / direction[axis];
    let entry = 0;
    for (let axis = 0; axis < 3; axis++)
      if (direction[axis] !== 0) entry = Math.max(entry, Math.min(reaches(axis, 0), reaches(axis, across)));
    for (let axis = 0; axis < 3; axis++) {
      cell[axis] = this.cellAlong(axis, origin[axis] + entry * direction[axis]);
      exits[axis] = direction[axis] === 0 ? Infinity : reaches(axis, cell[axis] + Number(direction[axis] > 0));
      strides[axis] = extent[axis] / across / direction[axis];
    }
    let distance = Infinity;
    let triangle = -1;
    while (true) {
      const index = (cell[2] * across + cell[1]) * across + cell[0];
      for (let at = starts[index]; at < starts[index + 1]; at++) {
        const found = distanceTo(this.world.corners, entries[at], origin, direction);
        if (!(found > this.nearest && found < distance) || skipped.includes(entries[at])) continue;
        distance = found;
        triangle = entries[at];
      }
      let axis = exits[0] < exits[1] ? 0 : 1;
      if (!(exits[axis] < exits[2])) axis = 2;
      cell[axis] += strides[axis] > 0 ? 1 : -1;
      if (distance <= exits[axis] || cell[axis] < 0 || cell[axis] >= across)
        return triangle < 0 ? undefined : { distance, triangle };
      exits[axis] += Math.abs(strides[axis]);
    }
  }

  /** The triangles that cross a line through a point within `reach` of it, which is far less than a cell. */
  crossedNear(point: Vector, direction: Vector, reach: number): number[] {
    const found: number[] = [];
    let last = -1;
    for (const side of [-reach, reach]) {
      const [x, y, z] = [0, 1, 2].map((axis) => this.cellAlong(axis, point[axis] + side * direction[axis]));
      const cell = (z * this.across + y) * this.across + x;
      for (let at = this.starts[cell]; at < this.starts[cell + 1] && cell !== last; at++) {
        if (Math.abs(distanceTo(this.world.corners, this.entries[at], point, direction)) < reach)
          found.push(this.entries[at]);
      }
      last = cell;
    }
    return found;
  }

  private cellAlong(axis: number, coordinate: number): number {
    return clamp(Math.floor(((coordinate - this.low[axis]) / this.extent[axis]) * this.across), 0, this.across - 1);
  }

  private cellsOf(triangle: number): [number, number][] {
    const { corners } = this.world;
    return [0, 1, 2].map((axis) => {
      const at = 9 * triangle + axis;
      const slack = 1e-9 * this.extent[axis];
      return [
        this.cellAlong(axis, Math.min(corners[at], corners[at + 3], corners[at + 6]) - slack),
        this.cellAlong(axis, Math.max(corners[at], corners[at + 3], corners[at + 6]) + slack),
      ];
    });
  }

  private eachEntry(count: number, take: (cell: number, triangle: number) => void): void {
    for (let triangle = 0; triangle < count; triangle++) {
      const [xs, ys, zs] = this.cellsOf(triangle);
      for (let z = zs[0]; z <= zs[1]; z++) {
        for (let y = ys[0]; y <= ys[1]; y++)
          for (let x = xs[0]; x <= xs[1]; x++) take((z * this.across + y) * this.across + x, triangle);
      }
    }
  }
}
