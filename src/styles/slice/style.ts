/** One plane of a volume: flat by itself, and standing in its place among solids. */
import { VOLUME_OPTIONS } from '../../options/isosurface.js';
import { SLICE_OPTIONS, TRANSFER_OPTIONS } from '../../options/volumes.js';
import type { Style } from '../style.js';

export const SLICE: Style = {
  names: ['slice'],
  heading: 'Slices',
  options: { ...SLICE_OPTIONS, ...TRANSFER_OPTIONS, ...VOLUME_OPTIONS },
  claim: ({ style, slice }) =>
    Promise.resolve((style ?? (slice !== undefined && 'slice')) === 'slice' ? [{}] : undefined),
  load: () => import('./open.js'),
};
