import { dirname } from 'node:path';
import { buildKdTree } from '../compute/kdtree/kdtree.js';
import { spans } from '../core/math.js';
import { counted, figure } from '../core/words.js';
import { makeFolder, writeWhole } from '../formats/files.js';
import { requireWritableFile } from '../formats/guards.js';
import { npyHeader } from '../formats/npy.js';
import { openTrajectory } from '../formats/open.js';
import { tableType } from '../formats/tables/write.js';
import type { NeighborFlags } from '../options/commands.js';
import { readPositions } from '../scene/particles/positions.js';
import { withRenderer } from './draw.js';
import { EXIT, type ExitStatus } from './exit.js';
import { notice, print } from './text.js';

/** Brute force takes a few seconds over this many pairs. */
const PAIRS_CHECKED = 4e8;

/**
 * In the file's own rows. One that was left out has −1 for every neighbour. With copies of the cell, a row has the
 * neighbours of its middle copy, which has others on most sides.
 */
function byRow(indices: Uint32Array, k: number, rows: Uint32Array | undefined, total: number): Int32Array {
  if (!rows) return new Int32Array(indices.buffer);
  const [copies, seen] = [new Uint32Array(total), new Uint32Array(total)];
  for (const row of rows) copies[row]++;
  const table = new Int32Array(total * k).fill(-1);
  rows.forEach((row, point) => {
    if (seen[row]++ !== copies[row] >> 1) return;
    for (let i = 0; i < k; i++) table[row * k + i] = rows[indices[point * k + i]];
  });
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
  const trajectory = await openTrajectory(flags.input, flags);
  const { coordinates, axes, source, count, dropped } = await readPositions(trajectory, flags);
  const total = source?.count ?? count;
  requireWritableFile(out);
  for (const warning of trajectory.warnings) notice(`warning: ${warning}`);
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
    const table = byRow(found.indices, k, source?.rows, total);
    await makeFolder(dirname(out));
    await writeWhole(out, type === 'csv' ? csvOf(table, k) : [npyHeader("'<i4'", [total, k]), table]);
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
