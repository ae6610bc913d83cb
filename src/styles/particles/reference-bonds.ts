/** The rule for bonds, applied to every pair that the k-d tree lists. */
import { cloudOfColumns, squaredDistance } from '../../compute/kdtree/cloud.js';
import { eachPairWithin } from '../../compute/kdtree/pairs.js';
import { Range } from '../../core/range.js';
import type { Backend } from '../../gpu/backend.js';
import { MOST_BONDS, type BondRule, type FoundBonds } from './bond-rule.js';

export async function referenceBonds(backend: Backend, { axes, reaches, overlap }: BondRule): Promise<FoundBonds> {
  const cloud = cloudOfColumns(axes);
  const touched = new Uint32Array(cloud.count);
  const found: number[] = [];
  const within = 2.001 * new Range().add(reaches).max;
  await eachPairWithin(backend, { points: axes, within }, (a, b) => {
    const distance = Math.sqrt(squaredDistance(cloud, a, cloud, b));
    if (distance > reaches[a] + Math.min(reaches[a], reaches[b]) || ++touched[a] > MOST_BONDS) return;
    const isFinder = reaches[a] > reaches[b] || (reaches[a] === reaches[b] && a < b);
    if (isFinder && distance > overlap * (reaches[a] + reaches[b])) found.push(a, b);
  });
  const pairs = found.filter((_, at) => touched[found[at - (at % 2)]] <= MOST_BONDS);
  return { pairs: Uint32Array.from(pairs), hasCrowd: touched.some((count) => count > MOST_BONDS) };
}
