/** The columns that hold a particle's three diameters and its orientation. */
import { findField, type Field } from '../../data/field.js';

const numbered = (name: string, count: number) => Array.from({ length: count }, (_, i) => `${name}[${i + 1}]`);

/** The columns' names in LAMMPS, with or without a compute, and in GSD. A quaternion starts with its real part. */
export const SHAPE_NAMES = [['shapex', 'shapey', 'shapez'], numbered('c_shape', 3)];
export const ORIENTATION_NAMES = [
  ['quatw', 'quati', 'quatj', 'quatk'],
  ...['orientation', 'c_orient', 'c_quat', 'c_q'].map((name) => numbered(name, 4)),
];

/** Returns the first set of columns that the table has all of. */
export function findSet(fields: readonly Field[], sets: readonly string[][]): Field[] | undefined {
  const found = sets.map((names) => names.flatMap((name) => findField(fields, name) ?? []));
  return found.find((set, i) => set.length === sets[i].length);
}
