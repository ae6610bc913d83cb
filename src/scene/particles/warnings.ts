/** What a user should know about a picture of particles, as sentences. */
import { isDeepStrictEqual } from 'node:util';
import type { Color } from '../../core/color.js';
import { sum } from '../../core/math.js';
import type { Range } from '../../core/range.js';
import { counted, shortNumber } from '../../core/words.js';
import { areAtomNames } from '../../data/atom-identity.js';
import { isLabels, roundedIds } from '../../data/column.js';
import type { TableOptions } from '../../options/particles.js';
import type { Aggregation } from '../aggregates/request.js';
import { AXIS_SCALES, type AxisScale } from '../axis-scales.js';
import type { Background } from '../background.js';
import { RADIUS } from '../circles/layout.js';
import { moves } from '../motion.js';
import { seenBy, type View } from '../view.js';
import { sampleColors } from './colors.js';
import type { ParticleLayer } from './layer.js';
import type { ParticleFrames } from './particles.js';
import { opacityIn, placementOf } from './placement.js';
import { DENSITY, type Roles } from './roles.js';

const misses = ({ min, max }: Pick<Range, 'min' | 'max'>, from: number, to: number) =>
  max < Math.min(from, to) || min > Math.max(from, to);

function neededNames({ x, y, z, radius, alpha, weight }: Roles): string {
  return [x, y, z, radius === DENSITY ? undefined : radius, alpha, weight]
    .flatMap((field) => field?.name ?? [])
    .join(', ');
}

/** Counts, for each axis, the values that its scale cannot show. */
function scaleLosses(frames: ParticleFrames): { count: number; reason: string }[] {
  return (['x', 'y'] as const).flatMap((axis) => {
    const scale = frames.mappings[axis] as AxisScale;
    const count = frames.lost(axis);
    if (count === 0) return [];
    const reason = `a ${scale} scale shows only values of ${frames.roles[axis].name} ${AXIS_SCALES[scale].shows}`;
    return [{ count, reason }];
  });
}

/** Says why there are no particles. */
export function reasonForNone(frames: ParticleFrames, dropped: number, { where }: TableOptions): string {
  const { roles } = frames;
  const loss = scaleLosses(frames).at(0);
  if (loss) return loss.reason;
  if (dropped > 0) return `all ${counted(dropped, 'row')} lack one of ${neededNames(roles)}`;
  return where === undefined
    ? 'it has no rows'
    : `the filter keeps nothing, since no row has ${[where].flat().join(' and ')}`;
}

/** Warns of rows that were left out, for an axis's scale or for a missing value. */
function droppedWarnings({ particles, style }: ParticleLayer, reduction?: Aggregation): string[] {
  const { roles, dropped } = particles;
  const losses = scaleLosses(particles);
  const warnings = losses.map(({ count, reason }) => `${counted(count, 'row')} left out, since ${reason}`);
  if (dropped <= sum(losses.map(({ count }) => count))) return warnings;
  const radius = (reduction ?? style.area) && roles.radius !== DENSITY ? roles.radius : undefined;
  const sizes = [radius, roles.weight].flatMap((field) => field?.name ?? []);
  const inAll = losses.length > 0 ? ' in all,' : '';
  const negatives = sizes.length > 0 ? `, where a negative ${sizes.join(' or ')} is not usable` : '';
  return [
    ...warnings,
    `${counted(dropped, 'row')} dropped${inAll} for lack of a usable value in one of ${neededNames(roles)}${negatives}`,
  ];
}

/** Warns of values in the colour column that are rounded, missing, or beyond a log scale. */
function colorWarnings({ summary, particles, style, coloring }: ParticleLayer, reduction?: Aggregation): string[] {
  const { uncolored, notPositive, ranges } = summary;
  const name = particles.roles.color?.name;
  const warnings: string[] = [];
  if (coloring.rule.kind === 'categories' && Math.max(ranges.color.max, -ranges.color.min) > Number.MAX_SAFE_INTEGER)
    warnings.push(roundedIds(name));
  if (uncolored > 0) {
    const fate = (reduction ?? 'by') === 'by' ? 'drawn grey' : 'left out';
    warnings.push(`${counted(uncolored, 'particle')} ${fate} for a missing ${name}`);
  }
  if (style.colorScale === 'log' && notPositive > 0 && reduction !== 'by')
    warnings.push(
      reduction
        ? `${name} is 0 or less in ${counted(notPositive, 'row')}, and a log scale gives any such pixel its lowest colour`
        : `${counted(notPositive, 'particle')} drawn grey, since a log scale cannot show 0 or less`,
    );
  return warnings;
}

/** Warns of a few far values that spoil a fitted view or a fitted colour scale. */
function outlierWarnings({ summary, particles, style, hasDepth }: ParticleLayer, reduction?: Aggregation): string[] {
  const { roles } = particles;
  const fittedAxes = style.view ? [] : (['x', 'y', 'z'] as const).filter((axis) => hasDepth || axis !== 'z');
  const warnings = fittedAxes
    .filter((axis) => summary.bulkOf(axis))
    .map(
      (axis) => `a few far values of ${roles[axis]?.name} squeeze the rest together: --where or --view leaves them out`,
    );
  const areColorsFitted = !style.colorRange && !style.colorScale && !reduction && roles.color !== DENSITY;
  if (areColorsFitted && summary.bulkOf('color'))
    warnings.push(
      `a few far values of ${roles.color?.name} leave the rest one colour: give --color-range or --color-scale log`,
    );
  return warnings;
}

