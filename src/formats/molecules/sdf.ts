/** MDL's MOL and SDF, in V2000 and V3000. Each molecule is a frame. */
import { inputError } from '../../core/errors.js';
import { quoted } from '../../core/words.js';
import { cutShort } from '../binary.js';
import { ByteReader } from '../bytes.js';
import { validBonds } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { atomFrame, AtomTable } from './atoms.js';

const COLUMNS = 'serial *element x y z';
/** The lines of a molecule that come before its counts. */
const TITLE_LINES = 3;

interface Molecule {
  readonly table: AtomTable;
  /** The rows at the ends of each bond. */
  readonly ends: number[];
}

/** `lines` start with the line of counts, which is line `first` of the file. */
function parseV2000(lines: readonly string[], first: number): Molecule {
  const [atoms, bonds] = [0, 3].map((at) => Number(lines[0].slice(at, at + 3)));
  if (!(Number.isInteger(atoms) && Number.isInteger(bonds) && 1 + atoms + bonds <= lines.length))
    throw inputError(`line ${first}: ${quoted(lines[0])} does not count the atoms and bonds under it`);
  const table = new AtomTable(COLUMNS);
  lines.slice(1, 1 + atoms).forEach((line, row) => {
    const position = [0, 10, 20].map((at) => line.slice(at, at + 10));
    table.add([`${row + 1}`, line.slice(31, 34), ...position], first + row + 1);
  });
  const pairs = lines.slice(1 + atoms, 1 + atoms + bonds).map((line) => [line.slice(0, 3), line.slice(3, 6)]);
  return { table, ends: pairs.flat().map((serial) => Number(serial) - 1) };
}

function parseV3000(lines: readonly string[], first: number): Molecule {
  // A line that ends with a hyphen goes on in the next.
  const text = lines.join('\n').replaceAll('M  V30 ', '').replaceAll('-\n', '');
  const rowsOf = (block: string) =>
    (new RegExp(`^BEGIN ${block}\\s*$([^]*?)^END ${block}`, 'm').exec(text)?.[1].match(/\S.*/g) ?? []).map((line) =>
      line.split(/\s+/),
    );
  const table = new AtomTable(COLUMNS);
  const atoms = rowsOf('ATOM');
  atoms.forEach((words, row) => table.add(words, first + row + 4));
  const rows = new Map(atoms.map(([serial], row) => [serial, row]));
  return { table, ends: rowsOf('BOND').flatMap((words) => words.slice(2, 4).map((serial) => rows.get(serial) ?? -1)) };
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  for (let whole = 0; ; whole++) {
    const first = reader.line + TITLE_LINES + 1;
    const lines: string[] = [];
    const hasNext = await reader.eachLine((line) => {
      if (line.startsWith('$$$$')) return true;
      lines.push(line);
      return false;
    });
    await reader.nextLine();
    if (!hasNext && whole > 0 && lines.every((line) => line.trim() === '')) return;
    if (!hasNext && !lines.some((line) => /^M +END/.test(line))) {
      cutShort(whole, options);
      return;
    }
    const body = lines.slice(TITLE_LINES);
    if (body.length === 0) throw inputError(`molecule ${whole + 1} ends before its line of counts`);
    const { table, ends } = (body[0].includes('V3000') ? parseV3000 : parseV2000)(body, first);
    yield atomFrame(table, { format: 'SDF', hasAllBonds: true, bonds: () => validBonds(ends, table.count) });
  }
}
