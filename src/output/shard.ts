/** One of several processes that share a run. */
import { format, parse } from 'node:path';
import { packageVersion } from '../core/package.js';
import { digestOf } from '../formats/file-version.js';
import type { Shard } from '../options/commands.js';

/** Flags that say where and how a run goes, and not what it makes. Paths to inputs may differ between machines too. */
const INCIDENTAL = [
  'shard',
  'out',
  'file',
  'report',
  'html',
  'quiet',
  'resume',
  'adapter',
  'hits',
  'channels',
  'mesh',
  'grid',
  'events',
  'input',
  'step',
];

/** A shard's stretch of `total` things. */
export function shareOf(total: number, shard: Shard | undefined): { first: number; count: number } {
  const { index, count } = shard ?? { index: 1, count: 1 };
  const [first, end] = [index - 1, index].map((bound) => Number((BigInt(total) * BigInt(bound)) / BigInt(count)));
  return { first, count: end - first };
}

/** report.json becomes report.2-of-8.json. */
export function shardPath<Path extends string | undefined>(path: Path, shard: Shard | undefined): Path | string {
  if (path === undefined || !shard) return path;
  const { dir, name, ext } = parse(path);
  return format({ dir, name: `${name}.${shard.index}-of-${shard.count}`, ext });
}

/** Flags that say which frames are drawn, and how they are checked or played, and change none of them. */
const SELECTING = ['start', 'stride', 'frames', 'bench', 'check', 'fps', 'renderer'];

function settingsIn(flags: object, ignored: readonly string[]): [string, unknown][] {
  const settings = Object.entries(flags).filter(([name, value]) => value !== undefined && !ignored.includes(name));
  return settings.sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The same for all shards of one run. `identity` is whatever else tells its input from another. */
export function settingsDigest(flags: object, identity: unknown): string {
  return digestOf([settingsIn(flags, INCIDENTAL), identity]);
}

/** The same for all runs whose frames of one number have the same bytes. */
export function runDigest(flags: object, identity: unknown): string {
  return digestOf([packageVersion(), settingsIn(flags, [...INCIDENTAL, ...SELECTING]), identity]);
}
