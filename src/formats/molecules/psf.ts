/** The PSF topologies of CHARMM, NAMD and X-PLOR: atoms and bonds, with no positions. */
import { inputError } from '../../core/errors.js';
import { counted } from '../../core/words.js';
import { ByteReader } from '../bytes.js';
import { validBonds } from '../columns.js';
import type { StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { atomFrame, AtomTable, ONLY_TOPOLOGY } from './atoms.js';

const COLUMNS = 'serial *segid resid *resname *name *type charge mass';

export async function* findFrames(file: InputFile): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  const table = new AtomTable(COLUMNS);
  const stated = new Map<string, number>();
  const ends: number[] = [];
  let section = '';
  await reader.eachLine((line) => {
    const [, count, heading] = /^\s*(\d+)[ \d]*!(N\w+)/i.exec(line) ?? [];
    if (heading) stated.set((section = heading.toUpperCase()), Number(count));
    // Nothing after the bonds is needed.
    if (heading || line.trim() === '') return stated.has('NBOND') && section !== 'NBOND';
    const words = line.trim().split(/\s+/);
    if (section === 'NBOND') ends.push(...words.map((serial) => Number(serial) - 1));
    if (section !== 'NATOM') return false;
    // The charge and the mass are the first two numbers with a point, and the segment may be blank.
    const charge = words.findIndex((word) => /^[-+]?\d*\.\d/.test(word));
    if (charge === 5) words.splice(1, 0, '');
    else if (charge !== 6)
      throw inputError(`line ${reader.line + 1} is not an atom with a name, a type, a charge and a mass`);
    table.add(words.with(2, String(parseInt(words[2]))), reader.line + 1);
    return false;
  });
  for (const [heading, noun, found] of [
    ['NATOM', 'atom', table.count],
    ['NBOND', 'bond', ends.length / 2],
  ] as const) {
    if (stated.get(heading) !== found)
      throw inputError(
        `it is cut short or damaged: it declares ${counted(stated.get(heading) ?? 0, noun)}, and has ${found}`,
      );
  }
  const bonds = validBonds(ends, table.count);
  const about = { format: 'PSF', withoutPositions: ONLY_TOPOLOGY, hasAllBonds: bonds !== undefined };
  yield atomFrame(table, { ...about, bonds: () => bonds });
}
