/** Hive's partitions: folders called NAME=VALUE give the files in them a column. */
import { dirname } from 'node:path';
import { unescape } from 'node:querystring';
import { allocate } from '../core/parallel.js';
import type { Field } from '../data/field.js';
import type { StoredFrame } from './format.js';

const MISSING = '__HIVE_DEFAULT_PARTITION__';

/** Returns the name and the value of each partition that a file lies in. */
export function partitionsOf(path: string): string[][] {
  return dirname(path)
    .split(/[\\/]/)
    .map((folder) => folder.split('=').map((part) => unescape(part)))
    .filter((parts) => parts.length === 2);
}

/** Adds a column for each partition in `path`. Such columns are text, and numbers too where they can be. */
export function withPartitions(stored: StoredFrame, path: string): StoredFrame {
  const { fields } = stored.schema;
  const pairs = partitionsOf(path).filter((parts) => !fields.some(({ name }) => name === parts[0]));
  if (pairs.length === 0) return stored;
  const more = pairs.map(([name, value]): Field => ({
    name,
    kind: value === MISSING || Number.isFinite(Number(value || NaN)) ? 'mixed' : 'text',
  }));
  return {
    ...stored,
    schema: { ...stored.schema, fields: [...fields, ...more] },
    async read(selection) {
      const rows = await stored.read(new Map([...selection].filter(([place]) => place < fields.length)));
      const columns = new Map(rows.columns);
      pairs.forEach(([, value], i) => {
        const kind = selection.get(fields.length + i);
        if (kind)
          columns.set(
            fields.length + i,
            kind === 'number'
              ? allocate(Float64Array, rows.count).fill(Number(value))
              : { labels: [value], codes: allocate(Int32Array, rows.count).fill(value === MISSING ? -1 : 0) },
          );
      });
      return { ...rows, columns };
    },
  };
}
