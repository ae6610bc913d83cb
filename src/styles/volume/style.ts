/** A whole volume: lit and translucent, or as the greatest value along each ray. */
import { VOLUME_OPTIONS } from '../../options/isosurface.js';
import { TRANSFER_OPTIONS } from '../../options/volumes.js';
import type { Style } from '../style.js';

export const VOLUME: Style = {
  names: ['volume', 'mip'],
  heading: 'Volumes',
  options: { ...TRANSFER_OPTIONS, ...VOLUME_OPTIONS },
  claim: ({ style, preset }) =>
    Promise.resolve(VOLUME.names.includes((style ?? (preset && 'volume')) as string) ? [{}] : undefined),
  load: () => import('./open.js'),
};
