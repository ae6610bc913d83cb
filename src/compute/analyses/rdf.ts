/** The radial distribution function of the points in a periodic cell, over any number of frames. */
import { determinant } from '../../core/vector.js';
import type { Numbers } from '../../data/column.js';
import type { Cell } from '../../data/frame.js';
import type { Backend } from '../../gpu/backend.js';
import { eachPairWithin } from '../kdtree/pairs.js';

export const RDF_BINS = 100;

export class RadialDistribution {
  readonly pairs = new Float64Array(RDF_BINS);
  private points = 0;
  /** The sum over the frames of N²/V. */
  private expected = 0;

  constructor(
    private readonly reach: number,
    private readonly dimensions: number,
  ) {}

  /** Adds one frame's pairs. A flat cell's third edge must be one unit long. */
  async add(backend: Backend, points: readonly Numbers[], cell: Cell): Promise<void> {
    await eachPairWithin(backend, { points, cell, within: this.reach }, (_a, _b, distance) => {
      this.pairs[Math.min(RDF_BINS - 1, Math.floor((RDF_BINS * distance) / this.reach))]++;
    });
    this.points += points[0].length;
    this.expected += points[0].length ** 2 / Math.abs(determinant(cell.edges));
  }

  /** Returns, for each bin, its middle, g, and the mean number of neighbours up to its end. */
  rows(): [r: number, g: number, neighbors: number][] {
    const width = this.reach / RDF_BINS;
    const ball = (bins: number) =>
      (this.dimensions === 2 ? Math.PI : (4 / 3) * Math.PI) * (bins * width) ** this.dimensions;
    let total = 0;
    return Array.from(this.pairs, (pairs, bin) => {
      total += pairs;
      return [(bin + 0.5) * width, pairs / this.expected / (ball(bin + 1) - ball(bin)), total / this.points];
    });
  }
}
