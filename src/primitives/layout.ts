import { struct, wgslConstants } from '../core/struct.js';

/** Values that one workgroup scans. */
export const SCAN_BLOCK = 2048;

/** Keys that each thread sorts. */
export const SORT_STEPS = 8;

export const ScanJob = struct('ScanJob', { count: 'u32' });
export const SortJob = struct('SortJob', { count: 'u32', blocks: 'u32', shift: 'u32' });

export function primitiveLayout(constants: Record<string, number> = {}): { name: string; code: string } {
  return {
    name: 'primitives/layout.ts',
    code: [ScanJob.wgsl, SortJob.wgsl, wgslConstants({ SCAN_BLOCK, SORT_STEPS, ...constants })].join('\n'),
  };
}
