/** Decides what each pixel holds, from the options or else from the format's defaults. */
import { inputError } from '../../core/errors.js';
import { requireField } from '../../data/field.js';
import type { Schema } from '../../data/trajectory.js';
import type { ParticleOptions } from '../../options/particles.js';
import { parseLength } from '../particles/length.js';
import { DENSITY, type Roles } from '../particles/roles.js';

export type Aggregation = 'count' | 'sum' | 'mean' | 'min' | 'max' | 'by';

export interface AggregateRequest {
  readonly reduction: Aggregation;
  readonly column?: string;
  readonly smoothing?: number | string;
  readonly weight?: string;
}

/** These keys say how a particle looks, so a snapshot that is given one is not smoothed. */
const PARTICLE_LOOKS = ['color', 'radius', 'radiusScale', 'minRadius', 'radii', 'area', 'alpha', 'sort', 'shuffle', 'shading', 'step', 'bonds', 'with', 'shadows'] as const; // prettier-ignore

export function isAutomatic(smoothing: number | string | undefined): boolean {
  return /^auto$/i.test(String(smoothing));
}

/** Returns the aggregate that the options or the format ask for, or undefined if particles are to be drawn. */
export function aggregateRequest({ defaults = {} }: Schema, style: ParticleOptions): AggregateRequest | undefined {
  const look = PARTICLE_LOOKS.find((name) => style[name] !== undefined && style[name] !== false);
  const isAsked = (style.aggregate ?? style.smoothing) !== undefined || style.style === 'aggregate';
  const usual = defaults.weight === undefined ? 'count' : `sum:${defaults.weight}`;
  const [, kind, column] = /^(\w+):?(.+)?$/s.exec(style.aggregate ?? usual) ?? [];
  const reduction = kind.toLowerCase() as Aggregation;
  const isExtreme = reduction === 'min' || reduction === 'max';
  const skipsDefault = isExtreme || (look && !isAsked) || /^count$/i.test(style.aggregate ?? '');
  const given = style.smoothing ?? (skipsDefault ? undefined : defaults.smoothing);
  const smoothing = /^none$/i.test(String(given)) ? undefined : given;
  if (smoothing !== undefined && isExtreme)
    throw inputError(`${reduction} cannot be smoothed: count, sum, mean and by can`);
  const isWeighted = smoothing !== undefined && (reduction === 'mean' || reduction === 'by');
  if (style.weight !== undefined && !isWeighted) throw inputError('--weight is for a mean or a mix with --smoothing');
  const weight = style.weight ?? defaults.weight;
  return isAsked || smoothing !== undefined
    ? { reduction, column, smoothing, weight: isWeighted && !/^none$/i.test(weight ?? '') ? weight : undefined }
    : undefined;
}

/** Returns the column that gives the smoothing radii, or undefined where they are all one length or there are none. */
function smoothingField(fields: Schema['fields'], smoothing: AggregateRequest['smoothing']): Roles['radius'] {
  if (smoothing === undefined || parseLength('the smoothing', smoothing)) return undefined;
  return isAutomatic(smoothing) ? DENSITY : requireField(fields, String(smoothing), 'the smoothing');
}

/** Gives the reduced column the role of the colour, and the kernel's support that of the radius. */
export function aggregateRoles(
  { fields }: Schema,
  { reduction, column, smoothing, weight }: AggregateRequest,
): Partial<Roles> {
  const color = column === undefined ? undefined : requireField(fields, column, 'the aggregate');
  if (color?.kind === 'text' && reduction !== 'by')
    throw inputError(
      `column "${color.name}" holds text, so it has no ${reduction}: use by:${color.name}, or --define a number from it`,
    );
  return {
    color,
    radius: smoothingField(fields, smoothing),
    weight: weight === undefined ? undefined : requireField(fields, weight, 'the weights'),
  };
}
