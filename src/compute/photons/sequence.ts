/** Which event each photon of a run is in, and which row of a table makes it. An event's photons are consecutive. */
import { inputError } from '../../core/errors.js';
import { roundUp, sum } from '../../core/math.js';
import { allocate } from '../../core/parallel.js';
import type { PhotonOptions } from '../../options/photons.js';
import { Spawn } from './layout.js';
import type { SceneFile } from './schema.js';
import type { SourceTable } from './source-table.js';
import { spawnRunsOf, type SpawnRun, type SpawnFields } from './spawners.js';
import type { Spawns } from './tally.js';
import type { World } from './world.js';

const WHOLE = 2 ** 32;
const USUAL_PHOTONS = 1e6;

/** Events are counted in order from 0, whatever their own numbers. */
export interface Sequence {
  /** The photons in a run that does not say how many. With tables, that is one pass over them all. */
  readonly usualPhotons: number;
  /** Whether photons are grouped into events. If not, the whole run is event 0. */
  readonly hasEvents: boolean;
  /** The number of events in the tables. */
  readonly listedEvents: number;
  /** Returns an event's first photon, or Infinity if there is no such event. */
  startOf(count: number): number;
  numberOf(count: number): number;
  spawnsFor?(first: number, count: number): Promise<Spawns>;
}

