/** The definition of a neighbourhood: every point at every image that could be its nearest. */
import { add, combine, dot, reciprocalBasis, subtract, vector } from '../../core/vector.js';
import { spacedAxes } from '../../data/volume.js';
import type { Neighborhood, NeighborTable } from './neighborhood.js';

/** The distances from a query to every point, each at the nearest of its images, and to itself infinity. */
function bruteDistances({ points, queries, dimensions, cell }: Neighborhood, query: number): Float64Array {
  const edges = cell?.edges ?? spacedAxes([1, 1, 1]);
  const rows = reciprocalBasis(edges);
  const wraps = (edge: number) => edge < dimensions && cell?.isPeriodic[edge] === true;
  const images = [0, 1, 2].map((edge) => (wraps(edge) ? 1 : 0));
  return new Float64Array(points.length / dimensions).map((_, other) => {
    const apart = vector((axis) =>
      axis < dimensions ? points[other * dimensions + axis] - (queries ?? points)[query * dimensions + axis] : 0,
    );
    const near = subtract(
      apart,
      combine(
        edges,
        vector((edge) => images[edge] * Math.round(dot(rows[edge], apart))),
      ),
    );
    // A nearer image is no more edges away than that distance spans, which is more the more the cell leans.
    let least = Math.hypot(...near);
    const [a, b, c] = rows.map((row, edge) => images[edge] * Math.floor(0.5 + least * Math.hypot(...row)));
    for (let i = -a; i <= a; i++)
      for (let j = -b; j <= b; j++)
        for (let k = -c; k <= c; k++) least = Math.min(least, Math.hypot(...add(near, combine(edges, [i, j, k]))));
    return other === query && !queries ? Infinity : least;
  });
}

/** Whether a query's row has the distances that brute force finds, and each neighbour is at its own. */
export function matchesBruteForce(
  request: Neighborhood,
  { width, indices, distances }: NeighborTable,
  query: number,
): boolean {
  const [all, { k = Infinity, within = Infinity }] = [bruteDistances(request, query), request];
  const expected = all
    .filter((distance) => distance <= within && distance < Infinity)
    .sort()
    .subarray(0, k);
  const isNear = (a: number, b: number) => Math.abs(a - b) <= 1e-9 * Math.max(b, expected[expected.length - 1]);
  const row = indices.subarray(query * width, (query + 1) * width);
  return (
    expected.length <= width &&
    new Set(row.subarray(0, expected.length)).size === expected.length &&
    row.every((index, i) =>
      i < expected.length
        ? isNear(all[index], expected[i]) && isNear(distances[query * width + i], expected[i])
        : index === -1,
    )
  );
}
