/** A trajectory's frames as particles: columns by their role, without the rows that cannot be drawn. */

import { inputError } from '../../core/errors.js';
import { usableMemory } from '../../core/host.js';
import { clamp, sum, type Span } from '../../core/math.js';
import { pause, readAhead } from '../../core/pace.js';
import { allocate, overRows, POOL, task } from '../../core/parallel.js';
import { countUnusable } from '../../core/range.js';
import { compareResults, type StageCheck } from '../../core/stages.js';
import type { Vector } from '../../core/vector.js';
import { alongAxes, cellAxesOf } from '../../data/cell.js';
import { arrayOf, gatherRows, isLabels, mapLabels, type Column, type Numbers } from '../../data/column.js';
import type { Field } from '../../data/field.js';
import { joinKept, selectRows, type Frame } from '../../data/frame.js';
import { parseNumber } from '../../data/spellings.js';
import type { ColumnRequest, Schema, Trajectory } from '../../data/trajectory.js';
import { referenceBackend, type Backend } from '../../gpu/backend.js';
import { applyMapping, type Mappings } from './mappings.js';
import { DENSITY, type OwnRole, type Role, type Roles } from './roles.js';

const MEASURES = ['x', 'y', 'z', 'radius', 'alpha', 'weight'] as const;
export const NUMERIC_ROLES: readonly Role[] = [...MEASURES, 'red', 'green', 'blue', 'id', 'vx', 'vy', 'vz'];
/** A frame that lacks one of these columns can still be drawn. */
const OPTIONAL_ROLES: readonly Role[] = ['color', 'red', 'green', 'blue', 'element', 'id', 'altloc', 'ion', 'listed'];

type RoleColumns = Record<'x' | 'y', Numbers> &
  Partial<
    Record<
      'z' | 'radius' | 'alpha' | 'red' | 'green' | 'blue' | 'id' | 'weight' | 'ion' | 'listed' | `v${'x' | 'y' | 'z'}`,
      Numbers
    > &
      Record<'color' | 'element' | 'kind' | 'sort' | 'altloc', Column>
  > &
  Record<OwnRole, Column>;

export interface Particles extends Omit<Frame, 'columns'> {
  /** The number of rows that were left out because a position, the radius or the opacity is missing. */
  readonly dropped: number;
  /** Each particle's row in the trajectory's frame, if any rows were dropped. */
  readonly frameRows?: Uint32Array;
  readonly columns: Readonly<RoleColumns>;
}

export function nearestRow({ count, columns: { x, y, z = x } }: Particles, [a, b, c]: Vector): number {
  let nearest = 0;
  let least = Infinity;
  for (let row = 0; row < count; row++) {
    const square = (x[row] - a) ** 2 + (y[row] - b) ** 2 + (z[row] - c) ** 2;
    if (square >= least) continue;
    nearest = row;
    least = square;
  }
  return nearest;
}

/** Counts the rows that can be drawn, and lists them if there is a list. */
export const findDrawable = task(
  import.meta.url,
  'findDrawable',
  ({ first, end }: Span, measures: readonly (readonly [Numbers, number])[], rows: Uint32Array | undefined) => {
    let marks: Uint8Array | undefined;
    for (const [values, least] of measures) {
      if (countUnusable(values.subarray(first, end), least < 0 ? -Infinity : -Number.MIN_VALUE) === 0) continue;
      for (let i = first; i < end; i++) {
        if (values[i] >= least && values[i] < Infinity) continue;
        marks ??= new Uint8Array(end - first);
        marks[i - first] = 1;
      }
    }
    if (!marks && !rows) return { first, kept: end - first };
    let kept = 0;
    for (let i = first; i < end; i++) {
      if (rows) rows[first + kept] = i;
      kept += 1 - (marks?.[i - first] ?? 0);
    }
    return { first, kept };
  },
);

/** Returns the rows that can be drawn, or undefined if all can. */
async function drawableRows(columns: RoleColumns, total: number): Promise<Uint32Array | undefined> {
  const measures = MEASURES.flatMap((role) =>
    columns[role] ? [[columns[role], role === 'radius' || role === 'weight' ? 0 : -Number.MAX_VALUE] as const] : [],
  );
  if (sum((await overRows(findDrawable, total, measures, undefined)).map(({ kept }) => kept)) === total)
    return undefined;
  const rows = allocate(Uint32Array, total);
  return joinKept(rows, await overRows(findDrawable, total, measures, rows));
}

