/** Spheres, cylinders and triangles that are traced together. */
import type { Size } from '../../core/image.js';
import { clamp } from '../../core/math.js';
import type { StageCheck, StageResult } from '../../core/stages.js';
import type { Vector } from '../../core/vector.js';
import type { Numbers } from '../../data/column.js';
import type { Backend } from '../../gpu/backend.js';
import { withDefaults } from '../../options/option.js';
import type { AppearanceOptions } from '../../options/particles.js';
import { LIGHT_OPTIONS, type LightOptions } from '../../options/solids.js';
import type { ViewOptions } from '../../options/view.js';
import type { CircleColumns } from '../particles/columns.js';
import type { Placement } from '../particles/placement.js';
import type { Extent, View } from '../view.js';
import type { Shapes, SolidSpace } from './shapes.js';

export interface Sampling {
  /** In a pixel: 1, 4 or 16. */
  readonly samples: number;
  /** For each sample. */
  readonly occlusionRays: number;
  readonly shadowRays: number;
  readonly isLit: boolean;
}

/** One frame's solids. Spheres are vertices too, and come first. */
export interface Solids {
  readonly spheres?: CircleColumns;
  /** The vertices after the spheres, and what joins any vertices. */
  readonly shapes: Shapes;
  /** The bonds and meshes that the backend found. */
  readonly results: readonly StageResult[];
  /** So many of the first links are a surface round the particles. */
  readonly surfaceLinks?: number;
  /** A sample of the solids' positions, in data units. The tree takes its Morton keys from their quantiles. */
  readonly sample: { readonly axes: readonly Numbers[]; readonly size: number };
}

export interface SolidLayer {
  readonly kind: 'solids';
  readonly space: SolidSpace;
  readonly sampling: Sampling;
  /** How far occlusion is looked for, in the space's units. */
  readonly reach: number;
  /** Frames with the same key have the same solids. */
  keyOf(frame: number): string;
  /** For the spheres' columns. */
  placement(view: View): Placement;
  /** Gives a frame's solids, with `backend` finding any bonds and surfaces, and starts on the frames to come. */
  open(backend: Backend, frameAfter: (frame: number) => number | undefined): (frame: number) => Promise<Solids>;
  /** Compares any columns that a renderer computed with the reference's. */
  checkColumns?(frame: number): Promise<StageCheck[]>;
  extent(size: Size, options: ViewOptions, orbit: number | undefined, signal?: AbortSignal): Promise<Extent>;
}

const QUALITIES = { draft: [1, 4], normal: [4, 16], high: [16, 16] };
/** As a share of the solids' longest side. */
export const OCCLUSION_REACH = 0.2;

export function chooseSampling(options: LightOptions & AppearanceOptions): Sampling {
  const { quality, occlusion, shadows } = withDefaults(LIGHT_OPTIONS, options);
  const [[samples, rays], isLit] = [QUALITIES[quality], options.shading !== 'flat'];
  return {
    samples: options.antialias === false ? 1 : samples,
    occlusionRays: isLit && occlusion ? rays : 0,
    shadowRays: isLit && shadows ? rays / 4 : 0,
    isLit,
  };
}

/** The scale is a power of two, so that scaling rounds nothing. */
export function spaceAround(origin: Vector, length: number): SolidSpace {
  return { origin, scale: 2 ** -clamp(Math.round(Math.log2(length || 1)), -1000, 1000) };
}

export function draftOf({ occlusionRays, shadowRays, isLit }: Sampling): Sampling {
  return chooseSampling({
    quality: 'draft',
    occlusion: occlusionRays > 0,
    shadows: shadowRays > 0,
    shading: isLit ? 'sphere' : 'flat',
  });
}
