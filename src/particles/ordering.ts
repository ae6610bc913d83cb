/** The order in which particles are drawn. */
import { compareNaturally, stableOrder } from '../core/order.js';
import { isLabels, type Column } from '../formats/tables/table.js';
import { pickRows, type Particles } from './frames.js';
import type { Roles } from './roles.js';
import type { ParticleStyle } from './style.js';

function sortKeys(column: Column, isDescending: boolean): Float64Array {
  const sign = isDescending ? -1 : 1;
  if (!isLabels(column)) return new Float64Array(column).map((value) => sign * value);
  const { labels, codes } = column;
  const ranks = new Map(labels.toSorted(compareNaturally).map((label, rank) => [label, sign * rank]));
  const byCode = [NaN, ...labels.map((label) => ranks.get(label) ?? NaN)];
  return new Float64Array(codes).map((code) => byCode[code + 1]);
}

function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Rows from the first drawn to the last, or undefined for file order. Ties in a sort keep id order. */
function drawOrder({ columns: { id, sort }, count }: Particles, style: ParticleStyle): Uint32Array | undefined {
  if (style.shuffle) {
    // A particle's place depends on its id alone, so it keeps that place as others come and go.
    const salt = scramble((style.seed ?? 0) + 1);
    return stableOrder(new Int32Array(count).map((_, row) => scramble(scramble(id ? id[row] : row) + salt)));
  }
  const byId = id && stableOrder(id);
  if (!sort) return byId?.some((row, place) => row !== place) ? byId : undefined;
  const keys = sortKeys(sort, /:desc$/i.test(style.sort ?? ''));
  return byId ? stableOrder(keys.map((_, place) => keys[byId[place]])).map((place) => byId[place]) : stableOrder(keys);
}

export function inDrawOrder(particles: Particles, style: ParticleStyle): Particles['columns'] {
  const order = drawOrder(particles, style);
  return order ? pickRows(particles.columns, order) : particles.columns;
}

export function describeOrder({ id, sort }: Roles, style: ParticleStyle): string {
  if (style.shuffle) return `shuffled with seed ${style.seed ?? 0}`;
  return sort ? `by ${style.sort}` : id ? `by ${id.name}` : 'as in the file';
}
