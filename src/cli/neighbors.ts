import { dirname } from 'node:path';
import { cloudOfColumns } from '../compute/kdtree/cloud.js';
import { compileTreeEarly } from '../compute/kdtree/gpu-tree.js';
import { treeOfCloud } from '../compute/kdtree/kdtree.js';
import {
  emptyTable,
  findNeighborhood,
  measureNeighbors,
  type Neighborhood,
  type NeighborTable,
} from '../compute/kdtree/neighborhood.js';
import { nearestMismatch, queriesForBruteForce } from '../compute/kdtree/reference.js';
import { matchesBruteForce } from '../compute/kdtree/reference-neighborhood.js';
import { arcOfChord, chordOfArc, onUnitSphere } from '../compute/kdtree/sphere.js';
import { inputError } from '../core/errors.js';
import { spans } from '../core/math.js';
import { allocate, overRows } from '../core/parallel.js';
import { Range } from '../core/range.js';
import { counted, figure } from '../core/words.js';
import type { Numbers } from '../data/column.js';
import { areDegrees } from '../data/column-names.js';
import { findField } from '../data/field.js';
import { makeFolder, writeWhole } from '../formats/files.js';
import { requireWritableFile } from '../formats/guards.js';
import { npyHeader } from '../formats/npy.js';
import { openTrajectory } from '../scene/rows/open.js';
import { tableType } from '../formats/tables/write.js';
import type { Renderer } from '../render/renderer.js';
import { readPositions } from '../scene/particles/positions.js';
import type { NeighborFlags } from './commands.js';
import { EXIT, type ExitStatus } from './exit.js';
import { periodicCell } from './periodic-cell.js';
import { whileReading } from './progress.js';
import { withRenderer } from './renderer.js';
import { notice, print } from './text.js';

/** What a pair of points costs the check of a neighbourhood, beside the plainest search. */
const PAIR_COSTS = { open: 15, periodic: 70 };

type Positions = Awaited<ReturnType<typeof readPositions>>;

interface Search {
  readonly table: NeighborTable;
  /** Compares some of the queries with brute force. */
  readonly check: () => Promise<{ checked: number; problem?: string }>;
}

/**
 * In the files' own rows. One that was left out has −1 for every neighbour. With copies of the cell, a row has the
 * neighbours of the copy that is nearest to the middle.
 */
function byRow(found: NeighborTable, points: Positions, { source, positions }: Positions): NeighborTable {
  const { width } = found;
  const rows = points.source?.rows;
  const indices = rows ? found.indices.map((index) => (index < 0 ? -1 : rows[index])) : found.indices;
  if (!source) return { ...found, indices };
  const least = new Float64Array(source.count).fill(Infinity);
  const table = emptyTable(source.count, width);
  const middles = positions.map((values) => new Range().add(values).middle);
  source.rows.forEach((row, query) => {
    const distance = Math.hypot(...positions.map((values, axis) => values[query] - middles[axis]));
    if (distance >= least[row]) return;
    least[row] = distance;
    table.indices.set(indices.subarray(query * width, (query + 1) * width), row * width);
    table.distances.set(found.distances.subarray(query * width, (query + 1) * width), row * width);
  });
  return table;
}

function* csvOf(values: Int32Array | Float64Array, width: number): Generator<string> {
  for (const { first, count } of spans(values.length / width, 2 ** 14))
    yield Array.from(
      { length: count },
      (_, i) => `${values.subarray((first + i) * width, (first + i + 1) * width).join()}\n`,
    )
      .join('')
      .replaceAll('Infinity', 'inf');
}

async function writeTable(path: string, values: Int32Array | Float64Array, width: number): Promise<void> {
  const header = npyHeader(values instanceof Int32Array ? "'<i4'" : "'<f8'", [values.length / width, width]);
  await makeFolder(dirname(path));
  await writeWhole(path, tableType(path) === 'csv' ? csvOf(values, width) : [header, values]);
}

async function searchNearest(
  renderer: Renderer,
  points: readonly Numbers[],
  queries: readonly Numbers[] | undefined,
  k: number,
  hasDistances: boolean,
): Promise<Search> {
  const cloud = cloudOfColumns(points);
  const request = { k, queries: queries && cloudOfColumns(queries), hasDistances: false };
  const tree = await treeOfCloud(renderer, cloud);
  const found = await tree.search(request).finally(() => tree.dispose());
  const distances = allocate(Float64Array, hasDistances ? found.indices.length : 0);
  if (hasDistances)
    await overRows(measureNeighbors, distances.length, points, queries ?? points, found.indices, k, distances);
  return {
    table: { width: k, indices: new Int32Array(found.indices.buffer), distances },
    check: async () => ({
      checked: queriesForBruteForce(cloud.count, found.indices.length / k).length,
      problem: await nearestMismatch(cloud, request, found.indices),
    }),
  };
}

async function searchNeighborhood(renderer: Renderer, request: Neighborhood): Promise<Search> {
  const table = await findNeighborhood(renderer, request);
  const check = () => {
    const cost = request.points[0].length * (request.cell ? PAIR_COSTS.periodic : PAIR_COSTS.open);
    const queries = queriesForBruteForce(cost, table.indices.length / table.width);
    const wrong = queries.find((query) => !matchesBruteForce(request, table, query));
    const problem = wrong === undefined ? undefined : `point ${wrong} has other neighbours than brute force finds`;
    return Promise.resolve({ checked: queries.length, problem });
  };
  return { table, check };
}

