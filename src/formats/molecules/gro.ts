/** GROMACS's format of fixed columns: for each frame a title, a count, the atoms and the box. */
import { copyValues } from '../../core/copy.js';
import { inputError } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import { allocate, inOrder, onWorker, task } from '../../core/parallel.js';
import { counted, quoted } from '../../core/words.js';
import { arrayOf, isLabels, joinLabels, type Column } from '../../data/column.js';
import { cellOfEdges } from '../../data/frame.js';
import { cutShort } from '../binary.js';
import { ByteReader } from '../bytes.js';
import { frameOf, scaleColumns, spellTime } from '../columns.js';
import { readStored, type FileVersion } from '../file-version.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { parseCount } from '../text/frames.js';
import { LineIndex, type TextPiece } from '../text/line-index.js';
import type { Targets } from '../text/row-parser.js';
import { skipManyLines } from '../text/skip-lines.js';
import { IN_ANGSTROMS } from './atoms.js';
import { FixedRows, fixedSources, parseColumns, type FixedColumns } from './fixed-rows.js';

const NUMBERS_START = 20;
const LEAST_PARALLEL_ROWS = 2 ** 11;

/** The distance between two decimal points is the width of every number. */
function widthIn(row: string): number {
  const first = row.indexOf('.', NUMBERS_START);
  return first < 0 || !row.includes('.', first + 1) ? 8 : row.indexOf('.', first + 1) - first;
}

function columnsLike(firstRow: string): FixedColumns {
  const width = widthIn(firstRow);
  const hasVelocities = firstRow.trimEnd().length > NUMBERS_START + 5 * width;
  const lengths = ['x', 'y', 'z', ...(hasVelocities ? ['vx', 'vy', 'vz'] : [])].map((name, i) => {
    const place = [NUMBERS_START + i * width, NUMBERS_START + (i + 1) * width] as const;
    const read = (rows: FixedRows) => (i < 3 ? rows.positions(place, name) : rows.numbers(place));
    return [name, { number: (rows: FixedRows) => scaleColumns([read(rows)], 10)[0] }] as const;
  });
  return {
    resid: { number: (rows) => rows.numbers([0, 5]) },
    resname: { text: (rows) => rows.texts([5, 10]) },
    name: { text: (rows) => rows.texts([10, 15]) },
    serial: { number: (rows) => rows.numbers([15, 20]) },
    // The format has no elements, but the column keeps its place for those that the names give.
    element: { text: (rows) => rows.texts([0, 0]) },
    ...Object.fromEntries(lengths),
  };
}

const isFilled = (bytes: Buffer, start: number, end: number) =>
  end - start > NUMBERS_START || bytes.toString('latin1', start, end).trim() !== '';

/** Parses some columns of a piece of a frame's rows into `targets`, and returns the labels that their codes stand for. */
export const parseGroPiece = task(
  import.meta.url,
  'parseGroPiece',
  (version: FileVersion, piece: TextPiece, firstRow: string, names: readonly string[], targets: Targets) => {
    const { start, end, line, filled } = piece;
    const rows = FixedRows.of(readStored(version, start, end - start), line, filled, isFilled);
    return parseColumns(rows, columnsLike(firstRow), names).map((column, i) => {
      copyValues(arrayOf(column), targets[i]);
      return isLabels(column) ? column.labels : [];
    });
  },
  'read',
);

async function readPieces(
  version: FileVersion,
  pieces: readonly TextPiece[],
  firstRow: string,
  names: readonly string[],
  signal?: AbortSignal,
): Promise<Column[]> {
  const count = sum(pieces.map(({ filled }) => filled));
  const columns = columnsLike(firstRow);
  const arrays = names.map((name) =>
    allocate<Targets[0]>('text' in columns[name] ? Int32Array : Float64Array, count, true),
  );
  let rows = 0;
  const parts = await inOrder(
    pieces.map(async (piece) => {
      const span = { first: rows, end: rows + piece.filled };
      rows = span.end;
      const targets = arrays.map((values) => values.subarray(span.first, span.end));
      return { ...span, labels: await onWorker(parseGroPiece, [version, piece, firstRow, names, targets], signal) };
    }),
  );
  const partsOf = (column: number) => parts.map(({ first, end, labels }) => ({ first, end, labels: labels[column] }));
  return Promise.all(
    arrays.map(async (values, i) => (values instanceof Int32Array ? joinLabels(values, partsOf(i)) : values)),
  );
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  const index = LineIndex.of(file, options);
  for (let whole = 0; ; whole++) {
    const title = (await reader.nextLine()) ?? '';
    const countLine = await reader.nextFilledLine();
    if (countLine === undefined && title.trim() === '' && whole > 0) return;
    const count = parseCount(countLine ?? '0', reader);
    const [firstRow] = (await reader.peek(256)).toString('latin1').split(/[\r\n]/);
    const start = reader.offset;
    const line = reader.line;
    const pieces = count < LEAST_PARALLEL_ROWS ? undefined : await index?.cut(reader, count);
    if (!pieces) await skipManyLines(reader, count);
    const end = reader.offset;
    const boxLine = await reader.nextFilledLine();
    const box = boxLine?.split(/\s+/).map((word) => 10 * Number(word)) ?? [];
    if (box.length < 3 && (await reader.peek(1)).length === 0) {
      cutShort(whole, options);
      return;
    }
    if (box.length < 3 || box.some(Number.isNaN))
      throw inputError(
        `line ${reader.line}: ${quoted(boxLine ?? '')} is not the box that should follow ${counted(count, 'atom')}`,
      );
    const cell = cellOfEdges([0, 3, 4, 5, 1, 6, 7, 8, 2].map((place) => box.at(place) ?? 0));
    const [time, step] = [/\bt= *([-+\d.e]+)/i, /\bstep= *(\d+)/i].map((test) => test.exec(title)?.[1]);
    const about = {
      format: 'GRO',
      nature: 'atoms',
      needsElements: true,
      notes: [IN_ANGSTROMS],
      count,
      cell,
      step,
      time: time && spellTime(Number(time)),
    } as const;
    const columns = columnsLike(firstRow);
    const parse = async (names: string[]) =>
      pieces
        ? readPieces(file.version as FileVersion, pieces, firstRow, names, options.signal)
        : parseColumns(await FixedRows.read(file, { start, end, line }, count, isFilled), columns, names);
    yield frameOf(about, fixedSources(columns, parse));
  }
}
