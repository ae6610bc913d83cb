/** The definition of a volume's level and gradient at a spot, in whole numbers. A spot counts 256ths of a voxel. */
import { clamp } from '../../core/math.js';
import { TOP_LEVEL, type Levels } from '../../scene/volumes/levels.js';
import { TABLE_SIZE } from '../../scene/volumes/source.js';
import type { VolumeRays } from './rays.js';

const f = Math.fround;

export class Sampler {
  /** The spot that was found last, kept within the outermost voxels' centres. */
  readonly spot = new Int32Array(3);
  readonly position = new Float32Array(3);
  readonly step = new Float32Array(3);
  private readonly start = new Float32Array(3);
  private readonly levels: Uint16Array;
  private readonly width: number;
  private readonly area: number;
  private readonly lasts: Int32Array;

  constructor(
    private readonly volume: Levels,
    private readonly rays: VolumeRays,
  ) {
    const { levels, size } = volume;
    this.levels = levels;
    this.width = size[0];
    this.area = size[0] * size[1];
    this.lasts = Int32Array.from(size, (side) => 256 * (side - 1));
  }

  aim(x: number, y: number): void {
    const { centre, across, down, step, spread, middle } = this.rays;
    for (let axis = 0; axis < 3; axis++) {
      const aside = f(f(across[axis] * (x + 0.5 - middle[0])) + f(down[axis] * (y + 0.5 - middle[1])));
      this.start[axis] = centre[axis] + aside;
      this.step[axis] = step[axis] + f(aside * spread);
    }
  }

  /** Goes to one of the ray's samples, and says whether that is in the volume, which ends half a voxel beyond its centres. */
  goTo(number: number): boolean {
    let isInside = true;
    for (let axis = 0; axis < 3; axis++) {
      this.position[axis] = this.start[axis] + f(this.step[axis] * number);
      const given = Math.floor(256 * this.position[axis]);
      if (!(given >= -128 && given < this.lasts[axis] + 128)) isInside = false;
      this.spot[axis] = clamp(given, 0, this.lasts[axis]);
    }
    return isInside;
  }

  /** Returns the level at the spot, or −1 if its nearest voxel has no value. Labels are never interpolated. */
  level(): number {
    const { areLabels, hasGaps } = this.volume;
    const { spot } = this;
    if (!areLabels && !hasGaps) return this.mixed(spot[0], spot[1], spot[2]);
    const nearest =
      this.levels[((spot[2] + 128) >> 8) * this.area + ((spot[1] + 128) >> 8) * this.width + ((spot[0] + 128) >> 8)];
    if (areLabels) return nearest;
    return nearest === 0 ? -1 : this.mixed(spot[0], spot[1], spot[2]);
  }

  /** Where the level's colour starts in the table. */
  entryOf(level: number): number {
    return 4 * Math.floor(clamp(f(f(level - this.rays.table_low) * this.rays.table_factor), 0, TABLE_SIZE - 1));
  }

  /** The change of level from a voxel before the spot to a voxel after it. */
  slope(axis: number): number {
    const { spot } = this;
    const middle = spot[axis];
    spot[axis] = Math.min(middle + 256, this.lasts[axis]);
    const after = this.mixed(spot[0], spot[1], spot[2]);
    spot[axis] = Math.max(middle - 256, 0);
    const before = this.mixed(spot[0], spot[1], spot[2]);
    spot[axis] = middle;
    return after - before;
  }

  /** Interpolates the levels trilinearly. For labels, it interpolates whether there is one. */
  private mixed(x: number, y: number, z: number): number {
    const at = (z >> 8) * this.area + (y >> 8) * this.width + (x >> 8);
    const near = this.face(at, x & 255, y & 255);
    const far = z & 255 ? this.face(at + this.area, x & 255, y & 255) : 0;
    return (near * (256 - (z & 255)) + far * (z & 255) + 0x8000) >>> 16;
  }

  private face(at: number, x: number, y: number): number {
    return (this.edge(at, x) * (256 - y) + (y ? this.edge(at + this.width, x) * y : 0)) >>> 8;
  }

  private edge(at: number, x: number): number {
    const left = this.levels[at];
    const right = x ? this.levels[at + 1] : 0;
    return this.volume.areLabels ? TOP_LEVEL * ((left && 256 - x) + (right && x)) : left * (256 - x) + right * x;
  }
}