/** Queries have the points' columns by name, or else their own. */
async function readQueries(path: string, { axes }: Positions, flags: NeighborFlags): Promise<Positions> {
  const { decimal, dateOrder, encoding, missing } = flags;
  const trajectory = await openTrajectory(path, { decimal, dateOrder, encoding, missing });
  const [x, y, z = 'none'] = axes;
  const queries = await readPositions(
    trajectory,
    axes.every((name) => findField(trajectory.schema.fields, name)) ? { x, y, z } : {},
  );
  for (const warning of trajectory.warnings) notice(`warning: ${warning}`);
  if (queries.axes.length === axes.length) return queries;
  throw inputError(`the points are in ${axes.join(', ')}, and the queries in ${queries.axes.join(', ')}`);
}

export function neighbors(flags: NeighborFlags): Promise<ExitStatus> {
  const { k, within, out, distances, rdf } = flags;
  if (rdf !== undefined) {
    tableType(rdf);
    return withRenderer(flags, async (open) => (await import('./rdf.js')).writeRdf(rdf, flags, open));
  }
  if (flags.frames !== undefined)
    throw inputError('--frames is for --rdf: neighbours are found in one frame, which --start chooses');
  if (out === undefined) throw inputError('say where the neighbours go, such as --out neighbors.npy');
  if ((k ?? within) === undefined) throw inputError('say which neighbours: --k, --within or both');
  for (const path of [out, distances ?? out]) tableType(path);
  return withRenderer(
    flags,
    (open) => writeNeighbors(out, flags, open),
    (gpu) => k && compileTreeEarly(gpu, k),
  );
}

async function writeNeighbors(out: string, flags: NeighborFlags, open: () => Promise<Renderer>): Promise<ExitStatus> {
  const { k, within, periodic } = flags;
  const [trajectory, points] = await whileReading(flags, async (onRead) => {
    const opened = await openTrajectory(flags.input, { ...flags, onRead });
    return [opened, await readPositions(opened, flags)] as const;
  });
  const queries = flags.queries === undefined ? undefined : await readQueries(flags.queries, points, flags);
  const { positions, axes } = points;
  const { count, dropped } = queries ?? points;
  const { box } = flags;
  if (typeof box === 'object' && box.at(2) && axes.length < 3)
    throw inputError(
      `--box has three sides, and the points are only in ${axes.join(', ')}: --z names their third column`,
    );
  const cell = periodicCell(trajectory, points.cell, axes.length, flags);
  if (periodic && !cell)
    throw inputError(`${trajectory.name} has no periodic cell in ${axes.join(', ')}: --box gives one`);
  const isMap = trajectory.schema.isGeographic ? flags.x === undefined : areDegrees(axes[0], axes[1]);
  const isOnSphere = isMap && axes.length === 2 && !cell;
  const targets = [out, flags.distances].filter((path) => path !== undefined);
  if (new Set(targets.map(requireWritableFile)).size < targets.length)
    throw inputError(`two outputs are both called ${out}`);
  for (const warning of trajectory.warnings) notice(`warning: ${warning}`);
  if (dropped > 0) notice(`warning: ${counted(dropped, 'row')} with no position will have −1 for every neighbour`);

  const renderer = await open();
  const began = performance.now();
  const placed = (own: readonly Numbers[]) => (isOnSphere ? onUnitSphere(own) : own);
  const request = {
    points: placed(positions),
    queries: queries && placed(queries.positions),
    k,
    within: isOnSphere && within !== undefined ? chordOfArc(within) : within,
    cell,
  };
  const { table, check } = await (k !== undefined && within === undefined && !cell
    ? searchNearest(renderer, request.points, request.queries, k, flags.distances !== undefined)
    : searchNeighborhood(renderer, request));
  const ms = performance.now() - began;
  const { indices, distances, width } = byRow(table, points, queries ?? points);
  await writeTable(out, indices, width);
  if (flags.distances !== undefined)
    await writeTable(flags.distances, isOnSphere ? distances.map(arcOfChord) : distances, width);
  const where = renderer.kind === 'cpu' ? 'the CPU' : renderer.adapter.name;
  const which = [
    k === undefined ? `up to ${counted(width, 'neighbour')}` : `the ${k} nearest`,
    ...(within === undefined ? [] : [`within ${within}`]),
  ];
  const space = isOnSphere ? ', on the sphere in degrees of arc' : cell ? ', across the periodic cell' : '';
  if (!flags.quiet)
    print(
      `${which.join(' ')} of ${counted(count, 'point')} in ${axes.join(', ')}${space}: ${figure(ms)} ms on ${where} → ${targets.join(' and ')}`,
    );
  if (!flags.check) return EXIT.done;
  const { checked, problem } = await check();
  print(problem ? `check FAILED: ${problem}` : `check passed: ${counted(checked, 'point')} against brute force`);
  return problem ? EXIT.different : EXIT.done;
}
