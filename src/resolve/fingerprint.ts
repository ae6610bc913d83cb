/** A fingerprint of the files that a scene was made from. */
import { randomUUID } from 'node:crypto';
import { digestOf, fingerprint, versionOf, type Fingerprint } from '../formats/file-version.js';
import { inputVersions } from '../formats/guards.js';
import { partitionsOf } from '../formats/partitions.js';
import type { Scene } from '../scene/scene.js';
import type { Sources } from '../scene/sources.js';
import { withPaths } from './file.js';

/** Data in memory is not hashed, so it is taken to differ from all other data. */
export async function fingerprintOf({ panels }: Scene, sources: Sources): Promise<Fingerprint> {
  const paths = new Set<string>();
  const others: unknown[] = [];
  for (const { keys } of panels.flatMap(({ layers }) => layers)) {
    const named: unknown[] = keys.input === undefined ? [] : [keys.input];
    withPaths({ ...keys, input: undefined, with: undefined }, (path) => named.push(path));
    for (const input of named) {
      const files = await sources.files(input, true);
      const onDisk = files.flatMap(({ source }) => (typeof source === 'string' ? source : []));
      for (const path of onDisk) paths.add(path);
      if (onDisk.length < Math.max(1, files.length)) others.push(randomUUID());
      if (keys.concat) others.push(files.map(({ name }) => partitionsOf(name)));
    }
  }
  // A command also records the files that those refer to, and the version of each when it was first read.
  const known = new Map(
    inputVersions()
      .toReversed()
      .map((version) => [version.path, version]),
  );
  const all = [...new Set([...paths, ...[...known.keys()].sort()])];
  const { content, times } = fingerprint(all.map((path) => known.get(path) ?? versionOf(path)));
  return { content: digestOf([content, others]), times };
}
