/** What all layers that are made from a table have in common. */
import { basename } from 'node:path';
import { inputError } from '../../core/errors.js';
import { quantile } from '../../core/math.js';
import { vector } from '../../core/vector.js';
import { grouped } from '../../core/words.js';
import { asLabels } from '../../data/column.js';
import { findField } from '../../data/field.js';
import type { Trajectory } from '../../data/trajectory.js';
import type { Keys } from '../../options/option.js';
import type { AxisScale } from '../axis-scales.js';
import type { Facts, Layer, Row, Survey } from '../layer.js';
import { plainLegend, type Legend } from '../overlay/legend.js';
import type { Ruler } from '../overlay/ticks.js';
import type { Share } from '../pass.js';
import { DEGREES_OF_LONGITUDE } from '../units.js';
import { isMap, particleBounds } from './bounds.js';
import { colorKey } from './coloring.js';
import { dataFrameAt, frameCountOf, type ParticleLayer } from './layer.js';
import type { ParticleFrames } from './particles.js';
import { reasonForNone } from './warnings.js';

const MOST_NAMES = 100;

/** Each category's name stands on the one of its points that is nearest its median. */
function namesOf({ coloring: { rule }, summary: { sample, ranges } }: ParticleLayer): Survey['names'] {
  if (!sample) return [];
  if (rule.kind !== 'categories' || !sample.columns.color)
    throw inputError('--names needs a column of categories to colour by');
  if (rule.labels.length > MOST_NAMES)
    throw inputError(`--names has room for ${MOST_NAMES} categories, not ${rule.labels.length}`);
  const { x, y, z = new Float64Array(sample.count) } = sample.columns;
  const axes = [x, y, z];
  const extents = [ranges.x, ranges.y, ranges.z].map(({ extent }) => extent || 1);
  const { codes, labels } = asLabels(sample.columns.color);
  const members = labels.map((): number[] => []);
  codes.forEach((code, row) => {
    if (code >= 0) members[code].push(row);
  });
  return rule.labels.flatMap((text) => {
    const rows = members[labels.indexOf(text)] ?? [];
    const median = axes.map((values) =>
      quantile(
        rows.map((row) => values[row]),
        0.5,
      ),
    );
    const away = (row: number) =>
      Math.hypot(...axes.map((values, axis) => (values[row] - median[axis]) / extents[axis]));
    const nearest = rows.reduce((best, row) => (away(row) < away(best) ? row : best), rows[0]);
    return rows.length > 0 ? [{ text, point: vector((axis) => axes[axis][nearest]) }] : [];
  });
}

function rulersOf({ particles: { roles, mappings } }: ParticleLayer): Ruler[] {
  return (['x', 'y', 'z'] as const).flatMap((axis) => {
    const field = roles[axis];
    const mapping = mappings[axis] as AxisScale | { categories: readonly string[] } | undefined;
    const unmapped = field?.isDate ? 'date' : 'linear';
    const scale = typeof mapping === 'string' ? mapping : unmapped;
    return field ? [{ title: field.name, scale, zone: field.zone, ...(typeof mapping === 'object' && mapping) }] : [];
  });
}

/** Returns the unit of x: the one in the column's name, as in "x (mm)", or ångströms for atoms. */
export function statedUnit({ roles, schema }: Pick<ParticleFrames, 'roles' | 'schema'>): string | undefined {
  const stated = /[([]([^()[\]\d][^()[\]]*)[)\]]$|_([nuµmck]?m|[kM]?pc|px)$/.exec(roles.x.name);
  const areAtoms = roles.element ?? (schema.needsElements === true || schema.notes.join().includes('ångströms'));
  return stated?.at(1) ?? stated?.at(2) ?? (areAtoms ? 'Å' : undefined);
}

export function colorLegends({ coloring, particles, style }: ParticleLayer): Legend[] {
  const { legend, rule, colors } = coloring;
  if (legend) return [{ ...legend, key: colorKey(particles.roles, style), title: style.colorTitle ?? legend.title }];
  return rule.kind === 'plain' ? [plainLegend(style.colorTitle ?? basename(particles.trajectory.name), colors[0])] : [];
}

