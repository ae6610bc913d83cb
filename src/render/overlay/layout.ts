import { struct } from '../../core/struct.js';

export const PatchJob = struct('PatchJob', {
  corner: 'u32',
  width: 'u32',
  count: 'u32',
  target_width: 'u32',
  is_blended: 'u32',
});
