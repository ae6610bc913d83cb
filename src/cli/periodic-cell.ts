/** The cell across whose faces `render neighbors` measures, with or without --rdf. */
import { cellOfBox } from '../compute/kdtree/find-neighbors.js';
import { periodicPart } from '../data/cell.js';
import type { Cell } from '../data/frame.js';
import type { Trajectory } from '../data/trajectory.js';
import type { NeighborFlags } from './commands.js';

/**
 * Returns the cell of --box, or else the periodic part of the cell that the file states, or undefined for open space.
 * The file's cell is left out with --no-periodic, and a protein crystal's counts only with --periodic.
 */
export function periodicCell(
  { schema }: Trajectory,
  stated: Cell | undefined,
  dimensions: number,
  { box, periodic = !schema.isCrystal }: NeighborFlags,
): Cell | undefined {
  if (box) return cellOfBox(box, dimensions);
  return stated && periodic ? periodicPart(stated, dimensions) : undefined;
}
