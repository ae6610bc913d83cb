/** What a run writes beside its frames: its scene, its meshes and its grid. */
import { dirname } from 'node:path';
import { inputError } from '../core/errors.js';
import type { NamedMesh } from '../data/mesh.js';
import { makeFolder, writeWhole } from '../formats/files.js';
import type { Backend } from '../gpu/backend.js';
import type { OutputOptions } from '../options/output.js';
import type { Layout } from '../scene/layout.js';
import { layersOf, type Scene } from '../scene/scene.js';

/** Throws if a result's file has the wrong extension. It needs no scene, so it can run before a long read. */
export async function requireResultNames({ mesh, grid, saveScene }: OutputOptions): Promise<void> {
  if (mesh !== undefined) (await import('../formats/meshes/write.js')).meshWriter(mesh);
  if (!/\.npy$/i.test(grid ?? '.npy')) throw inputError('--grid writes NAME.npy');
  if (!/\.json$/i.test(saveScene ?? '.json')) throw inputError('--save-scene writes NAME.json');
}

/** Throws if --mesh or --grid asks for something that the scene does not have. */
export async function requireResults(scene: Scene, { mesh, grid }: OutputOptions): Promise<void> {
  if (mesh !== undefined && !layersOf(scene).some((layer) => 'meshesAt' in layer && layer.meshesAt !== undefined))
    throw inputError('--mesh saves an isosurface, or the surface of --style surface');
  if (grid !== undefined) (await import('../render/grid.js')).passWithValues(scene);
}

export async function meshesOf(backend: Backend, scene: Scene, frame: number): Promise<NamedMesh[]> {
  const meshes = layersOf(scene).map(
    async (layer) => (await layer.meshesAt?.(backend, { frame, last: scene.lastFrame })) ?? [],
  );
  return (await Promise.all(meshes)).flat();
}

export async function saveMeshes(path: string, backend: Backend, scene: Scene, frame: number): Promise<void> {
  const meshes = await meshesOf(backend, scene, frame);
  await (await import('../formats/meshes/write.js')).writeMesh(path, meshes);
}

export async function saveGrid(
  path: string,
  { gpu }: Backend,
  scene: Scene,
  frame: number,
  layout: Layout,
): Promise<void> {
  const [{ gridOf }, { npyHeader }] = await Promise.all([import('../render/grid.js'), import('../formats/npy.js')]);
  const { width, height, values } = await gridOf(gpu, scene, frame, layout);
  await makeFolder(dirname(path));
  await writeWhole(path, [npyHeader("'<f8'", [height, width]), values]);
}
