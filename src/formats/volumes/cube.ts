/** Gaussian's cube files. Lengths become ångströms, and values stay as they are. */
import { inputError } from '../../core/errors.js';
import { scaled, vector, vectorAt } from '../../core/vector.js';
import { counted, quoted } from '../../core/words.js';
import { parseNumber } from '../../data/spellings.js';
import { requireVolumeSize } from '../../data/volume.js';
import { ByteReader, SPACE } from '../bytes.js';
import type { InputFile } from '../input-file.js';
import { scientificDecimal } from '../text/decimal.js';
import { chooseAmong, type VolumeFile } from './samples.js';

const BOHR = 0.529177210903;

/** Fortran drops the E before an exponent of three digits, and the space before a minus sign. */
function numbersIn(text: string, line: number): number[] {
  if (Number(text)) return [Number(text)];
  const words = text.replace(/(\d)([-+]\d{3})\b(?!\.)/g, '$1e$2').match(/\S(?:[^\s-]|(?<=[ed])-)*/gi) ?? [];
  return words.map((word) => {
    const value = Number(word) || parseNumber(word);
    if (value === undefined) throw inputError(`line ${line}: ${quoted(word)} is not a number`);
    return value;
  });
}

export async function read(file: InputFile, { group }: { group?: string }): Promise<VolumeFile> {
  const reader = await ByteReader.ofText(file);
  const numbers = async (least: number) => {
    const values = (await reader.nextFilledLine())?.split(/\s+/).map((word) => parseNumber(word) ?? NaN) ?? [];
    if (values.length < least || !values.every(Number.isFinite))
      throw inputError(`line ${reader.line} does not have the ${counted(least, 'number')} of a cube file's header`);
    return values;
  };
  await reader.nextLine();
  await reader.nextLine();
  const [atoms, x, y, z, stated = 1] = await numbers(4);
  const rows = [await numbers(4), await numbers(4), await numbers(4)];
  for (let atom = 0; atom < Math.abs(atoms); atom++) await numbers(4);
  // A negative count of atoms announces a list of orbitals, and a negative count of samples lengths in ångströms.
  const orbitals = atoms < 0 ? await numbers(1) : [stated];
  while (atoms < 0 && orbitals.length <= orbitals[0]) orbitals.push(...(await numbers(1)));
  const width = orbitals[0];
  const unit = rows[0][0] < 0 ? 1 : BOHR;
  // The last axis runs fastest.
  const [c, b, a] = rows.map((row) => scaled(vectorAt(row.slice(1), 0), unit));
  const size = vector((axis) => Math.abs(rows[2 - axis][0]));
  const count = requireVolumeSize(size);
  if (!(Number.isInteger(width) && width >= 1) || !(await file.reaches(2 * count * width)))
    throw inputError(`it is too short for ${size.toReversed().join('×')} samples`);
  const samples = new Float32Array(count);
  const { index, warnings } = chooseAmong(
    width,
    group,
    atoms < 0 ? orbitals.slice(1).map((number) => `orbital ${number}`) : undefined,
  );
  let seen = 0;
  const add = (value: number) => {
    if (width === 1) samples[seen] = value;
    else if (seen % width === index) samples[Math.floor(seen / width)] = value;
    seen++;
  };
  await reader.eachLineOfBytes((bytes, first, last) => {
    for (let start = first, end = first; start < last; start = ++end) {
      while (end < last && bytes[end] !== SPACE) end++;
      if (end === start) continue;
      const usual = scientificDecimal(bytes, start, end);
      if (!Number.isNaN(usual)) add(usual);
      else numbersIn(bytes.toString('latin1', start, end), reader.line + 1).forEach(add);
    }
  });
  if (seen !== count * width)
    throw inputError(`it has ${counted(seen, 'value')}, and its header declares ${count * width}`);
  return {
    format: 'Gaussian cube',
    type: 'float32',
    size,
    samples,
    axes: [a, b, c],
    origin: scaled([x, y, z], unit),
    metres: 1e-10,
    mayBeSigned: true,
    warnings,
  };
}
