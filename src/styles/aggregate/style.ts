/** A value for each pixel, from the rows of a table that fall in it. */
import { AGGREGATE_OPTIONS } from '../../options/aggregates.js';
import { TABLE_LAYER_OPTIONS } from '../../options/particles.js';
import type { Style } from '../style.js';

export const AGGREGATE: Style = {
  names: ['aggregate'],
  heading: 'Aggregates',
  options: { ...TABLE_LAYER_OPTIONS, ...AGGREGATE_OPTIONS },
  async claim(keys, sources) {
    if (keys.style !== undefined) return keys.style === 'aggregate' ? [{}] : undefined;
    if ((keys.aggregate ?? keys.smoothing) !== undefined) return [{}];
    // A snapshot is smoothed unless it is told how its particles look.
    const { schema } = await sources.table(keys);
    if (schema.defaults?.smoothing === undefined) return undefined;
    return (await import('../../scene/aggregates/request.js')).aggregateRequest(schema, keys) && [{}];
  },
  load: () => import('./open.js'),
};
