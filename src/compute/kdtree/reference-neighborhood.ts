/** The definition of a neighbourhood: every image of every point, by its distance. */
import { add, combine, dot, reciprocalBasis, subtract, vector } from '../../core/vector.js';
import { spacedAxes } from '../../data/volume.js';
import type { Neighborhood, NeighborTable } from './neighborhood.js';

/** Lists every image within `reach` of a query, other than the query itself, nearest first. */
function imagesWithin(
  { points, queries, cell }: Neighborhood,
  query: number,
  reach: number,
): { point: number; distance: number }[] {
  const edges = cell?.edges ?? spacedAxes([1, 1, 1]);
  const rows = reciprocalBasis(edges);
  const wraps = (edge: number) => edge < points.length && cell?.isPeriodic[edge] === true;
  const [a, b, c] = rows.map((row, edge) => (wraps(edge) ? Math.floor(0.5 + reach * Math.hypot(...row)) : 0));
  const found: { point: number; distance: number }[] = [];
  for (let point = 0; point < points[0].length; point++) {
    const apart = vector((axis) => (axis < points.length ? points[axis][point] - (queries ?? points)[axis][query] : 0));
    const near = subtract(
      apart,
      combine(
        edges,
        vector((edge) => (wraps(edge) ? Math.round(dot(rows[edge], apart)) : 0)),
      ),
    );
    for (let i = -a; i <= a; i++)
      for (let j = -b; j <= b; j++)
        for (let k = -c; k <= c; k++) {
          const distance = Math.hypot(...add(near, combine(edges, [i, j, k])));
          const isItself = !queries && point === query && i === 0 && j === 0 && k === 0;
          if (distance <= reach && !isItself) found.push({ point, distance });
        }
  }
  return found.sort((first, second) => first.distance - second.distance);
}

const ROUNDING = 1e-9;

/** Whether a query's row has the distances that brute force finds, and each neighbour is at its stated distance. */
export function matchesBruteForce(
  request: Neighborhood,
  { width, indices, distances }: NeighborTable,
  query: number,
): boolean {
  const { k = Infinity, within = Infinity, cell } = request;
  const row = Array.from(indices.subarray(query * width, (query + 1) * width)).filter((index) => index >= 0);
  // A full row ends at its own last distance. In a cell there are always more neighbours, so a row with no radius is full.
  const reach = row.length === k ? distances[query * width + k - 1] : within;
  if (reach > within || (cell && reach === Infinity)) return false;
  const all = imagesWithin(request, query, reach * (1 + ROUNDING));
  const isNear = (a: number, b: number) =>
    Math.abs(a - b) <= ROUNDING * Math.max(a, b, Number.isFinite(reach) ? reach : 0);
  const isComplete = all.slice(row.length).every(({ distance }) => isNear(distance, reach));
  const unused = [...all];
  const isAtItsDistance = (point: number, i: number) => {
    const stated = distances[query * width + i];
    const place = unused.findIndex((image) => image.point === point && isNear(image.distance, stated));
    if (place < 0 || !isNear(all[i].distance, stated)) return false;
    unused.splice(place, 1);
    return true;
  };
  return isComplete && row.length <= all.length && row.every(isAtItsDistance);
}
