/** What a user should know about a picture of particles, as sentences. */
import type { Range } from '../../core/range.js';
import { counted, quoted } from '../../core/words.js';
import type { ParticleOptions, TableOptions } from '../../options/particles.js';
import type { OverlayLayer } from '../overlay/layer.js';
import type { ParticleLayer } from './layer.js';
import type { ParticleFrames } from './particles.js';
import type { Roles } from './roles.js';

function neededNames({ x, y, z, radius, alpha }: Roles): string {
  return [x, y, z, radius, alpha].flatMap((field) => field?.name ?? []).join(', ');
}

/** Why there are no particles. */
export function reasonForNone({ roles }: ParticleFrames, dropped: number, { where }: TableOptions): string {
  if (dropped > 0) return `all ${counted(dropped, 'row')} lack one of ${neededNames(roles)}`;
  return where === undefined ? 'it has no rows' : `the filter keeps nothing, since no row has ${where}`;
}

export function dataWarnings({ summary, particles, style, hasDepth }: ParticleLayer): string[] {
  const { dropped, uncolored, notPositive, ranges, sample } = summary;
  const { roles, trajectory } = particles;
  const { colorScale, view } = style;
  const misses = ({ min, max }: Range, from: number, to: number) =>
    max < Math.min(from, to) || min > Math.max(from, to);
  const [across, up] = hasDepth ? summary.seen : [ranges.x, ranges.y];
  if (!sample)
    return [...trajectory.warnings, `only the background is drawn: ${reasonForNone(particles, dropped, style)}`];
  return [
    ...trajectory.warnings,
    dropped > 0 && `${counted(dropped, 'row')} dropped for lack of a usable value in one of ${neededNames(roles)}`,
    uncolored > 0 && `${counted(uncolored, 'particle')} drawn grey for a missing ${roles.color?.name}`,
    colorScale === 'log' &&
      notPositive > 0 &&
      `${counted(notPositive, 'particle')} drawn grey, since a log scale cannot show 0 or less`,
    view &&
      (misses(across, view[0], view[2]) || misses(up, view[1], view[3])) &&
      'no particle has its centre in the view',
  ].filter((warning) => typeof warning === 'string');
}

export async function fontWarnings({ axes = [], legend }: OverlayLayer, { label }: ParticleOptions): Promise<string[]> {
  const text = (await import('../overlay/typeface.js')).firstUnprintable([
    ...axes.map(({ title }) => title),
    ...(legend ? [legend.title, ...('swatches' in legend ? legend.swatches.map(([name]) => name) : [])] : []),
    String(label),
  ]);
  return text === undefined ? [] : [`the bundled font lacks some letters of ${quoted(text)}, which are drawn as boxes`];
}