/** Returns a frame's particles, from its columns by role, without the rows that cannot be drawn. */
async function keepDrawable(frame: Frame, columns: RoleColumns): Promise<Particles> {
  const rows = await drawableRows(columns, frame.count);
  if (!rows) return { ...frame, columns, dropped: 0 };
  const picked = await gatherRows(Object.values(columns), rows);
  return {
    ...(await selectRows({ ...frame, columns: new Map() }, rows)),
    columns: Object.fromEntries(Object.keys(columns).map((role, i) => [role, picked[i]])) as RoleColumns,
    dropped: frame.count - rows.length,
    frameRows: rows,
  };
}

const MOST_FRAMES_AHEAD = 64;
let budget: number | undefined;

/**
 * Returns the bytes of columns that one scene may keep in memory. Frames beyond that are read again when they are
 * drawn.
 */
function memoryBudget(): number {
  return (budget ??= Math.min(2 ** 31, usableMemory() / 4));
}

function bytesOf({ columns, source, frameRows }: Particles): number {
  const arrays = [...new Set(Object.values(columns))].map(arrayOf);
  return sum([...arrays, source?.rows, frameRows].map((array) => array?.byteLength ?? 0));
}

export class ParticleFrames {
  /** The bytes that may still be spent on keeping frames in memory. */
  bytesLeft = memoryBudget();
  /** Called with each frame that is read and stays in memory. */
  onKept: ((particles: Particles) => void) | undefined;
  /** Whether densities take x and y to have one unit. The first frame settles it. */
  isOneSpace: boolean | undefined;
  private readonly used: readonly [Role, Field][];
  private readonly request: ColumnRequest;
  /** The first frames that fit: dropping the oldest would leave nothing for a second pass in order. */
  private readonly kept = new Map<number, Particles>();
  private last: { index: number; particles: Particles } | undefined;
  private lastCheck: { index: number; checks: StageCheck[] } | undefined;
  private readonly reading = new Map<number, Promise<Particles | undefined>>();
  private readonly droppedIn = new Map<number, number>();
  private readonly lostIn = new Map<number, Partial<Record<Role, number>>>();
  private readonly cellAxes: Vector | undefined;
  private frameBytes: number;

  constructor(
    readonly trajectory: Trajectory,
    readonly roles: Roles,
    /** Gives the column of the role that is DENSITY, from the scene's renderer or from another backend. */
    private readonly density?: (particles: Particles, backend?: Backend) => Promise<Numbers>,
    readonly mappings: Mappings = {},
    numericRoles = NUMERIC_ROLES,
  ) {
    this.used = (Object.entries(roles) as [Role, Field | undefined][]).filter(
      (entry): entry is [Role, Field] => entry[1] !== undefined && entry[1] !== DENSITY,
    );
    const needsNumbers = (field: Field) =>
      numericRoles.some((role) => roles[role] === field && typeof mappings[role] !== 'object');
    this.request = new Map(this.used.map(([, field]) => [field, needsNumbers(field) ? 'number' : 'any']));
    this.cellAxes = cellAxesOf(this.schema.fields, [roles.x, roles.y, ...(roles.z ? [roles.z] : [])]);
    this.frameBytes = 8 * this.request.size * (trajectory.typicalRows ?? Infinity);
  }

  get schema(): Schema {
    return this.trajectory.schema;
  }

  /** The number of rows that were left out of the frames read so far. */
  get dropped(): number {
    return sum([...this.droppedIn.values()]);
  }

  /** Returns how many values of the frames read so far a role's mapping had no result for. */
  lost(role: Role): number {
    return sum([...this.lostIn.values()].map((counts) => counts[role] ?? 0));
  }

  /** How many frames to have under way at once: as many as half the budget holds. Densities take the whole GPU. */
  get lead(): number {
    return this.derivedRole ? 1 : clamp(Math.floor(memoryBudget() / 2 / (1 + this.frameBytes)), 1, MOST_FRAMES_AHEAD);
  }

  /** Returns a frame's particles, or undefined past the last frame. */
  async at(index: number): Promise<Particles | undefined> {
    const known = this.kept.get(index) ?? (this.last?.index === index ? this.last.particles : undefined);
    if (known) return known;
    const reading = this.reading.get(index) ?? this.readAndKeep(index).finally(() => this.reading.delete(index));
    this.reading.set(index, reading);
    return reading;
  }

