/** Turns rows of photons, of steps or of positions into spawns. */
import { inputError } from '../../core/errors.js';
import { pause } from '../../core/pace.js';
import { scramble } from '../../core/random.js';
import type { StructValue } from '../../core/struct.js';
import { add, scaled, subtract, unit, type Vector } from '../../core/vector.js';
import { figure } from '../../core/words.js';
import { EVENTS, LIGHT_SPEED, SPAWN_KINDS, type Spawn } from './layout.js';
import { nextBoundary } from './reference-boundary.js';
import { RayGrid } from './reference-rays.js';
import type { TableSource } from './schema.js';
import type { SourceTable, TablePart } from './source-table.js';
import { materialCode, materialOf } from './tables.js';
import type { World } from './world.js';
import { cherenkovLight, poisson } from './yields.js';

/** A run has at most this many rows, so that any photon is quick to find. */
const RUN_ROWS = 4096;
const MOST_RUNS = 2 ** 22;
const MOST_STEP_PHOTONS = 2 ** 31;
const ORIGINS = (1 << EVENTS.cherenkov) | (1 << EVENTS.scintillation);

/** A spawn's fields. Here `time` is absolute, and `source` is a place in the scene's list. */
export type SpawnFields = Partial<StructValue<typeof Spawn.fields>> & { readonly source: number };

/** Neighbouring rows of one event. */
export interface SpawnRun {
  readonly event: number;
  readonly photons: number;
  /** Calls `visit` for each spawn in turn. Its fields are worked out only if they are asked for. */
  each(visit: (photons: number, fields: () => SpawnFields) => void): Promise<void>;
}

/** Visits the spawns of one row. `salt` seeds a step's numbers of photons. */
type Spawner = (row: number, visit: Parameters<SpawnRun['each']>[0], salt: number) => void;

/** Returns a spawner for listed photons. One that weighs more than 1 is split into equal photons that do not. */
function photonSpawner({ source, place }: SourceTable, part: TablePart): Spawner {
  const { x, y, z, dx = x, dy = x, dz = x, ex, ey, ez, wavelength, time, weight, flags } = part;
  return (row, visit) => {
    const photons = Math.max(1, Math.ceil(weight?.[row] ?? 1));
    visit(photons, () => {
      const polarization = [ex?.[row] ?? 0, ey?.[row] ?? 0, ez?.[row] ?? 0] as const;
      return {
        source: place,
        position: [x[row], y[row], z[row]],
        direction: unit([dx[row], dy[row], dz[row]]),
        polarization: polarization.some(Boolean) ? unit(polarization) : polarization,
        wavelength: wavelength?.[row] ?? (source.type === 'file' ? source.wavelength : undefined),
        time: time?.[row],
        weight: (weight?.[row] ?? 1) / photons,
        flags: (flags?.[row] ?? 0) & ORIGINS,
      };
    });
  };
}

/** A direction that keeps a probe off the edges and axes that built shapes line up along. */
const PROBE = unit([0.53, 0.31, 0.79]);
const grids = new WeakMap<Float32Array, RayGrid>();

/** The part of a step that lies in one material. `from` and `to` are fractions of the step's length. */
interface Stretch {
  readonly from: number;
  readonly to: number;
  readonly material: number;
}

function stretchesOf(world: World, start: Vector, step: Vector): Stretch[] {
  const grid = grids.get(world.corners) ?? new RayGrid(world);
  grids.set(world.corners, grid);
  const length = Math.hypot(...step);
  const pointAt = (share: number) => add(start, scaled(step, share));
  const stretches: Stretch[] = [];
  for (let from = 0, faces: readonly number[] = []; from < 1;) {
    const ahead = length > 0 ? nextBoundary(world, grid, pointAt(from), unit(step), faces) : undefined;
    const to = ahead ? Math.min(1, from + ahead.distance / length) : 1;
    const boundary = ahead ?? nextBoundary(world, grid, pointAt((from + to) / 2), PROBE, []);
    const material = materialCode(world.scene, boundary ? boundary.before : world.scene.medium);
    const last = stretches.at(-1)?.material === material ? stretches.pop() : undefined;
    stretches.push({ from: last?.from ?? from, to, material });
    from = to;
    faces = ahead?.faces ?? [];
  }
  return stretches;
}

