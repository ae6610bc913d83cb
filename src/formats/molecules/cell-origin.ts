/** Where a cell lies, in the formats that give only its shape. */
import { add, combine, dot, reciprocalBasis, scaled, vector, type Vector } from '../../core/vector.js';
import type { Numbers } from '../../data/column.js';
import type { Cell } from '../../data/frame.js';
import type { ColumnSource } from '../columns.js';

const SAMPLED_ATOMS = 4096;
/** Molecules that were kept whole reach out of a cell that is rightly placed. */
const ENOUGH_INSIDE = 0.9;

/**
 * Programs put the cell's corner at 0, or its middle, or neither. The rule that is returned gives each frame's cell
 * the first of those places that holds the first frame's atoms.
 */
export async function originRule(cell: Cell, sources: readonly ColumnSource[]): Promise<(cell: Cell) => Cell> {
  const axes = sources.filter(({ name }) => /^[xyz]$/.test(name));
  const positions = (await Promise.all(axes.map(async ({ load }) => load()))) as Numbers[];
  const { length } = positions[0];
  const count = Math.min(length, SAMPLED_ATOMS);
  const points = Array.from({ length: count }, (_, i) =>
    vector((axis) => positions[axis][Math.floor((i * length) / count)]),
  );
  const fractions = reciprocalBasis(cell.edges).map((row) => points.map((point) => dot(row, point)));
  const middle = vector((edge) => (Math.min(...fractions[edge]) + Math.max(...fractions[edge])) / 2);
  const inside = (corner: Vector) =>
    points.filter((_, i) => corner.every((low, edge) => Math.abs(fractions[edge][i] - low - 0.5) <= 0.5)).length;
  const enough = ENOUGH_INSIDE * inside(vector((edge) => middle[edge] - 0.5));
  // A cell that holds few atoms wherever it lies, as a compact triclinic one does, keeps its corner at 0.
  if (!(enough > count / 2) || inside([0, 0, 0]) >= 0.75 * enough) return (frameCell) => frameCell;
  const centre: Vector = inside([-0.5, -0.5, -0.5]) >= enough ? [0, 0, 0] : combine(cell.edges, middle);
  return (frameCell) => ({ ...frameCell, origin: add(centre, scaled(combine(frameCell.edges, [1, 1, 1]), -0.5)) });
}
