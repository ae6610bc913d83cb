import { struct, wgslConstants } from '../core/struct.js';

/** Values that one workgroup scans. */
export const SCAN_BLOCK = 2048;

export const ScanJob = struct('ScanJob', { count: 'u32' });

export function primitiveLayout(constants: Record<string, number> = {}): { name: string; code: string } {
  return { name: 'primitives/layout.ts', code: [ScanJob.wgsl, wgslConstants({ SCAN_BLOCK, ...constants })].join('\n') };
}