function stepSpawner(world: World, { source, place }: SourceTable, part: TablePart): Spawner {
  const { x, y, z, x1 = x, y1 = y, z1 = z, time, beta, charge, edep } = part;
  const { material: given, cherenkov: band } = source as Extract<TableSource, { type: 'steps' }>;
  const media = [materialOf(world.scene), ...Object.values(world.scene.materials)];
  // Nearly every step lies in one material, which takes two bytes to remember.
  const materials = new Int16Array(part.count).fill(given === undefined ? -1 : materialCode(world.scene, given));
  const crossing = new Map<number, Stretch[]>();
  function stretchesAt(row: number, start: Vector, step: Vector): Stretch[] {
    if (materials[row] >= 0) return [{ from: 0, to: 1, material: materials[row] }];
    const stretches = crossing.get(row) ?? stretchesOf(world, start, step);
    if (stretches.length === 1) materials[row] = stretches[0].material;
    else crossing.set(row, stretches);
    return stretches;
  }
  return (row, visit, salt) => {
    const start = [x[row], y[row], z[row]] as const;
    const step = subtract([x1[row], y1[row], z1[row]], start);
    const speed = Math.min(1, beta?.[row] ?? 1);
    const duration = Math.hypot(...step) / (speed || 1) / LIGHT_SPEED;
    stretchesAt(row, start, step).forEach(({ from, to, material }, turn) => {
      const direction = scaled(step, to - from);
      const light = beta && band !== false ? cherenkovLight(media[material], speed, band) : undefined;
      const means = {
        cherenkov: Math.hypot(...direction) * (charge?.[row] ?? 1) ** 2 * (light?.perMm ?? 0),
        scintillation: (to - from) * (edep?.[row] ?? 0) * (media[material].scintillation?.yield ?? 0),
      };
      for (const kind of ['cherenkov', 'scintillation'] as const) {
        if (means[kind] > MOST_STEP_PHOTONS)
          throw inputError(
            `a step makes ${figure(means[kind])} photons, which is over the limit of 2³¹: lengths are mm, and edep is MeV`,
          );
        visit(poisson(means[kind], scramble(salt + row) + SPAWN_KINDS[kind] + 4 * turn), () => ({
          ...{ direction, source: place, weight: 1, beta: speed, material },
          position: add(start, scaled(step, from)),
          time: (time?.[row] ?? 0) + from * duration,
          polarization: kind === 'cherenkov' ? light?.limits : undefined,
          duration: (to - from) * duration,
          kind: SPAWN_KINDS[kind],
          flags: 1 << EVENTS[kind],
        }));
      }
    });
  };
}

const spawners = new WeakMap<TablePart, Spawner>();

/** Cuts a table into runs. Each `pass` over it draws its own numbers of photons. */
export async function spawnRunsOf(
  world: World,
  table: SourceTable,
  seed: number,
  pass: number,
  signal?: AbortSignal,
): Promise<SpawnRun[]> {
  const saltOf = (index: number) =>
    [pass, table.place, index].reduce((salt, number) => scramble(salt + number), scramble(seed + 1));
  const open = async (index: number) => {
    const part = await table.part(index);

    const spawner =
      spawners.get(part) ??
      (table.source.type === 'file' ? photonSpawner(table, part) : stepSpawner(world, table, part));
    spawners.set(part, spawner);
    return spawner;
  };
  // Runs are made outside the loop below, so that their closures do not keep a part in memory.
  const runOf = (index: number, first: number, end: number, event: number, photons: number): SpawnRun => ({
    event,
    photons,
    async each(visit) {
      const spawner = await open(index);
      const salt = saltOf(index);
      for (let row = first; row < end; row++) spawner(row, visit, salt);
    },
  });
  const runs: SpawnRun[] = [];
  for (let index = 0; index < table.parts; index++) {
    const { count, event } = await table.part(index);
    const spawner = await open(index);
    const salt = saltOf(index);
    for (let first = 0, end = 0; first < count; first = end) {
      let photons = 0;
      for (; end < Math.min(count, first + RUN_ROWS) && event?.[end] === event?.[first]; end++)
        spawner(end, (more) => (photons += more), salt);
      runs.push(runOf(index, first, end, event?.[first] ?? 0, photons));
      if (runs.length > MOST_RUNS)
        throw inputError(
          `the event changes over the limit of 2²² times in ${table.source.file}: sort it by event, or split it`,
        );
      await pause(signal);
    }
  }
  return runs;
}

/** Returns a run for each position: an event of the scene's drawn sources, moved there. */
export function runsAt(positions: readonly Vector[], photons: number): SpawnRun[] {
  return positions.map((position, event) => ({
    event,
    photons,
    each(visit) {
      visit(photons, () => ({ source: 0, position, kind: SPAWN_KINDS.moved }));
      return Promise.resolve();
    },
  }));
}
