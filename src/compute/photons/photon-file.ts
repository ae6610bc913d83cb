/** Photons that another program has made, from any table. */
import { inputError } from '../../core/errors.js';
import { unit, type Vector } from '../../core/vector.js';
import { isLabels } from '../../data/column.js';
import type { Frame } from '../../data/frame.js';
import { fileTrajectory } from '../../formats/trajectory.js';
import { EVENTS, Photon } from './layout.js';

const NAMES = ['x', 'y', 'z', 'dx', 'dy', 'dz', 'wavelength', 'time', 'ex', 'ey', 'ez', 'flags'];
const ORIGINS = (1 << EVENTS.cherenkov) | (1 << EVENTS.scintillation);
const MAX_GIVEN = 2 ** 25;

/** Records of `Photon`, with a zero polarisation where none is given, and their times. */
export async function readPhotons(
  path: string,
  wavelength: number | undefined,
  warn: (message: string) => void,
): Promise<{ records: Float32Array; times: Float64Array }> {
  const table = await fileTrajectory([{ source: path, name: path }]);
  const { fields } = table.schema;
  // Columns with no names of their own are taken in the order above.
  const isUnnamed = fields.every(({ name }) => /^([xyzrgb]|column\d+)$/.test(name));
  const used = NAMES.map((wanted, i) =>
    isUnnamed ? fields.at(i) : fields.find(({ name }) => name.toLowerCase() === wanted),
  );
  const missing = NAMES.filter((_, i) => !used[i] && i < (wavelength === undefined ? 7 : 6));
  if (missing.length > 0) throw inputError(`cannot read ${path}: photons need the columns ${missing.join(', ')}`);
  const unused = fields.filter((field) => !used.includes(field)).map(({ name }) => name);
  if (unused.length > 0) warn(`${path}: these columns are not used: ${unused.join(', ')}`);
  const { count, columns } = (await table.frame(
    0,
    new Map(used.flatMap((field) => (field ? [[field, 'number']] : []))),
  )) as Frame;
  for (const warning of table.warnings) warn(warning);
  if (count < 1 || count > MAX_GIVEN)
    throw inputError(`${path} has ${count} photons, and a file holds from 1 to ${MAX_GIVEN}`);
  const records = new Float32Array(new SharedArrayBuffer(4 * Photon.words * count));
  const words = new Uint32Array(records.buffer);
  const given = used.map((field) => field && columns.get(field));
  const times = new Float64Array(new SharedArrayBuffer(8 * count));
  for (let row = 0, at = 0; row < count; row++, at += Photon.words) {
    const values = given.map((column, i) =>
      column ? (isLabels(column) ? NaN : column[row]) : NAMES[i] === 'wavelength' ? (wavelength ?? NaN) : 0,
    );
    const [x, y, z, dx, dy, dz, nm, time, ex, ey, ez, flags] = values;
    const direction: Vector = unit([dx, dy, dz]);
    if (![...values, ...direction].every((value) => Math.abs(value) < 1e12) || !(nm >= 1)) {
      throw inputError(`${path}: photon ${row + 1} has a missing value, no direction, or a wavelength under 1 nm`);
    }
    records.set([x, y, z, nm, ...direction, time, ...unit([ex, ey, ez]).map((value) => value || 0), 1], at);
    words[at + Photon.offsets.flags] = flags & ORIGINS;
    words[at + Photon.offsets.source] = row;
    times[row] = time;
  }
  return { records, times };
}
