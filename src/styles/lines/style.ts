/** Lines through a table's rows, or the paths of a trajectory's particles. */
import { AGGREGATE_OPTIONS } from '../../options/aggregates.js';
import { LINE_OPTIONS } from '../../options/lines.js';
import { DISC_OPTIONS, GLOW_OPTIONS, SHAPE_OPTIONS, SIZE_OPTIONS } from '../../options/particles.js';
import type { Style } from '../style.js';

export const LINES: Style = {
  names: ['lines'],
  heading: 'Lines',
  options: {
    ...SHAPE_OPTIONS,
    ...LINE_OPTIONS,
    radius: SIZE_OPTIONS.radius,
    radiusScale: SIZE_OPTIONS.radiusScale,
    sort: DISC_OPTIONS.sort,
    trails: GLOW_OPTIONS.trails,
    aggregate: AGGREGATE_OPTIONS.aggregate,
    spread: AGGREGATE_OPTIONS.spread,
  },
  claim: ({ style, series }) =>
    Promise.resolve((style ?? (series !== undefined && 'lines')) === 'lines' ? [{}] : undefined),
  load: () => import('./open.js'),
};
