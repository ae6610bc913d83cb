/** One of several processes that share a run. */
import { format, parse } from 'node:path';
import type { Shard } from '../options/output.js';

/** Returns a shard's stretch of `total` things. */
export function shareOf(total: number, shard: Shard | undefined): { first: number; count: number } {
  const { index, count } = shard ?? { index: 1, count: 1 };
  const [first, end] = [index - 1, index].map((bound) => Number((BigInt(total) * BigInt(bound)) / BigInt(count)));
  return { first, count: end - first };
}

/** Puts the shard into a file's name: report.json becomes report.2-of-8.json. */
export function shardPath<Path extends string | undefined>(path: Path, shard: Shard | undefined): Path | string {
  if (path === undefined || !shard) return path;
  const { dir, name, ext } = parse(path);
  return format({ dir, name: `${name}.${shard.index}-of-${shard.count}`, ext });
}
