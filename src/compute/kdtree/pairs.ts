/** All pairs of points within a distance, a batch at a time, so that their number needs no limit. */
import { clamp } from '../../core/math.js';
import type { Backend } from '../../gpu/backend.js';
import { cloudOfColumns } from './cloud.js';
import { withinReach } from './images.js';
import { treeOfCloud } from './kdtree.js';
import type { Neighborhood } from './neighborhood.js';

const FIRST_BATCH = 2 ** 12;
const PAIRS_IN_BATCH = 2 ** 24;

/** Visits each pair twice, once from each end. In a cell every image counts, including a point's own. */
export async function eachPairWithin(
  backend: Backend,
  { points, cell, within = 0, signal }: Neighborhood,
  visit: (a: number, b: number, distance: number) => void,
): Promise<void> {
  const count = points[0].length;
  if (count === 0) return;
  const { images, queries } = withinReach(points, points, cell, within);
  const tree = await treeOfCloud(backend, cloudOfColumns(images.axes));
  try {
    for (let first = 0, batch = FIRST_BATCH; first < count;) {
      const some = cloudOfColumns(queries.map((values) => values.subarray(first, first + batch)));
      const { starts, indices, distances } = await tree.searchWithin({ radius: within, queries: some, signal });
      for (let query = 0; query < some.count; query++) {
        for (let at = starts[query]; at < starts[query + 1]; at++) {
          const other = indices[at];
          if (other !== first + query)
            visit(first + query, other < count ? other : images.owners[other - count], distances[at]);
        }
      }
      first += some.count;
      batch = clamp(Math.floor((PAIRS_IN_BATCH * some.count) / indices.length), 1, 2 ** 20);
    }
  } finally {
    tree.dispose();
  }
}
