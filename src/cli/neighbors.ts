import { dirname } from 'node:path';
import { spans } from '../core/math.js';
import { counted, figure } from '../core/words.js';
import { makeFolder, writeWhole } from '../formats/files.js';
import { requireWritableFile } from '../formats/guards.js';
import { npyHeader } from '../formats/npy.js';
import { tableType } from '../formats/tables/write.js';
import { readPositions } from '../particles/positions.js';
import type { ColumnOptions } from '../particles/style.js';
import { openFiles } from '../pipelines/circles/particle-scene.js';
import { buildKdTree } from '../pipelines/kd-tree.js';
import { withRenderer, type DrawFlags } from './draw.js';
import { EXIT, type ExitStatus } from './exit.js';
import { notice, print } from './text.js';

export interface NeighborFlags extends ColumnOptions, Pick<DrawFlags, 'renderer' | 'adapter' | 'check' | 'quiet'> {
  input: string;
  k: number;
  out: string;
}

/** Brute force takes a few seconds over this many pairs. */
const PAIRS_CHECKED = 4e8;

/** In the file's own rows. One that has no position has −1 for every neighbour. */
function byRow(indices: Uint32Array, k: number, rows: Uint32Array | undefined, total: number): Int32Array {
  if (!rows) return new Int32Array(indices.buffer);
  const table = new Int32Array(total * k).fill(-1);
  indices.forEach((index, i) => (table[rows[Math.floor(i / k)] * k + (i % k)] = rows[index]));
  return table;
}

function* csvOf(table: Int32Array, k: number): Generator<string> {
  for (const { first, count } of spans(table.length / k, 2 ** 14)) {
    yield Array.from(
      { length: count },
      (_, i) => `${table.subarray((first + i) * k, (first + i + 1) * k).join()}\n`,
    ).join('');
  }
}

export async function neighbors(flags: NeighborFlags): Promise<ExitStatus> {
  const { k, out } = flags;
  const type = tableType(out);
  const { coordinates, axes, rows, count, dropped, warnings } = await readPositions(
    await openFiles(flags.input),
    flags,
  );
  requireWritableFile(out);
  for (const warning of warnings) notice(`warning: ${warning}`);
  if (dropped > 0) notice(`warning: ${counted(dropped, 'row')} with no position will have −1 for every neighbour`);

  return withRenderer(flags, async (renderer) => {
    const began = performance.now();
    const tree = await buildKdTree(renderer, coordinates, { dimensions: axes.length === 3 ? 3 : 2 });
    const found = await tree.nearest(k).finally(() => tree.dispose());
    const ms = performance.now() - began;
    if (tree.blurredShare(found, k) > 0.01)
      notice(
        'warning: the points are close for the span that they cover, so rounding to float32 may change some neighbours',
      );
    const table = byRow(found.indices, k, rows, count + dropped);
    await makeFolder(dirname(out));
    await writeWhole(out, type === 'csv' ? csvOf(table, k) : [npyHeader("'<i4'", [count + dropped, k]), table]);
    const where = renderer.kind === 'cpu' ? 'the CPU' : renderer.adapter.name;
    if (!flags.quiet)
      print(
        `the ${k} nearest of ${counted(count, 'point')} in ${axes.join(', ')}: ${figure(ms)} ms on ${where} → ${out}`,
      );
    if (!flags.check) return EXIT.done;
    const checked = Math.min(count, Math.ceil(PAIRS_CHECKED / count));
    const fault = tree.findFault(found, k, checked);
    print(fault ? `check FAILED: ${fault}` : `check passed: ${counted(checked, 'point')} against brute force`);
    return fault ? EXIT.different : EXIT.done;
  });
}
