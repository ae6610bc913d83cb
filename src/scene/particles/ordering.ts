/** The order in which particles are drawn. */
import type { Span } from '../../core/math.js';
import { placesIn, stableOrder } from '../../core/order.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { scramble } from '../../core/random.js';
import { ranksOf, type Numbers } from '../../data/column.js';
import type { ParticleOptions } from '../../options/particles.js';
import type { Particles } from './particles.js';
import type { Roles } from './roles.js';

export const copyIds = task(import.meta.url, 'copyIds', ({ first, end }: Span, ids: Numbers, keys: Uint32Array) => {
  let isSorted = true;
  let isExact = true;
  for (let i = first; i < end; i++) {
    keys[i] = ids[i];
    if (keys[i] !== ids[i]) isExact = false;
    if (i > 0 && !(ids[i - 1] <= ids[i])) isSorted = false;
  }
  return { isSorted, isExact };
});

/**
 * Returns keys that sort rows by id, or undefined if they are sorted. Small whole ids, as nearly all are, are their own
 * keys.
 */
async function idKeys(ids: Numbers): Promise<Uint32Array | undefined> {
  const keys = allocate(Uint32Array, ids.length);
  const parts = await overRows(copyIds, ids.length, ids, keys);
  if (parts.every(({ isSorted }) => isSorted)) return undefined;
  return parts.every(({ isExact }) => isExact) ? keys : placesIn(stableOrder(ids));
}

/** A particle's place depends on its id alone, so it keeps that place as others come and go. */
export const shuffleKeys = task(
  import.meta.url,
  'shuffleKeys',
  ({ first, end }: Span, ids: Numbers | undefined, salt: number, keys: Uint32Array) => {
    for (let row = first; row < end; row++) keys[row] = scramble(scramble(ids ? ids[row] : row) + salt) + 2 ** 31;
  },
);

/**
 * Returns the keys by which rows are drawn, in rising order, or undefined for file order. Ties in a sort keep id order.
 */
export async function drawKeys(
  { columns: { id, sort }, count }: Particles,
  style: ParticleOptions,
): Promise<Uint32Array | undefined> {
  if (style.shuffle) {
    const keys = allocate(Uint32Array, count);
    await overRows(shuffleKeys, count, id, scramble((style.seed ?? 0) + 1), keys);
    return keys;
  }
  if (!sort) return id && idKeys(id);
  const ranks = ranksOf(sort);
  const sign = /:desc$/i.test(style.sort ?? '') ? -1 : 1;
  const byId = id ? stableOrder(id) : new Uint32Array(count).map((_, row) => row);
  return placesIn(
    stableOrder(new Float64Array(count).map((_, place) => sign * ranks[byId[place]])).map((place) => byId[place]),
  );
}

export function describeOrder({ id, sort }: Roles, style: ParticleOptions): string {
  if (style.shuffle) return `shuffled with seed ${style.seed ?? 0}`;
  if (sort) return `by ${style.sort}`;
  return id ? `by ${id.name}` : 'as in the file';
}
