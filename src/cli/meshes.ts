/** The measures of a scene's isosurfaces, for the report and in words. */
import { counted, shortNumber } from '../core/words.js';
import { joinMeasures, measureLargeMesh, type MeshMeasures, type NamedMesh } from '../data/mesh.js';
import type { Report } from '../output/report.js';

function describe({ vertices, triangles, area, volume, inverted }: MeshMeasures, name: string): string {
  const inside =
    volume === undefined
      ? 'open at the border (--cap closes it)'
      : `enclosing ${shortNumber(volume)}${inverted ? ' of lower values, which its normals face' : ''}`;
  return `${name}: ${counted(vertices, 'vertex', 'vertices')}, ${counted(triangles, 'triangle')}, area ${shortNumber(area)}, ${inside}`;
}

const mayTouch = (a: MeshMeasures, b: MeshMeasures) =>
  a.min.every((low, axis) => low <= b.max[axis] && b.min[axis] <= a.max[axis]);

/** Measures the meshes for the report. `path` is the file that they are saved in, if any. */
export async function measureSurfaces(
  meshes: readonly NamedMesh[],
  path = '',
): Promise<Pick<Report, 'mesh' | 'warnings'>> {
  const [{ value: iso, name }] = meshes;
  const hasLabels = name.startsWith('label');
  if (meshes.length === 1 && !hasLabels) return { mesh: { iso, ...(await measureLargeMesh(meshes[0])) } };
  const parts = await Promise.all(
    meshes.map(async (part) => ({ name: part.name, value: part.value, ...(await measureLargeMesh(part)) })),
  );
  const isJoined =
    hasLabels &&
    /\.stl$/i.test(path) &&
    parts.some((part, i) => parts.slice(0, i).some((other) => mayTouch(part, other)));
  const warning =
    'STL has no parts, so labels that touch are not manifold in it: write GLB or OBJ, or one label at a time';
  return { mesh: { iso, ...joinMeasures(parts), parts }, warnings: isJoined ? [warning] : [] };
}

export function describeSurfaces(mesh: NonNullable<Report['mesh']>, path?: string): string {
  const lines = mesh.parts?.map((part) => describe(part, part.name)) ?? [describe(mesh, `mesh at ${mesh.iso}`)];
  return lines.join('\n') + (path === undefined ? '' : ` → ${path}`);
}
