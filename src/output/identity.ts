/** Digests that tell one run from another. */
import { packageVersion } from '../core/package.js';
import { digestOf, type Fingerprint } from '../formats/file-version.js';
import type { Keys } from '../options/option.js';
import { withPaths } from '../resolve/file.js';

/**
 * Returns a description with its keys sorted and its range of frames left out. Paths may differ between machines, so
 * each becomes a number.
 */
export function canonicalDescription(description: Keys): unknown {
  const known: unknown[] = [];
  const numbered = (path: unknown) => {
    if (!known.includes(path)) known.push(path);
    return known.indexOf(path);
  };
  const sorted = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(sorted);
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
    return entries.sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, inner]) => [key, sorted(inner)]);
  };
  return sorted(withPaths({ ...description, start: undefined, stride: undefined, frames: undefined }, numbered));
}

/** Returns the digest that frames are stamped with. Runs with the same digest write the same bytes for each frame. */
export function runDigest(content: unknown, input: Fingerprint | undefined, encoding: unknown): string {
  return digestOf([packageVersion(), content, input, encoding]);
}
