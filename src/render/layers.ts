/** Each kind of layer's two renderers, which are loaded when a scene has such a layer. */
import type { Layer } from '../scene/scene.js';
import type { GpuContext, GpuLayer, ReferenceContext, ReferenceLayer } from './layer.js';

interface Renderers<L> {
  readonly gpu: () => Promise<{ openOnGpu(layer: L, context: GpuContext): GpuLayer }>;
  readonly reference: () => Promise<{ openReference(layer: L, context: ReferenceContext): ReferenceLayer }>;
}

// prettier-ignore
const RENDERERS: { readonly [L in Layer as L['kind']]: Renderers<L> } = {
  circles: { gpu: () => import('./circles/gpu-layer.js'), reference: () => import('./circles/reference-layer.js') },
  particles: { gpu: () => import('./particles/gpu-layer.js'), reference: () => import('./particles/reference-layer.js') },
  solids: { gpu: () => import('./solids/gpu-layer.js'), reference: () => import('./solids/reference-layer.js') },
  aggregate: { gpu: () => import('./aggregates/gpu-layer.js'), reference: () => import('./aggregates/reference-layer.js') },
  isosurface: { gpu: () => import('./isosurface/gpu-layer.js'), reference: () => import('./isosurface/reference-layer.js') },
  'photon map': { gpu: () => import('./photons/gpu-layer.js'), reference: () => import('./photons/reference-layer.js') },
  overlay: { gpu: () => import('./overlay/layer.js'), reference: () => import('./overlay/layer.js') },
};

export function renderersOf(layer: Layer): Renderers<Layer> {
  return RENDERERS[layer.kind];
}
