/** Proteins as ribbons, and nucleic acids as tubes with their bases. */
import { SHAPE_OPTIONS } from '../../options/particles.js';
import type { Style } from '../style.js';

export const CARTOON: Style = {
  names: ['cartoon'],
  heading: 'Cartoons',
  options: SHAPE_OPTIONS,
  async claim(keys, sources) {
    if (keys.style !== undefined) return keys.style === 'cartoon' ? [{}] : undefined;
    const { schema } = await sources.table(keys);
    if (!schema.fields.some(({ name }) => name === 'resname')) return undefined;
    return (await import('./usual.js')).usualLayers(keys, sources);
  },
  load: () => import('./open.js'),
};
