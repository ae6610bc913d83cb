/** A slice as a coloured mesh, to stand among solids. */
import { clamp } from '../../core/math.js';
import { vector } from '../../core/vector.js';
import type { SolidMesh } from '../../scene/solids/geometry.js';
import { MeshBuilder } from '../../scene/solids/mesh-builder.js';
import type { Levels } from '../../scene/volumes/levels.js';
import { TABLE_SIZE, type TransferTable } from '../../scene/volumes/source.js';
import { inWorld, type Plane } from './plane.js';

/** Labels lie this share of a voxel to either side of their plane, so that they show on a scan's slice. */
const LIFT = 0.02;

export function sheetOf(
  { size: [width, height], axes, origin, levels, areLabels }: Levels,
  table: TransferTable,
  plane: Plane,
): SolidMesh {
  const normal = vector((axis) => Number(axis === plane.axis));
  const filled = areLabels ? levels.reduce((count, level) => count + Number(level > 0), 0) : 0;
  const mesh = new MeshBuilder(
    table.colors,
    areLabels ? 8 * filled : levels.length,
    areLabels ? 4 * filled : 2 * levels.length,
  );
  const vertex = (column: number, row: number, level: number, lift = 0) =>
    mesh.vertex(
      inWorld(
        { ...plane, at: plane.at + lift * axes[0][0] },
        origin[0] + column * axes[0][0],
        origin[1] + row * axes[1][1],
      ),
      normal,
      Math.floor(clamp((level - table.low) * table.factor, 0, TABLE_SIZE - 1)),
    );
  const square = ([a, b, c, d]: readonly number[]) => {
    mesh.triangle(a, b, d);
    mesh.triangle(a, d, c);
  };
  levels.forEach((level, at) => {
    const column = at % width;
    const row = Math.floor(at / width);
    if (!areLabels) {
      vertex(column, row, level);
      const corners = [at, at + 1, at + width, at + width + 1];
      if (column + 1 < width && row + 1 < height && corners.every((corner) => levels[corner] > 0)) square(corners);
      return;
    }
    for (const lift of level > 0 ? [-LIFT, LIFT] : [])
      square([0, 1, 2, 3].map((corner) => vertex(column + (corner & 1) - 0.5, row + (corner >> 1) - 0.5, level, lift)));
  });
  return mesh.finish();
}
