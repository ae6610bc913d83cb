/** The public API. Whatever is exported here keeps working in every later release. */
declare global {
  // Lets a program type-check that has no WebGPU types. Where it has them, these merge with them.
  interface GPUDevice {
    label: string;
  }
  interface GPUBuffer {
    label: string;
  }
}

export { compareImages, type Comparison } from './core/compare.js';
export { FlurryError } from './core/errors.js';
export type { Image } from './core/image.js';
export type { FrameCheck } from './pipelines/check.js';
export type { Frame, FrameOptions } from './pipelines/frames.js';
export { createRenderer, type Renderer, type RendererOptions } from './pipelines/renderer.js';
export type { Scene } from './pipelines/scene.js';

// Circles
export type { Columns } from './formats/tables/arrays.js';
export type { Inspection } from './particles/inspect.js';
export { builtInScene, listScenes, type SceneSummary } from './pipelines/circles/built-in.js';
export { customScene, type CustomSceneOptions } from './pipelines/circles/custom-scene.js';
export {
  fileScene,
  inspectParticles,
  particleScene,
  type ParticleOptions,
  type ParticleScene,
} from './pipelines/circles/particle-scene.js';

// Isosurfaces
export { measureMesh, type Mesh, type MeshMeasures } from './core/mesh.js';
export type { Volume } from './core/volume.js';
export { writeMesh } from './formats/meshes/write.js';
export type { VolumeFile } from './formats/volumes/samples.js';
export type { VolumeOptions } from './formats/volumes/volume.js';
export { extractMesh, type MeshOptions } from './pipelines/surface/extract.js';
export { readVolume } from './pipelines/surface/files.js';
export type { BuiltInVolume } from './pipelines/surface/grid.js';
export { isosurfaceScene, type SurfaceOptions } from './pipelines/surface/scene.js';

// Statistics and neighbours
export type { Statistics } from './core/statistics.js';
export type { Neighbors } from './kdtree/searcher.js';
export { buildKdTree, type KdNodes, type KdTree, type NeighborLists } from './pipelines/kd-tree.js';
export { segmentStatistics, statistics } from './pipelines/statistics.js';

// Photons
export type { PhotonResults } from './photons/results.js';
export type { OpticalSceneFile } from './photons/schema.js';
export {
  builtInOpticalScene,
  opticalScene,
  readOpticalScene,
  type OpticalScene,
} from './pipelines/light/optical-scene.js';
export { photonPicture, type PhotonPictureOptions } from './pipelines/light/picture.js';
export { simulatePhotons, type PhotonOptions, type PhotonRecords } from './pipelines/light/simulate.js';
