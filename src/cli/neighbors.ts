/** `render neighbors`: writes each point's nearest others, or those within a distance. */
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
import { allocate, overRows } from '../core/parallel.js';
import { Range } from '../core/range.js';
import { counted, figure } from '../core/words.js';
import type { Numbers } from '../data/column.js';
import { areDegrees } from '../data/column-names.js';
import { findField } from '../data/field.js';
import type { Cell } from '../data/frame.js';
import type { Trajectory } from '../data/trajectory.js';
import { requireWritableFile } from '../formats/guards.js';
import { tableType, writeMatrix } from '../formats/tables/write.js';
import { deviceName } from '../output/report.js';
import type { Renderer } from '../render/renderer.js';
import { readPositions } from '../scene/particles/positions.js';
import { openTrajectory } from '../scene/rows/open.js';
import type { NeighborFlags } from './commands.js';
import { EXIT, type ExitStatus } from './exit.js';
import { periodicCell } from './periodic-cell.js';
import { whileReading } from './progress.js';
import { withRenderer } from './renderer.js';
import { notice, print } from './text.js';

/** The cost of one pair of points when a neighbourhood is checked, as a multiple of its cost when the k nearest are. */
const PAIR_COSTS = { open: 15, periodic: 70 };

type Positions = Awaited<ReturnType<typeof readPositions>>;

/** The space in which distances are measured: a periodic cell, the sphere, or else open space. */
interface Space {
  readonly cell: Cell | undefined;
  readonly isOnSphere: boolean;
}

interface Search {
  readonly table: NeighborTable;
  /** Compares some of the queries with brute force. */
  readonly check: () => Promise<{ checked: number; problem?: string }>;
}

/**
 * Renumbers a table by the rows of the files. A row that was left out has −1 for every neighbour. Where the cell was
 * copied, a row has the neighbours of its copy that is nearest to the middle.
 */
function byRow(found: NeighborTable, points: Positions, queries: Positions): NeighborTable {
  const { source, positions } = queries;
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

/** Reads the queries from the columns that have the names of the points' axes, or else from their usual columns. */
async function readQueries(path: string, { axes }: Positions, flags: NeighborFlags): Promise<Positions> {
  const { decimal, dateOrder, encoding, missing } = flags;
  const trajectory = await openTrajectory(path, { decimal, dateOrder, encoding, missing });
  const [x, y, z = 'none'] = axes;
  const columns = axes.every((name) => findField(trajectory.schema.fields, name)) ? { x, y, z } : {};
  // Queries that have several frames are taken from the same one as the points.
  const start = flags.start !== undefined && (await trajectory.frame(1, new Map())) ? flags.start : undefined;
  const queries = await readPositions(trajectory, { ...columns, start });
  for (const warning of trajectory.warnings) notice(`warning: ${warning}`);
  if (queries.axes.length === axes.length) return queries;
  throw inputError(`the points are in ${axes.join(', ')}, and the queries in ${queries.axes.join(', ')}`);
}

function chooseSpace(trajectory: Trajectory, { axes, cell: stated }: Positions, flags: NeighborFlags): Space {
  const { box } = flags;
  if (typeof box === 'object' && box.at(2) && axes.length < 3)
    throw inputError(
      `--box has three sides, and the points are only in ${axes.join(', ')}: --z names their third column`,
    );
  const cell = periodicCell(trajectory, stated, axes.length, flags);
  if (flags.periodic && !cell)
    throw inputError(`${trajectory.name} has no periodic cell in ${axes.join(', ')}: --box gives one`);
  const isMap = trajectory.schema.isGeographic ? flags.x === undefined : areDegrees(axes[0], axes[1]);
  return { cell, isOnSphere: isMap && axes.length === 2 && !cell };
}

/** Finds the neighbours that the flags ask for. On the sphere, the table's distances are chords of the unit sphere. */
function search(
  renderer: Renderer,
  points: Positions,
  queries: Positions | undefined,
  { cell, isOnSphere }: Space,
  { k, within, distances }: NeighborFlags,
): Promise<Search> {
  const placed = ({ positions }: Positions) => (isOnSphere ? onUnitSphere(positions) : positions);
  const request = {
    points: placed(points),
    queries: queries && placed(queries),
    k,
    within: isOnSphere && within !== undefined ? chordOfArc(within) : within,
    cell,
  };
  return k !== undefined && within === undefined && !cell
    ? searchNearest(renderer, request.points, request.queries, k, distances !== undefined)
    : searchNeighborhood(renderer, request);
}

/**
 * Says what was searched for, such as "the 8 nearest of 100 points in x, y". `width` is the length of the longest row.
 */
function describeSearch(
  count: number,
  axes: readonly string[],
  width: number,
  space: Space,
  { k, within }: NeighborFlags,
): string {
  const number = k === undefined ? `up to ${counted(width, 'neighbour')}` : `the ${k} nearest`;
  const reach = within === undefined ? '' : ` within ${within}`;
  const words = `${number}${reach} of ${counted(count, 'point')} in ${axes.join(', ')}`;
  if (space.isOnSphere) return `${words}, on the sphere in degrees of arc`;
  return space.cell ? `${words}, across the periodic cell` : words;
}

async function writeNeighbors(out: string, flags: NeighborFlags, open: () => Promise<Renderer>): Promise<ExitStatus> {
  const [trajectory, points] = await whileReading(flags, async (onRead) => {
    const opened = await openTrajectory(flags.input, { ...flags, onRead });
    return [opened, await readPositions(opened, flags)] as const;
  });
  const queries = flags.queries === undefined ? undefined : await readQueries(flags.queries, points, flags);
  const { count, dropped } = queries ?? points;
  const space = chooseSpace(trajectory, points, flags);
  const targets = [out, flags.distances].filter((path) => path !== undefined);
  if (new Set(targets.map(requireWritableFile)).size < targets.length)
    throw inputError(`two outputs are both called ${out}`);
  for (const warning of trajectory.warnings) notice(`warning: ${warning}`);
  if (dropped > 0) notice(`warning: ${counted(dropped, 'row')} with no position will have −1 for every neighbour`);

  const renderer = await open();
  const began = performance.now();
  const { table, check } = await search(renderer, points, queries, space, flags);
  const ms = performance.now() - began;

  const { indices, distances, width } = byRow(table, points, queries ?? points);
  await writeMatrix(out, indices, width);
  if (flags.distances !== undefined)
    await writeMatrix(flags.distances, space.isOnSphere ? distances.map(arcOfChord) : distances, width);
  if (!flags.quiet) {
    const what = describeSearch(count, points.axes, width, space, flags);
    print(`${what}: ${figure(ms)} ms on ${deviceName(renderer.kind, renderer.adapter)} → ${targets.join(' and ')}`);
  }
  if (!flags.check) return EXIT.done;
  const { checked, problem } = await check();
  print(problem ? `check FAILED: ${problem}` : `check passed: ${counted(checked, 'point')} against brute force`);
  return problem ? EXIT.different : EXIT.done;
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
  return withRenderer(flags, (open) => writeNeighbors(out, flags, open), {
    onOpen: (gpu) => (k === undefined ? undefined : compileTreeEarly(gpu, k)),
  });
}
