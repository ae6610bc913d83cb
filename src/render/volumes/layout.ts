/** What the kernel for volumes shares with its host and with the CPU. */
import { struct, wgslConstants } from '../../core/struct.js';
import { BRICK } from '../../scene/volumes/levels.js';
import { TABLE_SIZE, type VolumeFrame } from '../../scene/volumes/source.js';

export const TILE = 16;
/**
 * A sample's shade is AMBIENT plus DIFFUSE times how squarely it faces the light, which is EVEN for a gradient below
 * FLAT.
 */
export const SHADING = { AMBIENT: 0.25, DIFFUSE: 0.75, GLINT: 0.1875, FLAT: 0.015625, EVEN: 0.75 };
/** A ray ends once less than this shows through. */
export const SEE_THROUGH = 2 ** -10;

/** Some rows of the picture, and one part of the volume. Lengths are in voxels. */
export const VolumeJob = struct('VolumeJob', {
  background: 'vec4f',
  size: 'vec4u',
  /** Sample 0 of the ray at `middle`, its change with each pixel, and the step to that ray's next sample. */
  centre: 'vec3f',
  across: 'vec3f',
  down: 'vec3f',
  step: 'vec3f',
  /** In perspective, a ray's step grows by this share of its offset from the middle one. */
  spread: 'f32',
  /** The rows below turn a gradient of levels into the camera's axes, in which the light stands. */
  right: 'vec3f',
  up: 'vec3f',
  toward: 'vec3f',
  light: 'vec3f',
  halfway: 'vec3f',
  middle: 'vec2f',
  /** The first and the last of the samples' numbers, and of the levels that can show. */
  samples: 'vec2f',
  visible: 'vec2u',
  /** The planes whose samples this dispatch takes, and the first plane that its buffer holds. */
  part: 'vec2u',
  first_plane: 'u32',
  /** Rays that go up through the planes take the parts in sweep 0, and the others in sweep 1. Sweep 2 has all at once. */
  sweep: 'u32',
  is_last: 'u32',
  table_low: 'f32',
  table_factor: 'f32',
  width: 'u32',
  band_top: 'u32',
  first_row: 'u32',
  rows: 'u32',
  is_stacked: 'u32',
  has_limits: 'u32',
  zero: 'u32',
});

export function volumeLayout({ mode, levels }: Omit<VolumeFrame, 'step'>): { name: string; code: string } {
  const flags = { IS_LIT: mode === 'lit', ARE_LABELS: levels.areLabels, HAS_GAPS: levels.hasGaps };
  return {
    name: 'render/volumes/layout.ts',
    code: [
      VolumeJob.wgsl,
      wgslConstants({ TILE, BRICK, TABLE_SIZE }),
      ...Object.entries({ ...flags, ...SHADING, SEE_THROUGH }).map(([name, value]) => `const ${name} = ${value};`),
    ].join('\n'),
  };
}
