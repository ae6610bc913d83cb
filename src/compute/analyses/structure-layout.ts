/** What the kernel for crystal structure shares with its host and its reference. */
import { struct, wgslConstants } from '../../core/struct.js';

/** The first five are places among the categories. Float32 cannot tell what an atom that is IN_DOUBT is. */
export const STRUCTURES = { FCC: 0, HCP: 1, BCC: 2, ICO: 3, OTHER: 4, IN_DOUBT: 5 } as const;
export const NEIGHBORS = 14;

export const StructureJob = struct('StructureJob', { first_row: 'u32', rows: 'u32' });

export function structureLayout(): { name: string; code: string } {
  return {
    name: 'compute/analyses/structure-layout.ts',
    code: [StructureJob.wgsl, wgslConstants({ ...STRUCTURES, NEIGHBORS })].join('\n'),
  };
}
