/** What the kernels for lines share with their host. */
import { struct, wgslConstants } from '../../core/struct.js';
import { Stroke } from '../../scene/lines/strokes.js';

export const TILE = 16;

/** One slice of strokes, or else the background, and one band of the picture. */
export const StrokeJob = struct('StrokeJob', {
  /** The background's colour, premultiplied. */
  background: 'vec4f',
  width: 'u32',
  band_top: 'u32',
  rows: 'u32',
  is_stacked: 'u32',
  zero: 'u32',
});

export function strokeLayout(): { name: string; code: string } {
  return { name: 'render/strokes/layout.ts', code: [Stroke.wgsl, StrokeJob.wgsl, wgslConstants({ TILE })].join('\n') };
}
