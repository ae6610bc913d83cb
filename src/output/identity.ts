/** Digests that tell one run from another. */
import { packageVersion } from '../core/package.js';
import { digestOf, type Fingerprint } from '../formats/file-version.js';
import type { Keys } from '../options/option.js';
import { withPaths } from '../resolve/file.js';

/** What a settled description says of each frame. Paths may differ between machines, so each becomes a number. */
export function canonicalDescription(description: Keys): unknown {
  const known: unknown[] = [];
  const numbered = (path: unknown) => (known.includes(path) ? known.indexOf(path) : known.push(path) - 1);
  const sorted = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(sorted);
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
    return entries.sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, inner]) => [key, sorted(inner)]);
  };
  return sorted(withPaths({ ...description, start: undefined, stride: undefined, frames: undefined }, numbered));
}

/** The same for all runs whose frames of one number have the same bytes. */
export function runDigest(look: unknown, input: Fingerprint | undefined, manner: unknown): string {
  return digestOf([packageVersion(), look, input, manner]);
}
