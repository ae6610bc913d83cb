/**
 * The definition of the vertex on a crossed edge. It decides which rays hit, so it is worked out in pinned float32 and
 * has the same bits from every backend.
 */
import { inner, inverseRoot, reciprocal, rounded, times, weighted } from '../../core/float32.js';
import { clamp } from '../../core/math.js';
import type { Vector } from '../../core/vector.js';
import type { Samples } from '../../data/volume.js';
import { normalBasis, type SampleGrid } from './grid.js';
import { LEAST_SLOPE, MARGIN } from './layout.js';

const f = Math.fround;
/** Samples are scaled by this first, so that no difference overflows float32. */
const SHRINK = 2 ** -6;
/** Along an edge with less of a drop than this, the vertex is at the middle. */
const LEAST_DROP = f(1e-30);

/** The slope by central differences, or by one-sided ones beside a missing sample. */
function slopeOf(below: number, middle: number, above: number): number {
  if (Number.isFinite(above - below)) return f(above - below) / 2;
  if (Number.isFinite(below)) return f(middle - below);
  return Number.isFinite(above) ? f(above - middle) : 0;
}

/** The vertices of a surface, in the order that they are added. Positions are relative to the grid's origin. */
export class Vertices {
  readonly positions: number[] = [];
  readonly normals: number[] = [];
  private readonly steps: Vector[];
  private readonly toNormal: Vector[];
  /** A normal along the grid's axes, while it is worked out. */
  private readonly normal = new Float32Array(3);

  /** `samples` start at the plane `firstPlane`. */
  constructor(
    private readonly grid: Pick<SampleGrid, 'size' | 'axes'>,
    private readonly samples: Samples,
    private readonly firstPlane: number,
    private readonly iso: number,
  ) {
    this.steps = grid.axes.map(rounded);
    this.toNormal = normalBasis(grid.axes).map(rounded);
  }

  /** Adds the vertex on the edge that goes from a sample along an axis, and returns its number. */
  add(x: number, y: number, z: number, axis: number, startsInside: boolean): number {
    const endX = x + Number(axis === 0);
    const endY = y + Number(axis === 1);
    const endZ = z + Number(axis === 2);
    const from = this.valueAt(x, y, z);
    const drop = Math.abs(f(from - this.valueAt(endX, endY, endZ)));
    const outward = startsInside ? 1 : -1;
    const { normal } = this;
    normal[0] = normal[1] = normal[2] = 0;
    normal[axis] = outward;
    let along = 0.5;
    if (!this.holds(x, y, z) || !this.holds(endX, endY, endZ)) {
      along = startsInside ? MARGIN : 1 - MARGIN;
    } else if (Number.isFinite(drop) && drop > LEAST_DROP) {
      along = clamp(f(Math.abs(f(from - f(SHRINK * this.iso))) * reciprocal(drop)), MARGIN, 1 - MARGIN);
      for (let i = 0; i < 3; i++)
        normal[i] = f(this.slopeAt(x, y, z, i) * f(along - 1)) - f(this.slopeAt(endX, endY, endZ, i) * along);
      normal[axis] = outward * Math.max(outward * normal[axis], LEAST_SLOPE * drop);
      const shrink = reciprocal(Math.max(Math.abs(normal[0]), Math.abs(normal[1]), Math.abs(normal[2])));
      for (let i = 0; i < 3; i++) normal[i] *= shrink;
    }
    const turned = weighted(this.toNormal, [normal[0], normal[1], normal[2]]);
    const unit = times(turned, inverseRoot(inner(turned, turned), 2));
    const place = rounded([x + (endX - x) * along, y + (endY - y) * along, z + (endZ - z) * along]);
    const position = weighted(this.steps, place);
    this.normals.push(unit[0], unit[1], unit[2]);
    this.positions.push(position[0], position[1], position[2]);
    return this.positions.length / 3 - 1;
  }

  private holds(x: number, y: number, z: number): boolean {
    const { size } = this.grid;
    return x >= 0 && y >= 0 && z >= 0 && x < size[0] && y < size[1] && z < size[2];
  }

  /** Returns a sample times SHRINK, or NaN outside the volume. */
  private valueAt(x: number, y: number, z: number): number {
    const { size } = this.grid;
    return this.holds(x, y, z) ? f(SHRINK * this.samples[((z - this.firstPlane) * size[1] + y) * size[0] + x]) : NaN;
  }

  private slopeAt(x: number, y: number, z: number, axis: number): number {
    const alongX = Number(axis === 0);
    const alongY = Number(axis === 1);
    const alongZ = Number(axis === 2);
    const below = this.valueAt(x - alongX, y - alongY, z - alongZ);
    return slopeOf(below, this.valueAt(x, y, z), this.valueAt(x + alongX, y + alongY, z + alongZ));
  }
}
