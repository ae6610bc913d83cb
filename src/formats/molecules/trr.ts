/** GROMACS's full-precision trajectory, in single or double precision. */
import { inputError } from '../../core/errors.js';
import { cellOfEdges } from '../../data/frame.js';
import { arrayAt, cutShort, FLOAT32_BE } from '../binary.js';
import { ByteReader } from '../bytes.js';
import { frameOf, spellTime, vectorSources } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { IN_ANGSTROMS } from './atoms.js';

const MAGIC = 1993;
/** The size of a frame's header up to its time, given the usual name of the version. */
const HEADER_BYTES = 76;

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  for (let at = 0, whole = 0; await file.reaches(at + 1);) {
    const head = await new ByteReader(file, { start: at, end: at + 256 }).peek(256);
    if (head.length >= 12 && (head.readInt32BE(0) !== MAGIC || head.readInt32BE(8) !== 12))
      throw inputError(`frame ${whole} does not start as a TRR frame does`);
    const numbers = Array.from({ length: 12 }, (_, i) =>
      head.length < HEADER_BYTES ? 0 : head.readUInt32BE(24 + 4 * i),
    );
    const [, , boxBytes, virial, pressure, , , x, v, f, count, step] = numbers;
    const bytes = boxBytes ? boxBytes / 9 : (x || v || f) / (3 * count);
    const isSound = (bytes === 4 || bytes === 8) && [x, v, f].every((size) => size === 0 || size === 3 * count * bytes);
    if (head.length >= HEADER_BYTES && !isSound)
      throw inputError(`the sizes in the header of frame ${whole} do not agree`);
    const start = at + HEADER_BYTES + 2 * bytes + boxBytes + virial + pressure;
    at = start + x + v + f;
    if (head.length < HEADER_BYTES || !(await file.reaches(at))) {
      cutShort(whole, options);
      return;
    }
    // Velocities and forces may be written more often than positions.
    if (x === 0) continue;
    const real = (i: number) =>
      bytes === 4 ? head.readFloatBE(HEADER_BYTES + 4 * i) : head.readDoubleBE(HEADER_BYTES + 8 * i);
    const type = { ...FLOAT32_BE, bytes };
    const arrays = [
      ['position', x, start, 10],
      ['velocity', v, start + x, 10],
      ['force', f, start + x + v, 0.1],
    ] as const;
    const cell = boxBytes ? cellOfEdges(Array.from({ length: 9 }, (_, i) => 10 * real(2 + i))) : undefined;
    whole++;
    yield frameOf(
      {
        format: 'TRR',
        nature: 'atoms',
        hasFixedRows: true,
        notes: [IN_ANGSTROMS],
        count,
        cell,
        step: String(step),
        time: spellTime(real(0)),
      },
      arrays.flatMap(([name, size, from, scale]) =>
        size > 0 ? vectorSources(name, 3, () => arrayAt(file, from, { count, width: 3, type, scale }, options)) : [],
      ),
    );
  }
}
