/** Rows of text into columns, by wasm/rows.ts. Every text format's rows pass through here. */
import { copyValues } from '../../core/copy.js';
import { inputError } from '../../core/errors.js';
import { instantiate } from '../../core/wasm.js';
import { counted, quoted } from '../../core/words.js';
import { LabelSet } from '../../data/column.js';
import { needsOrder, type DateOrder } from '../../data/date-spellings.js';
import { isLikeRow, isMissingLabel, parseNumber, startsComment, type DecimalMark } from '../../data/spellings.js';
import type { Selection } from '../format.js';
import { cellText } from './cell-scanner.js';

export interface Dialect {
  /** A space stands for any run of spaces and tabs. */
  readonly separator: string;
  readonly decimal: DecimalMark;
  readonly dateOrder?: DateOrder;
  /** The texts that mean no value, where the user has said. */
  readonly missing?: readonly string[];
  /** For each column, the unit that stands after its numbers. */
  readonly units?: readonly (string | undefined)[];
  /** Lines that start with # are skipped. */
  readonly hasComments: boolean;
  /** Cells after the named columns are ignored instead of refused. */
  readonly allowsSurplus?: boolean;
  /** A line with one cell is the count of the block of rows under it, and is skipped. */
  readonly hasCounts?: boolean;
  /** NA is a label like any other, as it is for sodium. */
  readonly keepsAllLabels?: boolean;
}

export const SPACED: Dialect = { separator: ' ', decimal: 'point', hasComments: true, keepsAllLabels: true };

/** What to read from some rows. */
export interface RowPlan {
  readonly dialect: Dialect;
  readonly names: readonly string[];
  readonly selection: Selection;
  /** The number of rows, if a header states it. Every line that starts with # is then a comment. */
  readonly count?: number;
}

/** An array for each selected column in turn, of numbers or of the codes of labels. */
export type Targets = (Float64Array | Int32Array)[];

interface RowKernel extends Record<'COLUMNS' | 'VALUES' | 'VALUE_COUNT' | 'TEXT' | 'TEXT_BYTES', { value: number }> {
  readonly memory: WebAssembly.Memory;
  start(): void;
  configure(
    owner: number,
    columns: number,
    separator: number,
    mark: number,
    allowsSurplus?: boolean,
    hasCounts?: boolean,
    readsDates?: boolean,
  ): void;
  parse(length: number, most: number): number;
  bytesTaken(): number;
  linesTaken(): number;
  countLines(from: number, to: number): void;
}

const BATCH_ROWS = 2 ** 13;

let loaded: { kernel: RowKernel; bytes: Buffer; text: Buffer; values: Float64Array; columns: Int32Array } | undefined;
/** The parser that the kernel is working for. */
let current: RowParser;
let parsers = 0;

/** Returns this thread's kernel, and views of its memory. */
export function rowKernel(): NonNullable<typeof loaded> {
  if (loaded) return loaded;
  const kernel = instantiate('rows', {
    meaningOf: (start: number, end: number, column: number) =>
      current.meaningOf(cellText(rowKernel().bytes, start, end), column),
    isComment: (start: number, end: number) =>
      current.isComment(rowKernel().bytes.toString('latin1', start, Math.min(end + 1, start + 200))),
    refuseRow: (cells: number) => current.refuseRow(cells),
    refuseLength: () => current.refuseLength(),
  }) as RowKernel;
  kernel.start();
  const { buffer } = kernel.memory;
  loaded = {
    kernel,
    bytes: Buffer.from(buffer),
    text: Buffer.from(buffer, kernel.TEXT.value, kernel.TEXT_BYTES.value),
    values: new Float64Array(buffer, kernel.VALUES.value, kernel.VALUE_COUNT.value),
    columns: new Int32Array(buffer, kernel.COLUMNS.value),
  };
  return loaded;
}