  async require(index: number): Promise<Particles> {
    const particles = await this.at(index);
    if (!particles) throw inputError(`${this.trajectory.name} has no frame ${index}`);
    return particles;
  }

  /** Yields each frame in order, with what `measure` finds in it. */
  async *each<T>(
    measure: (particles: Particles) => Promise<T>,
    signal?: AbortSignal,
  ): AsyncGenerator<{ particles: Particles; found: T }> {
    const read = async (index: number) => {
      const particles = await this.at(index);
      return particles && { particles, found: await measure(particles) };
    };
    for await (const frame of readAhead(read, () => this.lead)) {
      await pause(signal);
      signal?.throwIfAborted();
      yield frame;
    }
  }

  /** Works out a frame's analyses and densities again, by the reference. */
  async checkComputed(index: number): Promise<StageCheck[]> {
    if (this.lastCheck?.index !== index)
      this.lastCheck = {
        index,
        checks: [...((await this.trajectory.check?.(index)) ?? []), ...(await this.checkDensities(index))],
      };
    return this.lastCheck.checks;
  }

  private async checkDensities(index: number): Promise<StageCheck[]> {
    const { derivedRole, density } = this;
    if (!derivedRole || !density) return [];
    const { describeReferenceSearch } = await import('../../compute/kdtree/reference.js');
    const particles = await this.require(index);
    const listsOf = (values: Numbers) => [{ noun: 'row', width: 1, values }];
    const expected = {
      stage: derivedRole === 'color' ? 'density' : 'smoothing radii',
      method: `every row, ${describeReferenceSearch(particles.count)}`,
      lists: listsOf(await density(particles, referenceBackend())),
    };
    return [compareResults(expected, { lists: listsOf(particles.columns[derivedRole] as Numbers) })];
  }

  private get derivedRole(): Role | undefined {
    return (['color', 'radius'] as const).find((role) => this.roles[role] === DENSITY);
  }

  private async readAndKeep(index: number): Promise<Particles | undefined> {
    const particles = await this.read(index);
    if (!particles) return undefined;
    const bytes = bytesOf(particles);
    this.frameBytes = bytes;
    this.last = { index, particles };
    if (particles.dropped > 0) this.droppedIn.set(index, particles.dropped);
    if (bytes > this.bytesLeft) POOL.isStreaming = true;
    else {
      this.kept.set(index, particles);
      this.onKept?.(particles);
      this.bytesLeft -= bytes;
    }
    return particles;
  }

  private async read(index: number): Promise<Particles | undefined> {
    const stored = await this.trajectory.frame(index, this.request);
    if (!stored) return undefined;
    const frame = { ...stored, cell: stored.cell && this.cellAxes && alongAxes(stored.cell, this.cellAxes) };
    const all = Object.fromEntries(
      this.used.flatMap(([role, field]) => this.columnFor(role, field, frame, index)),
    ) as RoleColumns;
    for (const role of ['x', 'y', 'radius'] as const) {
      const mapping = this.mappings[role];
      const column = all[role];
      if (!mapping || !column) continue;
      const { values, lost } = await applyMapping(mapping, column);
      all[role] = values;
      this.lostIn.set(index, { ...this.lostIn.get(index), [role]: lost });
    }
    const particles = await keepDrawable(frame, all);
    const role = this.derivedRole;
    return role
      ? { ...particles, columns: { ...particles.columns, [role]: await this.density?.(particles) } }
      : particles;
  }

  private columnFor(role: Role, field: Field, frame: Frame, index: number): [Role, Column][] {
    const { name, warnings } = this.trajectory;
    const column = frame.columns.get(field);
    if (!column && !OPTIONAL_ROLES.includes(role))
      throw inputError(`frame ${index} of ${name} has no column "${field.name}"`);
    if (!column) {
      warnings.add(`some frames have no column "${field.name}"`);
      return [];
    }
    if (!isLabels(column) || this.request.get(field) === 'any') return [[role, column]];
    const numberOf = (label: string) => {
      const value = field.kind === 'mixed' ? parseNumber(label) : undefined;
      if (value === undefined)
        throw inputError(`${name}: column "${field.name}" holds text, and ${role} needs numbers`);
      return value;
    };
    return [[role, mapLabels(column, numberOf)]];
  }
}
