/** Each kind of layer's renderers and reference, which are loaded when a scene has such a layer. */
import { inputError } from '../core/errors.js';
import type { Layer } from '../scene/scene.js';
import type { CpuContext, CpuLayer, GpuContext, GpuLayer, ReferenceContext, ReferenceLayer } from './layer.js';

interface Renderers<L> {
  readonly gpu: () => Promise<{ openOnGpu(layer: L, context: GpuContext): GpuLayer }>;
  readonly cpu: () => Promise<{ openOnCpu(layer: L, context: CpuContext): CpuLayer }>;
  readonly reference: () => Promise<{ openReference(layer: L, context: ReferenceContext): ReferenceLayer }>;
}

const RENDERERS: { readonly [L in Layer as L['kind']]: Renderers<L> } = {
  circles: {
    gpu: () => import('./circles/gpu-layer.js'),
    cpu: () => import('./circles/cpu-layer.js'),
    reference: () => import('./circles/reference-layer.js'),
  },
  particles: {
    gpu: () => import('./particles/gpu-layer.js'),
    cpu: () => import('./particles/cpu-layer.js'),
    reference: () => import('./particles/reference-layer.js'),
  },
  solids: {
    gpu: () => import('./solids/gpu-layer.js'),
    cpu: () => import('./solids/cpu-layer.js'),
    reference: () => import('./solids/reference-layer.js'),
  },
  aggregate: {
    gpu: () => import('./aggregates/gpu-layer.js'),
    cpu: () => import('./aggregates/cpu-layer.js'),
    reference: () => import('./aggregates/reference-layer.js'),
  },
  isosurface: {
    gpu: () => import('./isosurface/gpu-layer.js'),
    cpu: () => import('./isosurface/cpu-layer.js'),
    reference: () => import('./isosurface/reference-layer.js'),
  },
  'photon map': {
    gpu: () => import('./photons/gpu-layer.js'),
    cpu: () => import('./photons/cpu-layer.js'),
    reference: () => Promise.reject(inputError('a picture of a photon map is an estimate, and has no check')),
  },
  overlay: {
    gpu: () => import('./overlay/layer.js'),
    cpu: () => import('./overlay/layer.js'),
    reference: () => import('./overlay/layer.js'),
  },
};

export function renderersOf(layer: Layer): Renderers<Layer> {
  return RENDERERS[layer.kind];
}
