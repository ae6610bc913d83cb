/** What the kernel for crystal structure shares with its host and its reference. */
import { struct, wgslConstants } from '../../core/struct.js';

/**
 * The structures' codes. The first five index the categories, and IN_DOUBT marks an atom that float32 cannot classify.
 */
export const STRUCTURES = { FCC: 0, HCP: 1, BCC: 2, ICO: 3, OTHER: 4, IN_DOUBT: 5 } as const;
export const NEIGHBORS = 14;

export const StructureJob = struct('StructureJob', { first_row: 'u32', rows: 'u32' });

export function structureLayout(): { name: string; code: string } {
  return {
    name: 'compute/analyses/structure-layout.ts',
    code: [StructureJob.wgsl, wgslConstants({ ...STRUCTURES, NEIGHBORS })].join('\n'),
  };
}
