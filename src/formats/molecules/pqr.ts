/** PQR: a PDB's atoms with a charge and a radius, separated by blanks instead of standing in fixed columns. */
import { inputError } from '../../core/errors.js';
import { quoted } from '../../core/words.js';
import { cutShort } from '../binary.js';
import { ByteReader } from '../bytes.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { atomFrame, AtomTable } from './atoms.js';

const COLUMNS = 'serial *name *resname *chain resid x y z charge pqr_radius *element *record';
/** A minus sign may be all that parts two numbers, and a chain may touch its residue's number. */
const ROW = new RegExp(
  String.raw`^(ATOM|HETATM)\s*(\d+)\s+(\S{1,4})\s*(\S+)\s+(?:([A-Za-z]\w??|\d(?=\s+-?\d+[A-Z]?\s))\s*)?(-?\d+)[A-Z]?` +
    String.raw`${String.raw`\s*([-\s]\d*\.\d+)`.repeat(5)}(?:\s+([A-Z]{1,2}))?\s*$`,
  'i',
);

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  const models = [new AtomTable(COLUMNS)];
  const isCut = await reader.eachLine((line) => {
    const table = models[models.length - 1];
    if (/^(MODEL|END)/i.test(line) && table.count > 0) models.push(new AtomTable(COLUMNS));
    if (!/^(ATOM|HETATM)/i.test(line)) return false;
    const [, record, ...cells] = ROW.exec(line.slice(0, 200)) ?? [];
    if (!record && reader.hasUnendedLine) return true;
    if (!record)
      throw inputError(`line ${reader.line + 1}: ${quoted(line)} does not end with a position, a charge and a radius`);
    table.add([...cells, record.toUpperCase()], reader.line + 1);
    return false;
  });
  const whole = (isCut ? models.slice(0, -1) : models).filter(({ count }) => count > 0);
  if (isCut) cutShort(whole.length, options);
  if (whole.length === 0) throw inputError('it has no ATOM or HETATM record');
  for (const table of whole) yield atomFrame(table, { format: 'PQR' });
}
