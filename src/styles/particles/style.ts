/** A table's rows as discs, or as traced spheres with their bonds or their surface. */
import { PARTICLE_OPTIONS } from '../../options/particles.js';
import { SOLID_STYLES } from '../../options/solids.js';
import type { Style } from '../style.js';

export const PARTICLES: Style = {
  names: ['discs', ...SOLID_STYLES],
  heading: 'Particles',
  options: PARTICLE_OPTIONS,
  claim: ({ style }) =>
    Promise.resolve(style === undefined || PARTICLES.names.includes(style as string) ? [{}] : undefined),
  load: () => import('./open.js'),
};
