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
export type { FrameCheck } from './render/check.js';
export { readImage } from './formats/pictures/read.js';
export type { FrameOptions, PickOptions, RendererOptions } from './options/frames.js';
export type { RenderedFrame as Frame } from './render/frames.js';
export { createRenderer, type Renderer } from './render/renderer.js';
export type { Grid } from './render/grid.js';
export type { PickedParticle, PickedPixel } from './render/pick.js';
export type { ParticleScene, Scene } from './scene/scene.js';

// Scenes
export type { LayerDescription, PanelDescription, SceneDescription } from './resolve/keys.js';
export { createScene, type BuildOptions } from './resolve/library.js';
export { writeScene, type WriteSceneOptions } from './output/library.js';
export type { Report } from './output/report.js';

// Gates
export type { BenchOptions, DiffOptions } from './options/gates.js';
export { diffPictures } from './output/diff/library.js';
export type { DiffReport } from './output/diff/report.js';
export { benchmark } from './bench/library.js';
export type { BenchReport } from './bench/report.js';

// Circles
export type { Columns } from './data/arrays.js';
export type { Inspection } from './scene/particles/inspect.js';
export { builtInScene, customScene, listScenes, type SceneSummary } from './resolve/circle-scenes.js';
export type { CustomSceneOptions, ParticleOptions } from './options/particles.js';
export { fileScene, inspectParticles, particleScene } from './resolve/library.js';

// Isosurfaces
export { measureMesh, type Mesh, type MeshMeasures, type NamedMesh } from './data/mesh.js';
export type { Volume } from './data/volume.js';
export { writeMesh } from './formats/meshes/write.js';
export type { VolumeFile } from './formats/volumes/samples.js';
export type { MeshOptions, PartsOptions, VolumeOptions } from './options/isosurface.js';
export { extractMesh } from './compute/isosurface/extract.js';
export { extractParts } from './styles/isosurface/parts.js';
export { readVolume } from './formats/volumes/volume.js';
export type { BuiltInVolume } from './compute/isosurface/volume-grid.js';
export { isosurfaceScene, type SurfaceOptions } from './resolve/isosurface-scene.js';

// Statistics and neighbours
export type { Statistics } from './core/statistics.js';
export type { Neighbors } from './compute/kdtree/searcher.js';
export { buildKdTree, type KdNodes, type KdTree } from './compute/kdtree/kdtree.js';
export type { NeighborLists } from './compute/kdtree/within.js';
export { findNeighbors } from './compute/kdtree/find-neighbors.js';
export type { NeighborTable } from './compute/kdtree/neighborhood.js';
export type { NeighborOptions } from './options/neighbors.js';
export { segmentStatistics, statistics } from './compute/statistics/statistics.js';

// Photons
export type { PhotonResults } from './compute/photons/results.js';
export type { OpticalSceneFile } from './compute/photons/schema.js';
export {
  builtInOpticalScene,
  opticalScene,
  readOpticalScene,
  type OpticalScene,
} from './compute/photons/optical-scene.js';
export { channelDistributions, logLikelihood, type ChannelDistributions } from './compute/photons/distributions.js';
export { lightMap, type LightMap } from './compute/photons/light-map.js';
export type {
  LightMapOptions,
  PhotonEvent,
  PhotonOptions,
  PhotonPictureOptions,
  PhotonRecords,
} from './options/photons.js';
export { photonPicture } from './resolve/photon-picture.js';
export { simulatePhotons } from './compute/photons/simulate.js';
export { photonPaths, type PhotonPaths } from './compute/photons/paths.js';
export { opticsPicture, type Findings } from './resolve/optics-picture.js';
