/** The records that the kernels for solids, their host and the reference share. */
import { BvhNode } from '../../core/bvh-node.js';
import { struct, wgslConstants } from '../../core/struct.js';
import { Vertex } from '../../scene/solids/shapes.js';

export const MOST_IN_LEAF = 4;
/** Each level of the pyramid of boxes joins this many of the one below. */
export const FAN_OUT = 8;
export const QUANTILES = 64;
/** Pixels in a square of this side use different directions. */
export const PATTERN_SIDE = 4;
export const MOST_SAMPLES = 16;
/** Pixels are traced in squares of this side. */
export const STRIP_ROWS = 16;
/** The threads in a workgroup. They are few, since it holds its place on the GPU until its slowest ray has ended. */
export const TRACE_THREADS = 64;
/**
 * The hits that one search along a ray keeps. More room slows opaque solids, so only faint ones get it. A thread may
 * have 8 KiB.
 */
export const MOST_HITS = { usual: 32, faint: 512 };

export const SolidBox = struct('SolidBox', { low: 'vec3f', high: 'vec3f' });

/** `first` and `items` are the level of the pyramid that a dispatch reads. */
export const TreeJob = struct('TreeJob', {
  spread: 'vec3f',
  usual_size: 'f32',
  spheres: 'u32',
  count: 'u32',
  /** The tree is over `groups` runs of `group` sorted solids. */
  group: 'u32',
  groups: 'u32',
  first: 'u32',
  items: 'u32',
});

/** wasm/solids.ts reads this too. A sample lies at corner + x·across + y·down, in pixels from the top left. */
export const TraceJob = struct('TraceJob', {
  corner: 'vec3f',
  spheres: 'u32',
  across: 'vec3f',
  samples: 'u32',
  down: 'vec3f',
  occlusion_rays: 'u32',
  eye: 'vec3f',
  is_perspective: 'u32',
  toward: 'vec3f',
  shadow_rays: 'u32',
  up: 'vec3f',
  is_lit: 'u32',
  key: 'vec3f',
  reach: 'f32',
  halfway: 'vec3f',
  width: 'u32',
  /** The background's colour, premultiplied. */
  background: 'vec4f',
  /** The strengths of the ambient light from all round, from above and from the camera, and of the key light. */
  strengths: 'vec4f',
  /** Whether the pixels are premultiplied floats. */
  is_stacked: 'u32',
  band_top: 'u32',
  rows: 'u32',
  /** A dispatch takes `phases` neighbouring strips of rows, from `first_phase`, in every `period`. */
  first_phase: 'u32',
  phases: 'u32',
  period: 'u32',
  zero: 'u32',
});

export function solidLayout(mostHits = MOST_HITS.usual): { name: string; code: string } {
  const constants = wgslConstants({
    MOST_IN_LEAF,
    MOST_HITS: mostHits,
    FAN_OUT,
    QUANTILES,
    PATTERN_SIDE,
    MOST_SAMPLES,
    STRIP_ROWS,
    TRACE_THREADS,
  });
  return {
    name: 'render/solids/layout.ts',
    code: [...[Vertex, BvhNode, SolidBox, TreeJob, TraceJob].map(({ wgsl }) => wgsl), constants].join('\n'),
  };
}
