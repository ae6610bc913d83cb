/** GROMACS's format of fixed columns: for each frame a title, a count, the atoms and the box. */
import { inputError } from '../../core/errors.js';
import { inOrder, onWorker, task } from '../../core/parallel.js';
import { counted, quoted } from '../../core/words.js';
import { joinColumns } from '../../data/column.js';
import { cellOfEdges } from '../../data/frame.js';
import { cutShort } from '../binary.js';
import { ByteReader } from '../bytes.js';
import { frameOf, scaleColumns, spellTime, together } from '../columns.js';
import { readStored, type FileVersion } from '../file-version.js';
import type { ReadOptions, Selection, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { parseCount } from '../text/frames.js';
import { LineIndex, type TextPiece } from '../text/line-index.js';
import { IN_ANGSTROMS } from './atoms.js';
import { FixedRows, fixedSources, type FixedColumns } from './fixed-rows.js';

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

/** Parses some columns of a piece of a frame's rows. */
export const parseGroPiece = task(
  import.meta.url,
  'parseGroPiece',
  (version: FileVersion, { start, end, line, filled }: TextPiece, firstRow: string, names: readonly string[]) => {
    const rows = FixedRows.of(readStored(version, start, end - start), line, filled, isFilled);
    const columns = columnsLike(firstRow);
    return names
      .map((name) => columns[name])
      .map((column) => ('text' in column ? column.text(rows) : column.number(rows)));
  },
  'read',
);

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
    if (!pieces) await reader.skipFilledLines(count);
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
    const load = together(() => FixedRows.read(file, { start, end, line }, count, isFilled));
    const frame = frameOf(about, fixedSources(columnsLike(firstRow), load));
    const readPieces = async (selection: Selection) => {
      const places = [...selection.keys()];
      const names = places.map((place) => frame.schema.fields[place].name);
      const parse = (piece: TextPiece) =>
        onWorker(parseGroPiece, [file.version as FileVersion, piece, firstRow, names], options.signal);
      const parts = await inOrder(pieces?.map(parse) ?? []);
      return { count, columns: new Map(places.map((place, i) => [place, joinColumns(parts.map((part) => part[i]))])) };
    };
    yield pieces ? { ...frame, read: readPieces } : frame;
  }
}
