/** A source's tables as frames of particles: columns by their part, without the rows that cannot be drawn. */
import { inputError } from '../core/errors.js';
import {
  isLabels,
  type Column,
  type DecimalMark,
  type Field,
  type Layout,
  type Numbers,
  type Table,
  type TableSource,
} from '../formats/tables/table.js';
import { DENSITY, findField, type Role, type Roles } from './roles.js';

const MEASURES = ['x', 'y', 'z', 'radius', 'alpha'] as const;
const NUMERIC_ROLES: readonly Role[] = [...MEASURES, 'red', 'green', 'blue', 'id'];
/** A frame that lacks one of these columns can still be drawn. */
const OPTIONAL_ROLES: readonly Role[] = ['color', 'red', 'green', 'blue', 'element', 'id'];

type Columns = Record<'x' | 'y', Numbers> &
  Partial<
    Record<'z' | 'radius' | 'alpha' | 'red' | 'green' | 'blue' | 'id', Numbers> &
      Record<'color' | 'element' | 'sort', Column>
  >;

export interface Particles extends Pick<Table, 'layout' | 'step' | 'time'> {
  readonly count: number;
  /** Rows left out because a position, the radius or the opacity is missing. */
  readonly dropped: number;
  /** If any were dropped, each particle's row in the file. */
  readonly rows?: Uint32Array;
  readonly columns: Readonly<Columns>;
}

function pick(column: Column, rows: Uint32Array): Column {
  const values = isLabels(column) ? column.codes : column;
  const picked = values.slice(0, rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = values[rows[i]];
  return picked instanceof Int32Array ? { labels: isLabels(column) ? column.labels : [], codes: picked } : picked;
}

export function pickRows(columns: Readonly<Columns>, rows: Uint32Array): Columns {
  return Object.fromEntries(Object.entries(columns).map(([role, column]) => [role, pick(column, rows)])) as Columns;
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

function dropUndrawable(columns: Columns, total: number): Pick<Particles, 'columns' | 'count' | 'dropped' | 'rows'> {
  const marks = new Uint8Array(total);
  let dropped = 0;
  for (const role of MEASURES) {
    if (columns[role] && (role === 'radius' || !hasFiniteSum(columns[role])))
      dropped += markUndrawable(columns[role], role === 'radius' ? 0 : -Number.MAX_VALUE, marks);
  }
  if (dropped === 0) return { columns, count: total, dropped };
  const rows = new Uint32Array(total - dropped);
  for (let i = 0, kept = 0; i < total; i++) if (!marks[i]) rows[kept++] = i;
  return { columns: pickRows(columns, rows), count: rows.length, dropped, rows };
}

/** Reads a source any number of times. The first frame that is read settles the roles. */
export class ParticleReader {
  readonly warnings = new Set<string>();
  private settled: { roles: Roles; fields: readonly Field[] } | undefined;

  constructor(
    readonly source: TableSource,
    private readonly chooseRoles: (layout: Layout) => Roles,
    private readonly decimal?: DecimalMark,
    /** Gives the colour column, where that is DENSITY. */
    private readonly density?: (particles: Particles) => Promise<Numbers>,
  ) {}

  get roles(): Roles {
    if (!this.settled) throw inputError(`${this.source.name} holds no frames`);
    return this.settled.roles;
  }

  async *frames(): AsyncGenerator<Particles, void> {
    let frame = 0;
    let places: [Role, number][] = [];
    const select = (layout: Layout) => {
      places = this.locate(layout, frame);
      const isText = (role: Role, index: number) =>
        !NUMERIC_ROLES.includes(role) && layout.fields[index].kind !== 'number';
      // Where one column has two parts, the need for numbers comes last and wins.
      const kinds = places.map(([role, index]) => [index, isText(role, index) ? 'text' : 'number'] as const);
      return new Map(kinds.sort((a, b) => b[1].localeCompare(a[1])));
    };
    const warn = (message: string) => this.warnings.add(message);
    for await (const table of this.source.tables({ select, warn, decimal: this.decimal })) {
      frame++;
      const entries = places.map(([role, index]) => {
        const column = table.columns.get(index) as Column;
        if (!isLabels(column) || !NUMERIC_ROLES.includes(role)) return [role, column];
        throw inputError(
          `${this.source.name}: column "${table.layout.fields[index].name}" holds text, and ${role} needs numbers`,
        );
      });
      const { layout, step, time } = table;
      const particles = { layout, step, time, ...dropUndrawable(Object.fromEntries(entries) as Columns, table.count) };
      const color = this.roles.color === DENSITY ? await this.density?.(particles) : undefined;
      yield color ? { ...particles, columns: { ...particles.columns, color } } : particles;
    }
  }

  private locate(layout: Layout, frame: number): [Role, number][] {
    const { fields } = layout;
    const settled = (this.settled ??= { roles: this.chooseRoles(layout), fields });
    return (Object.entries(settled.roles) as [Role, Field | undefined][]).flatMap(([role, field]): [Role, number][] => {
      if (!field || field === DENSITY) return [];
      const place = settled.fields.indexOf(field);
      const found = fields.at(place)?.name === field.name ? fields[place] : findField(fields, field.name);
      if (found) return [[role, fields.indexOf(found)]];
      if (!OPTIONAL_ROLES.includes(role)) throw inputError(`frame ${frame} has no column "${field.name}"`);
      this.warnings.add(`some frames have no column "${field.name}"`);
      return [];
    });
  }
}
