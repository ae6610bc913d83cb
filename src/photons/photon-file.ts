/** Photons that another program has made, from any table. */
import { inputError } from '../core/errors.js';
import { unit, type Vector } from '../core/vector.js';
import { fileSource } from '../formats/tables/source.js';
import { isLabels, type Layout } from '../formats/tables/table.js';
import { EVENTS, Photon } from './layout.js';

const NAMES = ['x', 'y', 'z', 'dx', 'dy', 'dz', 'wavelength', 'time', 'ex', 'ey', 'ez', 'flags'];
const ORIGINS = (1 << EVENTS.cherenkov) | (1 << EVENTS.scintillation);
const MAX_GIVEN = 2 ** 25;

/** Records of `Photon`, with a zero polarisation where none is given, and their earliest and latest times. */
export async function readPhotons(
  path: string,
  wavelength: number | undefined,
  warn: (message: string) => void,
): Promise<{ records: Float32Array; times: number[] }> {
  let places: number[] = [];
  const select = ({ fields }: Layout) => {
    // Columns with no names of their own are taken in the order above.
    const isUnnamed = fields.every(({ name }) => /^([xyzrgb]|column\d+)$/.test(name));
    places = NAMES.map((wanted, i) =>
      isUnnamed && i < fields.length ? i : fields.findIndex(({ name }) => name.toLowerCase() === wanted),
    );
    const missing = NAMES.filter((_, i) => places[i] < 0 && i < (wavelength === undefined ? 7 : 6));
    if (missing.length > 0) throw inputError(`photons need the columns ${missing.join(', ')}`);
    const unused = fields.filter((_, i) => !places.includes(i)).map(({ name }) => name);
    if (unused.length > 0) warn(`${path}: these columns are not used: ${unused.join(', ')}`);
    return new Map(places.filter((place) => place >= 0).map((place) => [place, 'number'] as const));
  };
  for await (const { count, columns } of fileSource([{ path, name: path }]).tables({ select, warn })) {
    if (count < 1 || count > MAX_GIVEN)
      throw inputError(`${path} has ${count} photons, and a file holds from 1 to ${MAX_GIVEN}`);
    const records = new Float32Array(new SharedArrayBuffer(4 * Photon.words * count));
    const words = new Uint32Array(records.buffer);
    const given = places.map((place) => columns.get(place));
    const times = [Infinity, -Infinity];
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
      times.splice(0, 2, Math.min(times[0], time), Math.max(times[1], time));
    }
    return { records, times };
  }
  throw inputError(`${path} holds no photons`);
}
