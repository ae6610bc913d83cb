/** The order in which particles are drawn. */
import { stableOrder } from '../../core/order.js';
import { ranksOf, type Numbers } from '../../data/column.js';
import type { ParticleOptions } from '../../options/particles.js';
import type { Particles } from './particles.js';
import type { Roles } from './roles.js';

export function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Each row's place in an order. */
export function placesIn(order: Uint32Array): Uint32Array {
  const places = new Uint32Array(order.length);
  for (let place = 0; place < order.length; place++) places[order[place]] = place;
  return places;
}

/** Ids are nearly always small whole numbers, and then are their own keys. */
function idKeys(ids: Numbers): Uint32Array | undefined {
  const keys = new Uint32Array(ids);
  let [isSorted, isExact] = [true, true];
  for (let i = 0; i < ids.length; i++) {
    if (keys[i] !== ids[i]) isExact = false;
    if (i > 0 && !(ids[i - 1] <= ids[i])) isSorted = false;
  }
  return isSorted ? undefined : isExact ? keys : placesIn(stableOrder(ids));
}

/** Rows are drawn by rising key. Undefined means file order. Ties in a sort keep id order. */
export function drawKeys({ columns: { id, sort }, count }: Particles, style: ParticleOptions): Uint32Array | undefined {
  if (style.shuffle) {
    // A particle's place depends on its id alone, so it keeps that place as others come and go.
    const salt = scramble((style.seed ?? 0) + 1);
    return new Uint32Array(count).map((_, row) => scramble(scramble(id ? id[row] : row) + salt) + 2 ** 31);
  }
  if (!sort) return id && idKeys(id);
  const [ranks, sign] = [ranksOf(sort), /:desc$/i.test(style.sort ?? '') ? -1 : 1];
  const byId = id ? stableOrder(id) : new Uint32Array(count).map((_, row) => row);
  return placesIn(
    stableOrder(new Float64Array(count).map((_, place) => sign * ranks[byId[place]])).map((place) => byId[place]),
  );
}

export function describeOrder({ id, sort }: Roles, style: ParticleOptions): string {
  if (style.shuffle) return `shuffled with seed ${style.seed ?? 0}`;
  return sort ? `by ${style.sort}` : id ? `by ${id.name}` : 'as in the file';
}