export function dataWarnings(layer: ParticleLayer, reduction?: Aggregation): string[] {
  const { summary, particles, style, coloring } = layer;
  const { ranges, sample } = summary;
  const { roles, trajectory, dropped } = particles;
  if (!sample) return [...trajectory.warnings, `nothing is drawn: ${reasonForNone(particles, dropped, style)}`];
  const warnings = [
    ...trajectory.warnings,
    ...(coloring.warnings ?? []),
    ...droppedWarnings(layer, reduction),
    ...colorWarnings(layer, reduction),
    ...outlierWarnings(layer, reduction),
  ];
  if (Math.min(ranges.red.min, ranges.green.min, ranges.blue.min) < 0)
    warnings.push('negative colour levels are drawn as 0: make them from 0 up with --define, or colour by one column');
  const { element } = sample.columns;
  if (element && isLabels(element) && areAtomNames(element.labels))
    warnings.push(
      `the names in ${roles.element?.name} are a protein's, so each is the element of its first letter: CA is carbon, not calcium`,
    );
  return warnings;
}

/** Warns if the view leaves every particle out, as a focus or a zoom may in the hole of a ring. */
export function viewWarnings(
  { summary, style }: ParticleLayer,
  { window, camera, orbit, perspective }: View,
): string[] {
  const { sample, allParticles, ranges, seen, isPartial } = summary;
  if (!sample || (!style.view && !style.focus && (style.zoom ?? 1) <= 1) || orbit || perspective) return [];
  const advice = style.view && !style.focus ? '' : ': choose another --focus, or a smaller --zoom';
  const { x, y, z } = sample.columns;
  const isOutside = (spans: readonly Pick<Range, 'min' | 'max'>[]) =>
    spans.some((span, axis) => misses(span, window[axis], window[axis + 2]));
  const isLeftOut = (_: number, i: number) =>
    isOutside(seenBy(camera, [x[i], y[i], z?.[i] ?? 0]).map((at) => ({ min: at, max: at })));
  const seenByCamera = isDeepStrictEqual(camera, summary.camera) ? seen : [];
  const spans = camera ? seenByCamera : [ranges.x, ranges.y];
  const isEmpty = sample.count === allParticles && advice ? x.every(isLeftOut) : isOutside(spans);
  return isEmpty ? [`no particle${isPartial ? ' of the first frame' : ''} has its centre in the view${advice}`] : [];
}

/** The share of a pixel's colour below which nothing is seen. */
const FAINTEST = 4 / 255;
/** Faint particles add up. At their most crowded, they are taken to share this part of the picture. */
const CROWDED_AREA = 0.01;

/** Says why a picture from this view shows nothing, if that is so. */
export function blankWarnings(layer: ParticleLayer, view: View, { top }: Background): string[] {
  const {
    summary: { ranges, sample, mostParticles },
    particles: { roles },
    coloring,
    look,
  } = layer;
  if (!sample || layer.animation || moves(layer.tracks)) return [];
  const opacity = opacityIn(layer, view) * (roles.alpha ? ranges.alpha.max : 1);
  if (opacity <= 0) return ['every opacity is 0, so nothing can be seen: --alpha 1 overrules that'];

  const side = Math.max(view.size.width, view.size.height);
  const { scale, least = 0 } = placementOf(layer, view)[RADIUS];
  const radius = side * Math.max(least, scale * (roles.radius ? ranges.radius.max : 1));
  const area = Math.PI * radius * radius;
  const layers = Math.max(1, mostParticles / (CROWDED_AREA * view.size.width * view.size.height));
  if (look.antialias ? area * layers < FAINTEST : area * mostParticles < 0.5)
    return [`the largest radius is ${shortNumber(radius)} px, so nothing can be seen: --min-radius 1px sets a floor`];
  if (opacity * Math.max(1, area) * layers < FAINTEST && opacity * mostParticles < 0.5)
    return [`the largest opacity is ${shortNumber(opacity)}, so nothing can be seen: --alpha overrules that`];

  const { palette, picks = [-1], channels } = sampleColors(coloring, sample);
  const isUsed = new Uint8Array(palette.length);
  for (let i = 0; i < picks.length; i++) isUsed[picks[i] + 1] = 1;
  const used = palette.filter((_, place) => isUsed[place]);
  if (used.every(([, , , alpha]) => alpha === 0)) return ['every colour is transparent, so nothing can be seen'];
  const isHidden = (color: Color) =>
    [0, 1, 2].every((i) =>
      (channels?.[i] ?? [1]).every((level) => Math.abs(Math.min(1, level * color[i]) - top[i]) < FAINTEST),
    );
  return look.shading === 'flat' && top[3] === 1 && used.every(isHidden)
    ? ["every particle has the background's colour: choose another --color or --background"]
    : [];
}
