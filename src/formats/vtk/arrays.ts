/** What VTK's two formats have in common: named arrays of points, and lines between them. */
import { quoted } from '../../core/words.js';
import type { Numbers } from '../../data/column.js';
import { componentNames } from '../../data/column-names.js';
import { frameOf, splitRows, vectorSources, type About } from '../columns.js';
import type { StoredFrame } from '../format.js';
import { fitsFloat32, type ScalarType } from '../scalars.js';
import { fillNumbers } from '../tables/records.js';

export interface PointArray {
  readonly name: string;
  readonly width: number;
  readonly type: ScalarType;
  /** Reads the values, which come a row at a time. */
  readonly load: () => Promise<ArrayLike<number>>;
}

export const NO_POINTS =
  'it is a VTK grid with no points of its own: save it as MetaImage (.mha) with ParaView or SimpleITK, for `render isosurface`';

export function decodeValues(bytes: Buffer, type: ScalarType): Numbers {
  const values = new (fitsFloat32(type) ? Float32Array : Float64Array)(Math.floor(bytes.length / type.bytes));
  fillNumbers(bytes.subarray(0, values.length * type.bytes), { name: 'an array', offset: 0, type }, type.bytes, values);
  return values;
}

/** Returns whether an unstructured grid's cell is a line or a polyline. */
export const isLine = (type: number) => type === 3 || type === 4;

/** Returns each polyline's segments, given where each cell ends among `points`. With no `types`, every cell is a polyline. */
export function polylineSegments(
  points: ArrayLike<number>,
  ends: ArrayLike<number>,
  types?: ArrayLike<number>,
  firstRow = 0,
): number[] {
  const pairs: number[] = [];
  for (let cell = 0, at = 0; cell < ends.length; cell++)
    for (const end = Math.min(ends[cell], points.length); at < end; at++)
      if (at + 1 < end && (!types || isLine(types[cell]))) pairs.push(firstRow + points[at], firstRow + points[at + 1]);
  return pairs;
}

/** The cell types of surfaces: a triangle, a strip, a polygon and a quad. */
export const SURFACE_TYPES = [5, 6, 7, 9];
export const STRIP = 6;
export const POLYGON = 7;

/** Returns the corners of the triangles of each cell that is a surface. `types` has each cell's type, or is the type of all. */
export function trianglesOf(
  points: ArrayLike<number>,
  ends: ArrayLike<number>,
  types: ArrayLike<number> | number,
  firstRow = 0,
): number[] {
  const corners: number[] = [];
  for (let cell = 0; cell < ends.length; cell++) {
    const type = typeof types === 'number' ? types : types[cell];
    const start = cell > 0 ? ends[cell - 1] : 0;
    for (let at = start + 2; at < Math.min(ends[cell], points.length) && SURFACE_TYPES.includes(type); at++)
      corners.push(
        firstRow + points[type === STRIP ? at - 2 : start],
        firstRow + points[at - 1],
        firstRow + points[at],
      );
  }
  return corners;
}

/** Three coordinates for each point, and three points for each triangle. */
export interface VtkSurface {
  readonly points: ArrayLike<number>;
  readonly corners: readonly number[];
}

export function unreadArray(name: string, type: string): string {
  return `its array ${quoted(name)} is left out, since the type ${type.toLowerCase()} is not read`;
}

/** Makes a frame of arrays, the first of which is the points themselves. */
export function vtkFrame(about: About, arrays: readonly PointArray[]): StoredFrame {
  const sources = arrays.flatMap(({ name, width, type, load }, i) => {
    // Only the points may be x, y and z.
    const clashes = i > 0 && componentNames(name, width).some((part) => /^[xyz]$/i.test(part));
    const dataName = clashes ? `${name}_data` : name;
    return vectorSources(
      i === 0 ? 'position' : dataName,
      width,
      async () => splitRows(await load(), width),
      type.kind === 'u' && type.bytes === 1 ? { fullScale: 255 } : {},
    );
  });
  const isGranular = sources.some(({ name }) => /^(radius|diameter)$/i.test(name));
  return frameOf({ ...about, nature: isGranular ? 'atoms' : 'points' }, sources);
}
