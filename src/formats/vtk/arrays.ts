/** What VTK's two formats have in common: named arrays of points, and lines between them. */
import { inputError } from '../../core/errors.js';
import { quoted } from '../../core/words.js';
import type { Numbers } from '../../data/column.js';
import { componentNames, frameOf, splitRows, vectorSources, type About } from '../columns.js';
import type { StoredFrame } from '../format.js';
import { fitsFloat32, type ScalarType } from '../scalars.js';
import { fillNumbers } from '../tables/records.js';
import { parseNumber } from '../text/cells.js';

export interface PointArray {
  readonly name: string;
  readonly width: number;
  readonly type: ScalarType;
  /** A row at a time. */
  readonly load: () => Promise<ArrayLike<number>>;
}

export const NO_POINTS =
  'it is a VTK grid with no points of its own: save it as MetaImage (.mha) with ParaView or SimpleITK, for `render isosurface`';

export function decodeValues(bytes: Buffer, type: ScalarType): Numbers {
  const values = new (fitsFloat32(type) ? Float32Array : Float64Array)(Math.floor(bytes.length / type.bytes));
  fillNumbers(bytes.subarray(0, values.length * type.bytes), { name: 'an array', offset: 0, type }, type.bytes, values);
  return values;
}

export function parseValues(text: string, type: ScalarType): Numbers {
  const parse = (word: string) => {
    const value = Number(word);
    if (Number.isNaN(value) && parseNumber(word) === undefined) throw inputError(`${quoted(word)} is not a number`);
    return value;
  };
  const words = text.split(/\s+/).filter(Boolean);
  return fitsFloat32(type) ? Float32Array.from(words, parse) : Float64Array.from(words, parse);
}

/** Each polyline's segments, given where each ends among `points`. */
export function segmentsOf(points: ArrayLike<number>, ends: ArrayLike<number>, firstRow = 0): number[] {
  const isLast = new Set(Array.from(ends, (end) => end - 1));
  return Array.from(points).flatMap((point, i) =>
    isLast.has(i) || i + 1 === points.length ? [] : [firstRow + point, firstRow + points[i + 1]],
  );
}

/** The first array is the points themselves. */
export function vtkFrame(about: About, arrays: readonly PointArray[]): StoredFrame {
  const sources = arrays.flatMap(({ name, width, type, load }, i) => {
    // Only the points may be x, y and z.
    const own =
      i === 0 ? 'position' : componentNames(name, width).some((part) => /^[xyz]$/i.test(part)) ? `${name}_data` : name;
    return vectorSources(
      own,
      width,
      async () => splitRows(await load(), width),
      type.kind === 'u' && type.bytes === 1 ? { fullScale: 255 } : {},
    );
  });
  const isGranular = sources.some(({ name }) => /^(radius|diameter)$/i.test(name));
  return frameOf({ ...about, nature: isGranular ? 'atoms' : 'points' }, sources);
}