/** Returns the end of a message that says why a text may have failed as a number. */
function hintFor(text: string, columnName: string, { decimal, dateOrder }: Dialect): string {
  if (needsOrder(text))
    return dateOrder ? `, or a date with the ${dateOrder === 'dmy' ? 'day' : 'month'} first` : ', or a date';
  if (parseNumber(text, decimal === 'point' ? 'comma' : 'point') !== undefined) return ` with a decimal ${decimal}`;
  return text === columnName ? ': the header is repeated' : '';
}

export class RowParser {
  count = 0;
  /** The number of comments that might be rows. */
  hiddenRows = 0;
  /** The labels of each text column. */
  readonly labels: ReadonlyMap<number, LabelSet>;
  private readonly number = ++parsers;

  /** `line` is the number of lines before the rows. */
  constructor(
    private readonly plan: RowPlan,
    public line: number,
  ) {
    this.labels = new Map(
      [...plan.selection].flatMap(([column, kind]) => (kind === 'text' ? [[column, new LabelSet()]] : [])),
    );
  }

  /**
   * Takes rows from the first `length` bytes of the kernel's text until it has `most` in all, and returns the bytes
   * taken. It stops early at a row whose quotes run on. `targetsFor` gives columns with room for so many rows.
   */
  parse(length: number, most: number, targetsFor: (rows: number) => Targets): number {
    const { kernel, values, columns } = rowKernel();
    const { dialect, names, selection } = this.plan;
    const batch = Math.min(BATCH_ROWS, Math.floor(values.length / Math.max(1, selection.size)));
    // The kernel has a code for each column: 0 to skip it, or else 1 + the place in `values` where its batch starts.
    // The code is negated for a column of text.
    columns.fill(0, 0, names.length);
    for (const [slot, [column, kind]] of [...selection].entries())
      if (column < names.length) columns[column] = (kind === 'text' ? -1 : 1) * (1 + slot * batch);
    const mark = dialect.decimal === 'comma' ? ',' : '.';
    kernel.configure(
      this.number,
      names.length,
      dialect.separator.charCodeAt(0),
      mark.charCodeAt(0),
      dialect.allowsSurplus,
      dialect.hasCounts,
      // A date may be one of the texts that the user has called missing.
      dialect.missing === undefined,
    );
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    current = this;
    for (let rows; (rows = kernel.parse(length, Math.min(batch, most - this.count))) > 0; this.count += rows) {
      for (const [slot, target] of targetsFor(this.count + rows).entries())
        copyValues(values.subarray(slot * batch, slot * batch + rows), target, this.count);
    }
    this.line += kernel.linesTaken();
    return kernel.bytesTaken();
  }

  meaningOf(text: string, column: number): number {
    const { dialect, names } = this.plan;
    const { decimal, dateOrder, missing, keepsAllLabels } = dialect;
    const labels = this.labels.get(column);
    const isMissing = missing ? text === '' || missing.includes(text) : isMissingLabel(text) && !keepsAllLabels;
    if (labels) return isMissing ? -1 : labels.codeOf(text);
    if (isMissing) return NaN;
    const unit = dialect.units?.[column];
    const value = parseNumber(unit && text.endsWith(unit) ? text.slice(0, -unit.length) : text, decimal, dateOrder);
    if (value !== undefined) return value;
    const hint = hintFor(text, names[column], dialect);
    throw inputError(
      `${this.place()}, column ${column + 1} (${names[column]}): ${quoted(text)} is not a number${hint}`,
    );
  }

  isComment(line: string): boolean {
    const { dialect, count } = this.plan;
    if (!dialect.hasComments || !(count !== undefined || startsComment(line))) return false;
    if (isLikeRow(line.trim())) this.hiddenRows++;
    return true;
  }

  refuseRow(cells: number): never {
    throw inputError(`${this.place()} has ${counted(cells, 'column')} where ${this.plan.names.length} are expected`);
  }

  refuseLength(): never {
    throw inputError(`${this.place()} is longer than the limit of 1 MiB`);
  }

  private place(): string {
    return `line ${this.line + rowKernel().kernel.linesTaken() + 1}`;
  }
}
