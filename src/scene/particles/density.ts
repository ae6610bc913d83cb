import { buildKdTree } from '../../compute/kdtree/kdtree.js';
import type { Coordinates } from '../../compute/kdtree/space.js';
import { spans } from '../../core/math.js';
import { Range } from '../../core/range.js';
import type { Numbers } from '../../data/column.js';
import { backendOn, type Backend } from '../../gpu/backend.js';
import type { Particles } from './particles.js';
import { packed } from './positions.js';
import { areAxes, type Roles } from './roles.js';

const NEIGHBORS = 24;
/** Beyond this, an even share of the points stands for all. */
const MAX_TREE_POINTS = 2 ** 21;
const QUERIES_AT_ONCE = 2 ** 20;

/** Points for each unit of area or volume, from the distance to the 24th nearest. It is the same on every renderer. */
export async function densities(renderer: Backend, coordinates: Coordinates, dimensions: 2 | 3): Promise<Float64Array> {
  const count = coordinates.length / dimensions;
  const results = new Float64Array(count);
  if (count < 2) return results.fill(NaN);
  const kept = Math.min(count, MAX_TREE_POINTS);
  const share = coordinates
    .subarray(0, kept * dimensions)
    .map(
      (_, i) => coordinates[Math.floor((Math.floor(i / dimensions) * count) / kept) * dimensions + (i % dimensions)],
    );
  const k = Math.min(NEIGHBORS, kept);
  const ball = dimensions === 2 ? Math.PI : (4 / 3) * Math.PI;
  const tree = await buildKdTree(renderer, share, { dimensions });
  try {
    for (const part of spans(count, QUERIES_AT_ONCE)) {
      const queries = coordinates.subarray(part.first * dimensions, (part.first + part.count) * dimensions);
      const { indices } = await tree.nearest(k, queries);
      for (let i = 0; i < part.count; i++) {
        let square = 0;
        for (let axis = 0; axis < dimensions; axis++)
          square += (queries[i * dimensions + axis] - share[indices[(i + 1) * k - 1] * dimensions + axis]) ** 2;
        results[part.first + i] = ((k - 1) * count) / kept / (ball * square ** (dimensions / 2));
      }
    }
  } finally {
    tree.dispose();
  }
  // A pile of duplicates is as dense as anything else there is.
  const densest = results.reduce((most, value) => (value < Infinity ? Math.max(most, value) : most), 0) || 1;
  return results.map((value) => Math.min(value, densest));
}

/** Axes that are not of one space are each measured in their own extent. */
export function densityOf(
  { columns: { x, y, z } }: Particles,
  roles: Roles,
  { renderer = backendOn(undefined) }: { renderer?: Backend },
): Promise<Numbers> {
  const axes = z && new Range().add(z).extent > 0 ? [x, y, z] : [x, y];
  const evened = (values: Numbers) => {
    const { min, extent } = new Range().add(values);
    return new Float64Array(values).map((value) => (value - min) / (extent || 1));
  };
  return densities(
    renderer,
    packed(areAxes(roles.x.name, roles.y.name) ? axes : axes.map(evened)),
    axes.length === 3 ? 3 : 2,
  );
}