/** Returns the least count for which `isPast` is true. It must be true for all later counts too. */
export function firstWhere(isPast: (count: number) => boolean): number {
  let low = 0;
  let high = 1;
  while (!isPast(high - 1)) {
    low = high;
    high = 2 * high;
  }
  for (high--; low < high;) {
    const middle = Math.floor((low + high) / 2);
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function drawnSequence({ photonsPerEvent }: SceneFile): Sequence {
  const each = photonsPerEvent ?? Infinity;
  return {
    usualPhotons: photonsPerEvent ? roundUp(USUAL_PHOTONS, each) : USUAL_PHOTONS,
    hasEvents: photonsPerEvent !== undefined,
    listedEvents: 0,
    startOf: (count) => (count === 0 ? 0 : count * each),
    numberOf: (count) => count,
  };
}

type SpawnList = Pick<Spawns, 'records' | 'sources' | 'times'>;

/** The sequence of a scene with tables. After their last photon it starts again, with further events. */
export class TableSequence implements Sequence {
  readonly usualPhotons: number;
  private readonly runs: readonly SpawnRun[];
  /** Each run's first photon among the spawned ones, and then their total. */
  private readonly starts = [0];
  private readonly events: { number: number; start: number }[] = [];
  private readonly total: number;
  /** The spawned photons' share of all photons, in units of 2⁻³². */
  private readonly share: bigint;
  private whole: Promise<SpawnList> | undefined;

  constructor(
    private readonly world: World,
    runs: readonly SpawnRun[],
    readonly hasEvents: boolean,
    share = 1,
  ) {
    this.runs = runs.toSorted((a, b) => a.event - b.event);
    this.runs.forEach(({ event, photons }, i) => {
      if (event !== this.events.at(-1)?.number) this.events.push({ number: event, start: this.starts[i] });
      this.starts.push(this.starts[i] + photons);
    });
    this.total = this.starts[runs.length];
    if (this.total === 0)
      throw inputError(
        'the steps make no light: they are too faint, or below the Cherenkov threshold with no edep in a material with scintillation',
      );
    this.share = BigInt(Math.max(1, Math.round(share * WHOLE)));
    this.usualPhotons = this.startOf(this.events.length);
  }

  get listedEvents(): number {
    return this.events.length;
  }

  startOf(count: number): number {
    const { events, total, share } = this;
    const spawned = Math.floor(count / events.length) * total + events[count % events.length].start;
    return Number(((BigInt(spawned) << 32n) + share - 1n) / share);
  }

  numberOf(count: number): number {
    const { events } = this;
    return (
      Math.floor(count / events.length) * (events[events.length - 1].number + 1) + events[count % events.length].number
    );
  }

  async spawnsFor(first: number, count: number): Promise<Spawns> {
    const { total, share } = this;
    const [from, to] = [first, first + count].map((number) => Number((BigInt(number) * share) >> 32n));
    const mixing = { share: Number(share), phase: Number((BigInt(first) * share) % BigInt(WHOLE)) };
    if (to - from >= total)
      return { ...(await (this.whole ??= this.list(0, total))), ...mixing, offset: from % total, period: total };
    return { ...(await this.list(from % total, Math.max(1, to - from))), ...mixing, offset: 0, period: WHOLE - 1 };
  }

  /** Lists the spawns of `count` photons from `from` on. `count` is at most the total. */
  private async list(from: number, count: number): Promise<SpawnList> {
    const {
      runs,
      starts,
      world: { timeRange, epochs },
    } = this;
    const records = allocate(Float32Array, Spawn.words * count, true);
    const sources = allocate(Uint8Array, count, true);
    const times = allocate(Float64Array, count, true);
    const words = new Uint32Array(records.buffer);
    const { offsets } = Spawn;
    let run = firstWhere((i) => i + 1 >= runs.length || starts[i + 1] > from);
    let length = 0;
    let first = starts[run] - from;
    const add = (photons: number, fields: () => SpawnFields) => {
      if (photons > 0 && first + photons > 0 && first < count) {
        const { source, position, direction, polarization, time = 0, ...rest } = fields();
        const at = Spawn.words * length;
        for (let axis = 0; axis < 3; axis++) {
          records[at + offsets.position + axis] = position?.[axis] ?? 0;
          records[at + offsets.direction + axis] = direction?.[axis] ?? 0;
          records[at + offsets.polarization + axis] = polarization?.[axis] ?? 0;
        }
        records[at + offsets.wavelength] = rest.wavelength ?? 0;
        records[at + offsets.weight] = rest.weight ?? 0;
        records[at + offsets.beta] = rest.beta ?? 0;
        records[at + offsets.duration] = rest.duration ?? 0;
        records[at + offsets.time] = epochs ? 0 : time;
        records[at + offsets.lead] = (epochs ? time : 0) - timeRange[0];
        words[at + offsets.flags] = rest.flags ?? 0;
        words[at + offsets.kind] = rest.kind ?? 0;
        words[at + offsets.material] = rest.material ?? 0;
        words[at + offsets.first] = Math.max(0, first);
        sources[length] = source;
        times[length++] = time;
      }
      first += photons;
    };
    for (; first < count; run = (run + 1) % runs.length) if (runs[run].photons > 0) await runs[run].each(add);
    return {
      records: records.subarray(0, Spawn.words * length),
      sources: sources.subarray(0, length),
      times: times.subarray(0, length),
    };
  }
}

/** Steps draw fresh numbers of photons for at most this many passes, or rows in all. After that the numbers repeat. */
const MOST_DRAWN = { passes: 2 ** 17, rows: 2 ** 24 };

/** Returns a scene's sequence, with enough passes over its tables for the run that the options ask for. */
export async function sequenceOf(
  { world, tables }: { world: World; tables: readonly SourceTable[] },
  {
    seed = 0,
    first = 0,
    precision,
    photons = precision ? 4 / precision ** 2 : 0,
    eventCount = 0,
    signal,
  }: Omit<PhotonOptions, 'keep'> = {},
): Promise<Sequence> {
  const { sources } = world.scene;
  if (tables.length === 0) return drawnSequence(world.scene);
  const hasSteps = tables.some(({ source }) => source.type === 'steps');
  const most = hasSteps ? Math.min(MOST_DRAWN.passes, MOST_DRAWN.rows / sum(tables.map(({ rows }) => rows))) : 1;
  const runs: SpawnRun[][] = [];
  for (
    let pass = 0, events = 0, spawned = 0;
    pass === 0 || (pass < most && (events < eventCount || spawned < first + photons));
    pass++
  ) {
    let passRuns: SpawnRun[] = [];
    for (const table of tables) passRuns = passRuns.concat(await spawnRunsOf(world, table, seed, pass, signal));
    const stride = 1 + passRuns.reduce((last, { event }) => Math.max(last, event), 0);
    runs.push(passRuns.map((run) => ({ ...run, event: pass * stride + run.event })));
    events += new Set(passRuns.map(({ event }) => event)).size;
    spawned += sum(passRuns.map((run) => run.photons));
  }
  const share = sum(tables.map(({ source }) => source.share)) / sum(sources.map((source) => source.share));
  return new TableSequence(world, runs.flat(), hasSteps || tables.some((table) => table.has('event')), share);
}

/** Counts the events that start before a photon. */
export function eventsBefore(sequence: Sequence, photon: number): number {
  return firstWhere((count) => sequence.startOf(count) >= photon);
}
