import { struct, wgslConstants } from '../../core/struct.js';

/** Values that one workgroup scans. */
export const SCAN_BLOCK = 2048;

/**
 * The keys that each thread sorts, with WebGPU's least workgroup memory and with more. Fewer than 8 leave no room for
 * the counts.
 */
export const SORT_STEPS = { least: 12, roomy: 20 };

export const ScanJob = struct('ScanJob', { count: 'u32' });
export const SortJob = struct('SortJob', { count: 'u32', blocks: 'u32', shift: 'u32' });

/** Values that each thread of a reduction takes. */
export const REDUCE_STEPS = 64;

/** A run of values, or of `Moments`, for one workgroup to sum up. */
export const Run = struct('Run', { first: 'u32', length: 'u32' });

/** Sums are taken about `shift`, which is near the mean, so that a large mean costs no precision. */
export const Moments = struct('Moments', {
  count: 'f32',
  shift: 'f32',
  /** The sum of value − shift. */
  sum: 'f32',
  /** The sum of (value − mean)². */
  squares: 'f32',
  min: 'f32',
  max: 'f32',
  /** A number above 0 if any value is NaN or infinite. */
  faults: 'f32',
});

export const ReduceJob = struct('ReduceJob', { first_run: 'u32', runs: 'u32', zero: 'u32' });

export function primitiveLayout(constants: Record<string, number> = {}): { name: string; code: string } {
  return {
    name: 'gpu/primitives/layout.ts',
    code: [
      ...[ScanJob, SortJob, Run, Moments, ReduceJob].map(({ wgsl }) => wgsl),
      wgslConstants({ SCAN_BLOCK, REDUCE_STEPS, ...constants }),
    ].join('\n'),
  };
}
