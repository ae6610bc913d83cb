/** How far each particle has moved since the first frame. */
import { add, combine, subtract, type Vector } from '../../core/vector.js';
import { nearestImage, pointAt } from '../../data/cell.js';
import { rowsInFirstFrame } from '../../data/same-rows.js';
import type { Analyse, AnalysedRows } from './analysis.js';

/**
 * Returns a function that gives a row's unwrapped position, if the file has LAMMPS's unwrapped columns or image flags.
 */
function unwrapped({ atoms, axes, cell }: AnalysedRows): ((row: number) => Vector) | undefined {
  const columns = (names: string[]) => names.slice(0, axes.length).flatMap((name) => atoms.numbers(name) ?? []);
  const stored = columns(['xu', 'yu', 'zu']);
  const images = columns(['ix', 'iy', 'iz']);
  if (stored.length === axes.length) return (row) => pointAt(stored, row);
  if (images.length < axes.length || !cell) return undefined;
  return (row) => add(pointAt(axes, row), combine(cell.edges, pointAt(images, row)));
}

export const displacement: Analyse = async (subject) => {
  const start = await subject.first();
  const rowsOf = ({ count, atoms }: AnalysedRows) => ({ count, ids: atoms.numbers('id') });
  const origins = rowsInFirstFrame(rowsOf(subject), rowsOf(start));
  const now = unwrapped(subject);
  const before = unwrapped(start);
  const nearest = nearestImage(subject.cell);
  const moveOf = (row: number, origin: number) =>
    now && before
      ? subtract(now(row), before(origin))
      : nearest(subtract(pointAt(subject.axes, row), pointAt(start.axes, origin)));
  const distanceOf = ([x, y, z]: Vector) => Math.sqrt(x * x + y * y + z * z);
  return {
    column: new Float64Array(subject.count).map((_, row) =>
      origins[row] < 0 ? NaN : distanceOf(moveOf(row, origins[row])),
    ),
  };
};
