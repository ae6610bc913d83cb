/** GROMACS's format of fixed columns: for each frame a title, a count, the atoms and the box. */
import { inputError } from '../../core/errors.js';
import { counted, quoted } from '../../core/words.js';
import { cellOfEdges } from '../../data/frame.js';
import { cutShort } from '../binary.js';
import { ByteReader } from '../bytes.js';
import { frameOf, scaleColumns, spellTime, together } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { parseCount } from '../text/frames.js';
import { IN_ANGSTROMS } from './atoms.js';
import { FixedRows, fixedSources, type FixedColumns } from './fixed-rows.js';

const NUMBERS_START = 20;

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

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  for (let whole = 0; ; whole++) {
    const [title, countLine] = [(await reader.nextLine()) ?? '', await reader.nextFilledLine()];
    if (countLine === undefined && title.trim() === '' && whole > 0) return;
    const count = parseCount(countLine ?? '0', reader);
    const [firstRow] = (await reader.peek(256)).toString('latin1').split(/[\r\n]/);
    const [start, line] = [reader.offset, reader.line];
    await reader.skipFilledLines(count);
    const [end, boxLine] = [reader.offset, await reader.nextFilledLine()];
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
    yield frameOf(about, fixedSources(columnsLike(firstRow), load));
  }
}
