import { dirname } from 'node:path';
import { compileTreeEarly } from '../compute/kdtree/gpu-tree.js';
import { treeOfCloud } from '../compute/kdtree/kdtree.js';
import { periodicNearest } from '../compute/kdtree/periodic.js';
import { brutePeriodicDistances } from '../compute/kdtree/reference.js';
import type { Neighbors } from '../compute/kdtree/searcher.js';
import { cloudOfColumns } from '../compute/kdtree/space.js';
import { inputError } from '../core/errors.js';
import { evenSample, spans } from '../core/math.js';
import { determinant } from '../core/vector.js';
import { counted, figure } from '../core/words.js';
import { packed, type Numbers } from '../data/column.js';
import type { Cell } from '../data/frame.js';
import { makeFolder, writeWhole } from '../formats/files.js';
import { requireWritableFile } from '../formats/guards.js';
import { npyHeader } from '../formats/npy.js';
import { openTrajectory } from '../formats/open.js';
import { tableType } from '../formats/tables/write.js';
import type { NeighborFlags } from '../options/commands.js';
import type { Renderer } from '../render/renderer.js';
import { readPositions } from '../scene/particles/positions.js';
import { EXIT, type ExitStatus } from './exit.js';
import { whileReading } from './progress.js';
import { withRenderer } from './renderer.js';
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

interface Search {
  readonly found: Neighbors;
  readonly isBlurred?: boolean;
  /** The first of so many points that brute force disagrees on. */
  readonly check: (points: number) => string | undefined;
}

async function search(renderer: Renderer, positions: readonly Numbers[], k: number): Promise<Search> {
  const tree = await treeOfCloud(renderer, cloudOfColumns(positions));
  const found = await tree.search({ k, hasDistances: false }).finally(() => tree.dispose());
  return { found, isBlurred: tree.blurredShare(found, k) > 0.01, check: (points) => tree.findFault(found, k, points) };
}

async function searchPeriodic(
  renderer: Renderer,
  positions: readonly Numbers[],
  k: number,
  cell: Cell,
): Promise<Search> {
  const [coordinates, dimensions] = [packed(positions), positions.length === 3 ? 3 : 2] as const;
  const found = await periodicNearest(renderer, coordinates, dimensions, cell, k);
  // The search rounds coordinates to float32.
  const rounding = 2 ** -20 * Math.hypot(...cell.origin, ...cell.edges.flat());
  const isWrong = (point: number) =>
    brutePeriodicDistances(coordinates, dimensions, cell, point, k).some(
      (distance, i) => !(Math.abs(distance - found.distances[point * k + i]) <= rounding),
    );
  const check = (points: number) => {
    const wrong = evenSample(coordinates.length / dimensions, points).find(isWrong);
    return wrong === undefined ? undefined : `point ${wrong} has other distances than brute force finds`;
  };
  return { found, check };
}

export function neighbors(flags: NeighborFlags): Promise<ExitStatus> {
  return withRenderer(
    flags,
    (open) => writeNeighbors(flags, open),
    (gpu) => compileTreeEarly(gpu, flags.k),
  );
}

async function writeNeighbors(flags: NeighborFlags, open: () => Promise<Renderer>): Promise<ExitStatus> {
  const { k, out } = flags;
  const type = tableType(out);
  const { trajectory, positions, axes, source, count, dropped, cell } = await whileReading(flags, async (onRead) => {
    const opened = await openTrajectory(flags.input, { ...flags, onRead });
    return { ...(await readPositions(opened, flags)), trajectory: opened };
  });
  const total = source?.count ?? count;

  const isPeriodic = cell?.isPeriodic.includes(true) === true && determinant(cell.edges) !== 0;
  if (flags.periodic && !isPeriodic) throw inputError(`${trajectory.name} has no periodic cell`);
  if (isPeriodic && !flags.periodic)
    trajectory.warnings.add('the cell is periodic, and neighbours across its faces are found only with --periodic');
  requireWritableFile(out);
  for (const warning of trajectory.warnings) notice(`warning: ${warning}`);
  if (dropped > 0) notice(`warning: ${counted(dropped, 'row')} with no position will have −1 for every neighbour`);

  const renderer = await open();
  const began = performance.now();
  const { found, isBlurred, check } = await (flags.periodic && cell
    ? searchPeriodic(renderer, positions, k, cell)
    : search(renderer, positions, k));
  const ms = performance.now() - began;
  if (isBlurred)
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
  const checked = Math.min(count, Math.ceil(PAIRS_CHECKED / count / (flags.periodic ? 200 : 1)));
  const fault = check(checked);
  print(fault ? `check FAILED: ${fault}` : `check passed: ${counted(checked, 'point')} against brute force`);
  return fault ? EXIT.different : EXIT.done;
}
