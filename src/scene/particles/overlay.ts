/** The axes, legends, names and label that the flags ask for. */
import { inputError } from '../../core/errors.js';
import { quantile } from '../../core/math.js';
import { vector } from '../../core/vector.js';
import { asLabels } from '../../data/column.js';
import type { AggregateLayer } from '../aggregates/layer.js';
import { axisScalesOf, type AxisScale } from '../axis-scales.js';
import { fillLabel, type OverlayLayer } from '../overlay/layer.js';
import type { Ruler } from '../overlay/ticks.js';
import { radiusIn } from './defaults.js';
import { dataFrameAt, type ParticleLayer } from './layer.js';

const MOST_NAMES = 100;

/** Each category's name stands on the one of its points that is nearest its median. */
function namesOf({ coloring, summary: { sample, ranges }, style }: ParticleLayer): OverlayLayer['names'] {
  const { rule } = coloring;
  if (!sample) return [];
  if (rule.kind !== 'categories' || !sample.columns.color)
    throw inputError('--names needs a column of categories to colour by');
  if (rule.labels.length > MOST_NAMES)
    throw inputError(`--names has room for ${MOST_NAMES} categories, not ${rule.labels.length}`);
  if (style.perspective) throw inputError('--names cannot go with --perspective');
  const { x, y, z = new Float64Array(sample.count) } = sample.columns;
  const [axes, extents, { codes, labels }] = [
    [x, y, z],
    [ranges.x, ranges.y, ranges.z],
    asLabels(sample.columns.color),
  ];
  const members = labels.map((): number[] => []);
  codes.forEach((code, row) => code >= 0 && members[code].push(row));
  return rule.labels.flatMap((text) => {
    const rows = members[labels.indexOf(text)] ?? [];
    const median = axes.map((values) =>
      quantile(
        rows.map((row) => values[row]),
        0.5,
      ),
    );
    const away = (row: number) =>
      Math.hypot(...axes.map((values, axis) => (values[row] - median[axis]) / (extents[axis].extent || 1)));
    const nearest = rows.reduce((best, row) => (away(row) < away(best) ? row : best), rows[0]);
    return rows.length > 0 ? [{ text, point: vector((axis) => axes[axis][nearest]) }] : [];
  });
}

/** Of those that can be seen. */
function leastBubble({ summary: { ranges, sample } }: ParticleLayer): number {
  const roots = ranges.radius.min > 0 ? [ranges.radius.min] : (sample?.columns.radius ?? []);
  return Array.from(roots).reduce((least, root) => (root > 0 && root < least ? root : least), ranges.radius.max) ** 2;
}

export function overlayFor(layer: ParticleLayer, aggregate?: AggregateLayer): OverlayLayer | undefined {
  const {
    particles: { roles, mappings },
    particles,
    coloring,
    summary,
    style,
  } = layer;
  const { label, tripod, names, xTitle, yTitle, colorTitle, area } = style;
  const { axes = (xTitle ?? yTitle) !== undefined, legend: hasLegend = colorTitle !== undefined } = style;
  if (!axes && !hasLegend && !label && !tripod && !names) return undefined;
  const isDate = aggregate?.reduction !== 'sum' && roles.color?.isDate;
  const legend =
    aggregate && aggregate.reduction !== 'by'
      ? ({
          title: aggregate.title,
          ramp: aggregate.ramp,
          scale: isDate ? 'date' : 'linear',
          low: 0,
          high: 0,
          isPending: true,
        } as const)
      : coloring.legend;
  if (hasLegend && !legend && area === undefined && summary.sample)
    throw inputError('a legend needs a column to colour by');
  const rulerOf = (role: 'x' | 'y' | 'z', title?: string): Ruler[] => {
    const [field, mapping] = [roles[role], mappings[role] as AxisScale | { categories: readonly string[] } | undefined];
    const scale = typeof mapping === 'string' ? mapping : field?.isDate ? 'date' : 'linear';
    return field ? [{ title: title ?? field.name, scale, ...(typeof mapping === 'object' && mapping) }] : [];
  };
  return {
    kind: 'overlay',
    fontSize: style.fontSize,
    hasTripod: tripod,
    axes: axes ? [...rulerOf('x', xTitle), ...rulerOf('y', yTitle), ...rulerOf('z')] : undefined,
    legend:
      hasLegend && legend
        ? { ...legend, title: colorTitle ?? legend.title, hasPowers: axisScalesOf(style) !== undefined }
        : undefined,
    bubbles:
      hasLegend && area !== undefined && summary.ranges.radius.max > 0
        ? {
            title: roles.radius?.name ?? area,
            smallest: leastBubble(layer),
            largest: summary.ranges.radius.max ** 2,
            unitRadius: (size) => radiusIn(layer, size).value,
          }
        : undefined,
    names: names ? namesOf(layer) : undefined,
    labelAt: label
      ? async (frame) => fillLabel(label, frame, await particles.require(dataFrameAt(layer, frame)))
      : undefined,
  };
}
