/** GROMACS's format of fixed columns: for each frame a title, a count, the atoms and the box. */
import { inputError } from '../../core/errors.js';
import { counted, quoted } from '../../core/words.js';
import { cellOfEdges } from '../../data/frame.js';
import { cutShort } from '../binary.js';
import { ByteReader, type Stretch } from '../bytes.js';
import { frameOf, spellTime } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { parseCount } from '../text/frames.js';
import { atomSources, AtomTable, elementFor, GUESSED, IN_ANGSTROMS } from './atoms.js';

const COLUMNS = 'resid *resname *name serial *element x y z';
const NUMBERS_START = 20;

/** The distance between two decimal points is the width of every number. */
function widthIn(row: string): number {
  const first = row.indexOf('.', NUMBERS_START);
  return first < 0 || !row.includes('.', first + 1) ? 8 : row.indexOf('.', first + 1) - first;
}

async function readAtoms(file: InputFile, rows: Stretch, names: string, width: number): Promise<AtomTable> {
  const [reader, table] = [new ByteReader(file, rows), new AtomTable(names)];
  await reader.eachLine((line) => {
    const [residue, name] = [line.slice(5, 10), line.slice(10, 15)];
    const numbers = [0, 1, 2, 3, 4, 5].map((i) =>
      line.slice(NUMBERS_START + i * width, NUMBERS_START + (i + 1) * width),
    );
    table.add(
      [line.slice(0, 5), residue, name, line.slice(15, 20), elementFor('', name, residue), ...numbers],
      reader.line + 1,
    );
  });
  return table;
}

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
    const width = widthIn(firstRow);
    const names = firstRow.trimEnd().length > NUMBERS_START + 5 * width ? `${COLUMNS} vx vy vz` : COLUMNS;
    const cell = cellOfEdges([0, 3, 4, 5, 1, 6, 7, 8, 2].map((place) => box.at(place) ?? 0));
    const [time, step] = [/\bt= *([-+\d.e]+)/i, /\bstep= *(\d+)/i].map((test) => test.exec(title)?.[1]);
    const about = {
      format: 'GRO',
      nature: 'atoms',
      notes: [IN_ANGSTROMS, GUESSED],
      count,
      cell,
      step,
      time: time && spellTime(Number(time)),
    } as const;
    yield frameOf(
      about,
      atomSources(
        names,
        () => readAtoms(file, { start, end, line }, names, width),
        (name) => (/^v?[xyz]$/.test(name) ? 10 : 1),
      ),
    );
  }
}
