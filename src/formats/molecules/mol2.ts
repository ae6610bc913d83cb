/** Tripos's MOL2. Each molecule is a frame. */
import { inputError } from '../../core/errors.js';
import { counted } from '../../core/words.js';
import { cutShort } from '../binary.js';
import { ByteReader } from '../bytes.js';
import { validBonds } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { atomFrame, AtomTable } from './atoms.js';

const COLUMNS = 'serial *name x y z *type resid *resname charge *element';
const MOLECULE = /^\s*@<TRIPOS>MOLECULE/i;

/** SYBYL's types are a symbol with a suffix, as C.ar. Those of force fields, as ca and OS, say nothing sure. */
function symbolIn(type = ''): string {
  return /^([A-Z][a-z]?)(\.|$)/.exec(type)?.[1] ?? '';
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  if (!(await reader.eachLine((line) => MOLECULE.test(line)))) throw inputError('it has no @<TRIPOS>MOLECULE record');
  for (let whole = 0, hasNext = true; hasNext; whole++) {
    // The record's own line and the molecule's name come before the counts.
    await reader.nextLine();
    await reader.nextLine();
    const [atoms = NaN, stated = 0] = (await reader.nextDataLine())?.split(/\s+/).map(Number) ?? [];
    const table = new AtomTable(COLUMNS);
    const rows = new Map<string, number>();
    const ends: number[] = [];
    let section = '';
    hasNext = await reader.eachLine((line) => {
      const words = line.trim().split(/\s+/);
      if (words[0].startsWith('@')) section = words[0].toUpperCase();
      else if (words[0].startsWith('#') || words.length < 4) return false;
      else if (section === '@<TRIPOS>BOND') ends.push(rows.get(words[1]) ?? -1, rows.get(words[2]) ?? -1);
      else if (section === '@<TRIPOS>ATOM' && words.length >= 6) {
        const [residue = '', name = '', charge] = words.slice(6);
        // A residue's name may have its number after it, as ALA12.
        const plain =
          name.length > residue.length + 1 && name.endsWith(residue) ? name.slice(0, -residue.length) : name;
        rows.set(words[0], table.count);
        table.add([...words.slice(0, 6), residue, plain, charge, symbolIn(words[5])], reader.line + 1);
      }
      return MOLECULE.test(line);
    });
    if (table.count !== atoms || ends.length !== 2 * stated) {
      const found = `${counted(table.count, 'atom')} and ${counted(ends.length / 2, 'bond')}`;
      if (hasNext) throw inputError(`molecule ${whole + 1} has ${found}, and declares ${atoms} and ${stated}`);
      cutShort(whole, options);
      return;
    }
    yield atomFrame(table, { format: 'MOL2', hasAllBonds: stated > 0, bonds: () => validBonds(ends, table.count) });
  }
}
