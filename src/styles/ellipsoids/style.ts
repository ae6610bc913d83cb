/** Particles that have three diameters and an orientation. */
import { findSet, SHAPE_NAMES } from './columns.js';
import { SHAPE_OPTIONS } from '../../options/particles.js';
import type { Style } from '../style.js';

export const ELLIPSOIDS: Style = {
  names: ['ellipsoids'],
  heading: 'Ellipsoids',
  options: SHAPE_OPTIONS,
  async claim(keys, sources) {
    if (keys.style !== undefined) return keys.style === 'ellipsoids' ? [{}] : undefined;
    const isPlain = (keys.radius ?? keys.radii ?? keys.radiusScale ?? keys.x ?? keys.z) === undefined;
    return isPlain && findSet((await sources.table(keys)).schema.fields, SHAPE_NAMES) ? [{}] : undefined;
  },
  load: () => import('./open.js'),
};
