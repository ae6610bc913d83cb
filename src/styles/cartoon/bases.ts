/** Each base of a nucleic acid as a plate in the shape of its rings, on a rod from the backbone. */
import { add, cross, scaled, subtract, unit, type Vector } from '../../core/vector.js';
import type { Atoms } from '../../data/atoms.js';
import type { Geometry } from '../../scene/solids/geometry.js';
import { MeshBuilder } from '../../scene/solids/mesh-builder.js';
import type { TraceNode } from './trace.js';

/** The atoms round a purine and round a pyrimidine, starting from the one that is bonded to the sugar. */
const OUTLINES = ['N9 C8 N7 C5 C6 N1 C2 N3 C4', 'N1 C2 N3 C4 C5 C6'].map((names) => names.split(' '));
/** Half a plate's thickness, in ångströms. */
const HALF_THICKNESS = 0.3;

function addPlate(mesh: MeshBuilder, corners: readonly Vector[], row: number): void {
  const { length } = corners;
  const middle = scaled(corners.reduce(add), 1 / length);
  const spokes = corners.map((corner) => subtract(corner, middle));
  const normal = unit(spokes.map((spoke, i) => cross(spoke, spokes[(i + 1) % length])).reduce(add));
  const rims = [normal, scaled(normal, -1)].map((facing) => {
    const lifted = (point: Vector) => add(point, scaled(facing, HALF_THICKNESS));
    const [face] = corners.map((corner) => mesh.vertex(lifted(corner), facing, row));
    mesh.fan(mesh.vertex(lifted(middle), facing, row), face, length);
    return corners.map((corner, i) => mesh.vertex(lifted(corner), unit(spokes[i]), row))[0];
  });
  mesh.band(rims[0], rims[1], length);
}

export function baseShapes(
  nodes: readonly TraceNode[],
  atoms: Atoms,
  pointOf: (row: number) => Vector,
  paint: Float32Array,
): Required<Pick<Geometry, 'meshes' | 'rods'>> {
  const finders = OUTLINES.map((names) => names.map((name) => atoms.finder(name)));
  const nucleotides = nodes.filter(({ isNucleic }) => isNucleic);
  const most = nucleotides.length * (4 * OUTLINES[0].length + 2);
  const mesh = new MeshBuilder(paint, most, most);
  const ends: number[] = [];
  const colors: number[] = [];
  for (const { residue, row, point } of nucleotides) {
    const rows = finders.map((outline) => outline.map((find) => find(residue))).find((found) => !found.includes(-1));
    if (!rows) continue;
    addPlate(mesh, rows.map(pointOf), row);
    ends.push(...point, ...pointOf(rows[0]));
    for (let end = 0; end < 2; end++) colors.push(...paint.subarray(4 * row, 4 * row + 4));
  }
  const rods = { ends: Float64Array.from(ends), radius: HALF_THICKNESS, color: Float32Array.from(colors) };
  return ends.length > 0 ? { meshes: [mesh.finish()], rods: [rods] } : { meshes: [], rods: [] };
}
