import { struct } from '../core/struct.js';

export const StampJob = struct('StampJob', { corner: 'u32', width: 'u32', count: 'u32', canvas_width: 'u32' });