/** A column in a label stands for its value in the frame's first row. */
async function factsAt(layer: ParticleLayer, frame: number, names: readonly string[]): Promise<Facts> {
  const { particles } = layer;
  const index = dataFrameAt(layer, frame);
  const { step, time, file = particles.trajectory.name, count } = await particles.require(index);
  const facts: Record<string, Facts[string]> = { step, time, count, file: basename(file) };
  const wanted = names.filter((name) => facts[name] === undefined && findField(particles.schema.fields, name));
  if (wanted.length === 0) return facts;
  const { firstValues } = await import('./rows.js');
  return { ...facts, ...(await firstValues(particles.trajectory, index, wanted)) };
}

async function rowsAt(layer: ParticleLayer, frame: number, shares: readonly Share[]): Promise<Row[]> {
  const { rowsOf } = await import('./rows.js');
  const rows = new Map<Share, Row>();
  for (const part of new Set(shares.map((share) => share.part ?? 0))) {
    const some = shares.filter((share) => (share.part ?? 0) === part);
    const found = await rowsOf(
      layer.particles,
      part + dataFrameAt(layer, frame),
      some.map(({ index }) => index),
    );
    some.forEach((share, i) => rows.set(share, found[i]));
  }
  return shares.flatMap((share) => rows.get(share) ?? []);
}

export function settledPositions({ particles: { roles }, style }: ParticleLayer): Keys {
  return { x: style.x ?? roles.x.name, y: style.y ?? roles.y.name, z: style.z ?? roles.z?.name ?? 'none' };
}

/** Describes what each analysis has counted in the first frame that is drawn. */
function describeTallies({ tallies }: Trajectory, frame: number): Record<string, string> {
  const described = [...(tallies ?? [])].flatMap(([name, frames]) => {
    const counts = Object.entries(frames.get(frame) ?? {}).map(([label, count]) => `${label} ${grouped(count)}`);
    return Object.values(frames.get(frame) ?? {}).some(Boolean)
      ? [[name, `${counts.join(', ')}, in frame ${frame}`] as const]
      : [];
  });
  return Object.fromEntries(described);
}

export function describeRows({
  style,
  summary,
  hasDepth,
  particles: { roles, schema, trajectory },
}: ParticleLayer): Record<string, string> {
  const rows = [
    ...[style.where ?? []].flat().map((test) => `where ${test}`),
    ...(style.whole ? ['molecules made whole across the cell'] : []),
    ...(trajectory.notices ?? []),
  ];
  const positions = [roles.x, roles.y, ...(hasDepth && roles.z ? [roles.z] : [])].map(({ name }) => name).join(', ');
  const { start = 0 } = style;
  return {
    ...(rows.length > 0 && { rows: rows.join('; ') }),
    ...describeTallies(trajectory, start < 0 ? summary.frames + start : start),
    position: [positions, ...(roles.x.isDerived ? schema.notes : [])].join(': '),
  };
}

/**
 * Returns the parts of a `Layer` that all tables share, to which a style adds its drawing and its settled keys. `more`
 * is what the style adds to a survey.
 */
export function tableLayer(
  layer: ParticleLayer,
  more: Partial<Pick<Survey, 'legends'> & Pick<Survey['bounds'], 'corners' | 'window'>> = {},
): Omit<Layer, 'settled'> {
  const { particles, summary, style, hasDepth } = layer;
  const { legends = colorLegends(layer), corners, window } = more;
  const names = style.names ? namesOf(layer) : undefined;
  return {
    name: particles.trajectory.name,
    frameCount: layer.animation ? undefined : frameCountOf(layer),
    hasDepth,
    usual: { unit: isMap(layer) ? DEGREES_OF_LONGITUDE : statedUnit(particles) },
    rulers: rulersOf(layer),
    tallies: particles.trajectory.tallies,
    whyEmpty: summary.sample ? undefined : reasonForNone(particles, particles.dropped, style),
    columns: particles.schema.fields
      .filter(({ kind, isExtra, isMark }) => kind !== 'other' && !isExtra && !isMark)
      .map(({ name }) => name),
    survey: async ({ camera, signal }) => ({
      bounds: { ...(await particleBounds(layer, camera, signal)), corners, ...(window && { window }) },
      legends,
      names,
    }),
    factsAt: ({ frame }, wanted) => factsAt(layer, frame, wanted),
    rowsAt: (frame, shares) => rowsAt(layer, frame, shares),
  };
}
