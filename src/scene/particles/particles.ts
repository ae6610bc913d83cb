/** A trajectory's frames as particles: columns by their role, without the rows that cannot be drawn. */

import { inputError } from '../../core/errors.js';
import { usableMemory } from '../../core/host.js';
import { sum } from '../../core/math.js';
import { isLabels, mapLabels, pickRows, type Column, type Numbers } from '../../data/column.js';
import type { Field } from '../../data/field.js';
import { selectRows, type Frame } from '../../data/frame.js';
import type { ColumnRequest, Schema, Trajectory } from '../../data/trajectory.js';
import { parseNumber } from '../../formats/text/cells.js';
import { DENSITY, type Role, type Roles } from './roles.js';

const MEASURES = ['x', 'y', 'z', 'radius', 'alpha'] as const;
const NUMERIC_ROLES: readonly Role[] = [...MEASURES, 'red', 'green', 'blue', 'id'];
/** A frame that lacks one of these columns can still be drawn. */
const OPTIONAL_ROLES: readonly Role[] = ['color', 'red', 'green', 'blue', 'element', 'id'];

type RoleColumns = Record<'x' | 'y', Numbers> &
  Partial<
    Record<'z' | 'radius' | 'alpha' | 'red' | 'green' | 'blue' | 'id', Numbers> &
      Record<'color' | 'element' | 'sort', Column>
  >;

export interface Particles extends Omit<Frame, 'columns'> {
  /** Rows left out because a position, the radius or the opacity is missing. */
  readonly dropped: number;
  readonly columns: Readonly<RoleColumns>;
}

export function pickParticles(columns: Readonly<RoleColumns>, rows: Uint32Array): RoleColumns {
  return Object.fromEntries(
    Object.entries(columns).map(([role, column]) => [role, pickRows(column, rows)]),
  ) as RoleColumns;
}

/** A sum is finite only if all its terms are, and is far quicker to find than the rows that are not. */
function hasFiniteSum(values: Numbers): boolean {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return Number.isFinite(total);
}

function markUndrawable(values: Numbers, least: number, marks: Uint8Array): number {
  let marked = 0;
  for (let i = 0; i < values.length; i++) {
    if (values[i] >= least && values[i] < Infinity) continue;
    marked += 1 - marks[i];
    marks[i] = 1;
  }
  return marked;
}

/** Undefined if all rows can be drawn. */
function drawableRows(columns: RoleColumns, total: number): Uint32Array | undefined {
  const marks = new Uint8Array(total);
  let dropped = 0;
  for (const role of MEASURES) {
    if (columns[role] && (role === 'radius' || !hasFiniteSum(columns[role])))
      dropped += markUndrawable(columns[role], role === 'radius' ? 0 : -Number.MAX_VALUE, marks);
  }
  if (dropped === 0) return undefined;
  const rows = new Uint32Array(total - dropped);
  for (let i = 0, kept = 0; i < total; i++) if (!marks[i]) rows[kept++] = i;
  return rows;
}

/** Bytes of columns that one scene keeps in memory. Frames beyond it are read again when they are drawn. */
function memoryBudget(): number {
  return Math.min(2 ** 31, usableMemory() / 4);
}

function bytesOf({ columns, source }: Particles): number {
  const arrays = [...new Set(Object.values(columns))].map((column) => (isLabels(column) ? column.codes : column));
  return sum([...arrays, source?.rows].map((array) => array?.byteLength ?? 0));
}

export class ParticleFrames {
  /** Tests lower this. */
  bytesLeft = memoryBudget();
  private readonly used: readonly [Role, Field][];
  private readonly request: ColumnRequest;
  /** The first frames that fit: dropping the oldest would leave nothing for a second pass in order. */
  private readonly kept = new Map<number, Particles>();
  private last: { index: number; particles: Particles } | undefined;

  constructor(
    readonly trajectory: Trajectory,
    readonly roles: Roles,
    /** Gives the colour column, where that is DENSITY. */
    private readonly density?: (particles: Particles) => Promise<Numbers>,
  ) {
    this.used = (Object.entries(roles) as [Role, Field | undefined][]).filter(
      (entry): entry is [Role, Field] => entry[1] !== undefined && entry[1] !== DENSITY,
    );
    const needsNumbers = (field: Field) => NUMERIC_ROLES.some((role) => roles[role] === field);
    this.request = new Map(this.used.map(([, field]) => [field, needsNumbers(field) ? 'number' : 'any']));
  }

  get schema(): Schema {
    return this.trajectory.schema;
  }

  /** Undefined past the last frame. */
  async at(index: number): Promise<Particles | undefined> {
    const known = this.kept.get(index) ?? (this.last?.index === index ? this.last.particles : undefined);
    const particles = known ?? (await this.read(index));
    if (known || !particles) return particles;
    this.last = { index, particles };
    if (bytesOf(particles) <= this.bytesLeft && !this.kept.has(index)) {
      this.kept.set(index, particles);
      this.bytesLeft -= bytesOf(particles);
    }
    return particles;
  }

  async require(index: number): Promise<Particles> {
    const particles = await this.at(index);
    if (!particles) throw inputError(`${this.trajectory.name} has no frame ${index}`);
    return particles;
  }

  async *all(signal?: AbortSignal): AsyncGenerator<Particles> {
    for (let index = 0, particles; (particles = await this.at(index)); index++) {
      signal?.throwIfAborted();
      yield particles;
    }
  }

  private async read(index: number): Promise<Particles | undefined> {
    const frame = await this.trajectory.frame(index, this.request);
    if (!frame) return undefined;
    const all = Object.fromEntries(
      this.used.flatMap(([role, field]) => this.columnFor(role, field, frame, index)),
    ) as RoleColumns;
    const rows = drawableRows(all, frame.count);
    const particles = rows
      ? {
          ...selectRows({ ...frame, columns: new Map() }, rows),
          columns: pickParticles(all, rows),
          dropped: frame.count - rows.length,
        }
      : { ...frame, columns: all, dropped: 0 };
    const color = this.roles.color === DENSITY ? await this.density?.(particles) : undefined;
    return color ? { ...particles, columns: { ...particles.columns, color } } : particles;
  }

  private columnFor(role: Role, field: Field, frame: Frame, index: number): [Role, Column][] {
    const { name, warnings } = this.trajectory;
    const column = frame.columns.get(field);
    if (!column && !OPTIONAL_ROLES.includes(role))
      throw inputError(`frame ${index} of ${name} has no column "${field.name}"`);
    if (!column) warnings.add(`some frames have no column "${field.name}"`);
    if (!column || !isLabels(column) || this.request.get(field) === 'any') return column ? [[role, column]] : [];
    const numberOf = (label: string) => {
      const value = field.kind === 'mixed' ? parseNumber(label) : undefined;
      if (value === undefined)
        throw inputError(`${name}: column "${field.name}" holds text, and ${role} needs numbers`);
      return value;
    };
    return [[role, mapLabels(column, numberOf)]];
  }
}
