/** The edges of a simulation's cell, for the styles that draw them. */
import { add, combine, vector, type Vector } from '../../core/vector.js';
import type { Cell } from '../../data/frame.js';
import type { Geometry, SolidSource } from '../solids/geometry.js';
import { bulkBox, typicalRadius } from './bounds.js';
import { checkComputedColumns, type ParticleLayer } from './layer.js';

/** The radius of an edge, as a share of the cell's diagonal. */
const EDGE_RADIUS = 0.0011;

export function cornersOf({ origin, edges }: Cell): Vector[] {
  return Array.from({ length: 8 }, (_, corner) =>
    add(
      origin,
      combine(
        edges,
        vector((axis) => (corner >> axis) & 1),
      ),
    ),
  );
}

/**
 * Returns the first cell and the largest, or none if the cell is not drawn. A crystal's cell is not, since the molecule
 * does not lie in it, and nor is an aligned run's, which would tumble.
 */
export function drawnCells({ style, particles, summary }: ParticleLayer): readonly Cell[] {
  return style.cell === false || style.align !== undefined || particles.schema.isCrystal ? [] : summary.cells;
}

const radiusOf = ({ edges }: Cell) => EDGE_RADIUS * Math.hypot(...edges.flat());

export function outlineOf(layer: ParticleLayer, cell: Cell | undefined): Geometry['outline'] {
  if (!cell || drawnCells(layer).length === 0) return undefined;
  const corners = cornersOf(cell);
  const ends = corners.flatMap((corner, i) =>
    [1, 2, 4].flatMap((bit) => (i & bit ? [] : [...corner, ...corners[i | bit]])),
  );
  return { ends: Float64Array.from(ends), radius: radiusOf(cell) };
}

/** Returns what all solids that are made from a table have in common. */
export function tableSolids(layer: ParticleLayer): Omit<SolidSource, 'keyOf' | 'open'> {
  const { x = new Float64Array(0), y = x, z = x } = layer.summary.sample?.columns ?? {};
  const cell = drawnCells(layer).at(0);
  return {
    box: bulkBox(layer),
    typicalRadius: typicalRadius(layer),
    sample: [x, y, z],
    shading: layer.style.shading,
    antialias: layer.style.antialias,
    outlineRadius: cell && radiusOf(cell),
    checkColumns: (frame) => checkComputedColumns(layer, frame),
  };
}
