/** A table of photons or of track steps that another program has made, read a part at a time. */
import { crc32 } from 'node:zlib';
import { inputError } from '../../core/errors.js';
import { Range } from '../../core/range.js';
import { shortNumber } from '../../core/words.js';
import { isLabels, type Column, type Numbers } from '../../data/column.js';
import type { Field } from '../../data/field.js';
import type { Trajectory } from '../../data/trajectory.js';
import { fileTrajectory } from '../../formats/trajectory.js';
import type { TableSource } from './schema.js';

/** A table of more rows is not held in memory. */
const MOST_WHOLE_ROWS = 2 ** 24;

// prettier-ignore
const COLUMNS = {
  file: ['x', 'y', 'z', 'dx', 'dy', 'dz', 'wavelength', 'time', 'ex', 'ey', 'ez', 'flags', 'weight', 'event'],
  steps: ['x', 'y', 'z', 'x1', 'y1', 'z1', 'time', 'beta', 'charge', 'edep', 'event'],
} as const;
/** A photon file's columns with no names of their own are taken in the order above, up to here. */
const UNNAMED_COLUMNS = 12;
const OTHER_NAMES: Partial<Record<string, readonly string[]>> = {
  x: ['x0'],
  y: ['y0'],
  z: ['z0'],
  time: ['t'],
  event: ['event_id', 'eventid'],
};

export type TablePart = { readonly count: number } & Readonly<Record<'x' | 'y' | 'z', Numbers>> &
  Partial<Record<(typeof COLUMNS)[keyof typeof COLUMNS][number], Numbers>>;

function problemIn(part: TablePart, source: TableSource, row: number): string | undefined {
  const { event, weight, beta, edep, dx, dy, dz, wavelength } = part;
  if (event && !(Number.isInteger(event[row]) && event[row] >= 0)) return 'an event that is not a whole number from 0';
  if (weight && !(weight[row] >= 0 && weight[row] <= 1e6)) return 'a weight outside 0 to 10⁶';
  if (beta && !(beta[row] >= 0 && beta[row] <= 1 + 1e-6)) return 'a beta outside 0 to 1';
  if (edep && edep[row] < 0) return 'a negative edep';
  if (source.type === 'file' && (!(dx?.[row] || dy?.[row] || dz?.[row]) || (wavelength && wavelength[row] < 1)))
    return 'a missing value, no direction, or a wavelength under 1 nm';
  return undefined;
}

export class SourceTable {
  parts = 0;
  rows = 0;
  readonly times = new Range();
  /** A checksum of all the table's numbers. */
  checksum = 0;
  private last: { index: number; part: Promise<TablePart | undefined> } | undefined;

  private constructor(
    readonly source: TableSource,
    /** The source's place in the scene's list of sources. */
    readonly place: number,
    private readonly trajectory: Trajectory,
    private readonly fields: ReadonlyMap<string, Field>,
  ) {}

  /** Opens a table and reads it once. Throws at its first bad row. */
  static async open(
    source: TableSource,
    place: number,
    path: string,
    warn: (message: string) => void,
    mostRows = MOST_WHOLE_ROWS,
  ): Promise<SourceTable> {
    const trajectory = await fileTrajectory([{ source: path, name: path }], { mostRows });
    const { fields } = trajectory.schema;
    const isPhotons = source.type === 'file';
    const isUnnamed = isPhotons && fields.every(({ name }) => /^([xyzrgb]|column\d+)$/.test(name));
    const used = new Map(
      COLUMNS[source.type].flatMap((wanted, i) => {
        const named = [wanted, ...(OTHER_NAMES[wanted] ?? [])].flatMap((alias) =>
          fields.filter(({ name }) => name.toLowerCase() === alias),
        );
        const field = isUnnamed ? fields.slice(0, UNNAMED_COLUMNS).at(i) : named.at(0);
        return field ? [[wanted, field] as const] : [];
      }),
    );
    const missing: string[] = COLUMNS[source.type].filter(
      (name, i) => !used.has(name) && i < (source.type === 'file' && source.wavelength === undefined ? 7 : 6),
    );
    if (!isPhotons && !used.has('beta') && !used.has('edep')) missing.push('beta or edep');
    if (missing.length > 0)
      throw inputError(
        `cannot read ${path}: ${isPhotons ? 'photons' : 'steps'} need the columns ${missing.join(', ')}`,
      );
    const unused = fields.filter((field) => ![...used.values()].includes(field)).map(({ name }) => name);
    if (unused.length > 0) warn(`${path}: these columns are not used: ${unused.join(', ')}`);
    const table = new SourceTable(source, place, trajectory, used);
    const meanWeight = await table.scan(path);
    if (meanWeight < 0.999)
      warn(
        `${path}: the efficiency is the weight detected for each photon, and these weigh ${shortNumber(meanWeight)} on average`,
      );
    for (const warning of trajectory.warnings) warn(warning);
    return table;
  }

  has(column: keyof TablePart): boolean {
    return this.fields.has(column);
  }

  /** Returns a part of the table. The last part asked for is cached. */
  async part(index: number): Promise<TablePart> {
    if (this.last?.index !== index) this.last = { index, part: this.read(index) };
    return (await this.last.part) as TablePart;
  }

  private async read(index: number): Promise<TablePart | undefined> {
    const frame = await this.trajectory.frame(
      index,
      new Map([...this.fields.values()].map((field) => [field, 'number'])),
    );
    const numbersOf = (column?: Column) =>
      column && !isLabels(column) ? column : new Float32Array(frame?.count ?? 0).fill(NaN);
    const columns = [...this.fields].map(([name, field]) => [name, numbersOf(frame?.columns.get(field))]);
    return frame && ({ ...Object.fromEntries(columns), count: frame.count } as TablePart);
  }

  /** Returns the mean weight of its photons, once those above 1 are split. */
  private async scan(path: string): Promise<number> {
    let weights = 0;
    let photons = 0;
    const total = this.trajectory.isInParts ? await this.trajectory.length() : 1;
    const noun = this.source.type === 'file' ? 'photon' : 'step';

    for (; this.parts < total; this.parts++) {
      const part = await this.part(this.parts);
      const columns = [...this.fields.keys()].map((name) => part[name as 'x']);
      const refuse = (row: number, problem: string) =>
        inputError(`${path}: ${noun} ${this.rows + row + 1} has ${problem}`);
      for (const values of columns) {
        const row = values.findIndex((value) => !(Math.abs(value) < 1e12));
        if (row >= 0) throw refuse(row, 'a missing value, or one beyond 10¹²');
        this.checksum = crc32(values, this.checksum);
      }
      for (let row = 0; row < part.count; row++) {
        const problem = problemIn(part, this.source, row);
        if (problem) throw refuse(row, problem);
        weights += part.weight?.[row] ?? 1;
        photons += Math.max(1, Math.ceil(part.weight?.[row] ?? 1));
      }
      this.times.add(part.time ?? Float64Array.of(0));
      this.rows += part.count;
    }
    if (this.rows === 0) throw inputError(`${path} has no ${noun}s`);
    return weights / photons;
  }
}
