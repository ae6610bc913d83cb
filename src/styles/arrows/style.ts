/** An arrow from each row, along a vector that some of its columns give. */
import { ARROW_OPTIONS } from '../../options/lines.js';
import { SHAPE_OPTIONS, SIZE_OPTIONS } from '../../options/particles.js';
import type { Style } from '../style.js';

export const ARROWS: Style = {
  names: ['arrows'],
  heading: 'Arrows',
  options: { ...SHAPE_OPTIONS, ...ARROW_OPTIONS, radius: SIZE_OPTIONS.radius },
  claim: ({ style, vectors }) =>
    Promise.resolve((style ?? (vectors !== undefined && 'arrows')) === 'arrows' ? [{}] : undefined),
  load: () => import('./open.js'),
};
