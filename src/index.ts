/** The public API. Whatever is exported here keeps working in every later release. */
export { compareImages, type Comparison } from './core/compare.js';
export { FlurryError } from './core/errors.js';
export type { Image } from './core/image.js';
export type { FrameCheck } from './pipelines/check.js';
export type { Frame, FrameOptions } from './pipelines/frames.js';
export { createRenderer, type Renderer, type RendererOptions } from './pipelines/renderer.js';
export { builtInScene, listScenes, type Scene, type SceneSummary } from './pipelines/scene.js';
export type { Columns } from './formats/tables/arrays.js';
export type { Inspection } from './particles/inspect.js';
export { customScene, type CustomSceneOptions } from './pipelines/custom-scene.js';
export {
  fileScene,
  inspectParticles,
  particleScene,
  type ParticleOptions,
  type ParticleScene,
} from './pipelines/particle-scene.js';
