import { lastResult } from '../../core/last-result.js';
import { MAX_ROWS } from '../../data/column.js';
import type { Trajectory } from '../../data/trajectory.js';
import type { Keys } from '../../options/option.js';
import type { ParticleOptions } from '../../options/particles.js';
import { inchesOf } from '../../options/scene.js';
import { aggregatePass } from '../../render/aggregates/pass.js';
import {
  aggregateLayer,
  aggregateRadius,
  describeAggregate,
  groupOf,
  isSlender,
  supportsOf,
  type AggregateLayer,
} from '../../scene/aggregates/layer.js';
import {
  aggregateRequest,
  aggregateRoles,
  isAutomatic,
  type AggregateRequest,
} from '../../scene/aggregates/request.js';
import type { Camera } from '../../scene/camera.js';
import { chooseLook } from '../../scene/circles/look.js';
import type { Layer } from '../../scene/layer.js';
import { cornersOf } from '../../scene/particles/cell.js';
import { byCategory, chooseColoring, colorKey } from '../../scene/particles/coloring.js';
import type { ParticleLayer } from '../../scene/particles/layer.js';
import { choosePositions, orderingRoles } from '../../scene/particles/roles.js';
import { readRun, wantsCamera, withDepthSettled } from '../../scene/particles/run.js';
import { describeRows, settledPositions, tableLayer } from '../../scene/particles/table-layer.js';
import { dataWarnings, viewWarnings } from '../../scene/particles/warnings.js';
import type { Sources } from '../../scene/sources.js';
import { seenBy, type View, type Window } from '../../scene/view.js';
import { sharedColors, sharedRanges } from '../company.js';
import type { Company, Draft } from '../style.js';
import type { TableStyle } from '../table-shapes.js';

/** A lone pixel is spread until it is about this many inches wide, which is 0.4 mm. */
const LEAST_DOT = 0.016;

function spreadOf({ spread, printSize, size }: ParticleOptions, { smoothing }: AggregateRequest): number {
  if (spread !== undefined || printSize === undefined || !size || smoothing !== undefined) return spread ?? 0;
  return Math.min(8, Math.floor((LEAST_DOT * size.width) / inchesOf(printSize).width / 2));
}

/**
 * Opens the table, in parts if it can be streamed. It cannot be for an automatic radius, which needs all of a point's
 * neighbours at once, or for names, which need a sample of all the rows.
 */
async function openTable(
  options: ParticleOptions,
  sources: Sources,
  mayStream: boolean,
): Promise<[Trajectory, AggregateRequest]> {
  const asked = { ...options, style: 'aggregate' };
  const canStream =
    mayStream &&
    (options.aggregate ?? options.smoothing) !== undefined &&
    !isAutomatic(options.smoothing) &&
    !options.names;
  const trajectory = await sources.table(options, canStream ? (sources.hooks.mostRows ?? MAX_ROWS) : undefined);
  const request = aggregateRequest(trajectory.schema, asked) as AggregateRequest;
  return [trajectory.isInParts && isAutomatic(request.smoothing) ? await sources.table(options) : trajectory, request];
}

/** Returns the window that shows a snapshot's periodic box and nothing round it, if that suits the layer. */
function boxWindow({ source, smoothing }: AggregateLayer): ((cell: unknown, camera?: Camera) => Window) | undefined {
  const cell = source.summary.cells.at(-1);
  const { schema } = source.particles;
  const { orbit, perspective, where } = source.style;
  const fillsCell =
    cell && (['x', 'y'] as const).every((axis, i) => source.summary.ranges[axis].extent > cell.edges[i][i] / 2);
  const isSmoothedSnapshot = smoothing && schema.defaults?.smoothing !== undefined;
  if (!fillsCell || !isSmoothedSnapshot || orbit || perspective || where !== undefined) return undefined;
  return (_, camera) => {
    const seen = cornersOf(cell).map((corner) => seenBy(camera, corner));
    const [across, up] = [0, 1].map((axis) => seen.map((point) => point[axis]));
    return [Math.min(...across), Math.min(...up), Math.max(...across), Math.max(...up)];
  };
}

function settledScale({ reduction, source, colormap }: AggregateLayer, { shownScale: scale }: View): Keys {
  const range = scale && scale.kind !== 'equalize' && scale.low < scale.high && { colorRange: [scale.low, scale.high] };
  return { ...(reduction === 'by' ? source.coloring.settled : { colormap }), colorScale: scale?.kind, ...range };
}

function layerOf(aggregate: AggregateLayer, request: AggregateRequest): Layer {
  const { source, reduction, group, ramp, title } = aggregate;
  const { style, particles } = source;
  const spread = spreadOf(style, request);
  const bar = {
    key: group,
    title: style.colorTitle ?? title,
    ramp,
    isDate: reduction !== 'sum' && particles.roles.color?.isDate,
    zone: particles.roles.color?.zone,
  };
  const common = tableLayer(source, { legends: reduction === 'by' ? undefined : [bar], window: boxWindow(aggregate) });
  // A snapshot is projected along z, and so is a plot with axes.
  const isProjected =
    (particles.schema.defaults?.smoothing ?? style.axes ?? style.xTitle ?? style.yTitle) && !style.orbit;
  return {
    ...common,
    pass: aggregatePass(aggregate, spread),
    usual: { ...common.usual, ...(isProjected && { camera: 'xy' }) },
    settled: (view) => ({
      ...(aggregate.pathsAt
        ? { style: 'lines' }
        : { style: 'aggregate', smoothing: request.smoothing ?? 'none', weight: request.weight ?? style.weight }),
      ...settledPositions(source),
      aggregate: [reduction, request.column ?? []].flat().join(':'),
      spread,
      ...settledScale(aggregate, view),
    }),
    choices: () => ({ ...describeRows(source), ...describeAggregate(aggregate) }),
    warnings: (view) => [...dataWarnings(source, reduction), ...viewWarnings(source, view)],
  };
}

/** What an aggregate needs in order to count lines in place of points. */
interface Lines extends Pick<TableStyle, 'columnsIn'> {
  pathsOf(source: ParticleLayer): AggregateLayer['pathsAt'];
}

export function open(options: ParticleOptions, sources: Sources): Promise<Draft> {
  return openAggregate(options, sources);
}

export async function openAggregate(options: ParticleOptions, sources: Sources, lines?: Lines): Promise<Draft> {
  const style = withDepthSettled(options);
  const [trajectory, request] = await openTable(lines ? { ...style, smoothing: 'none' } : style, sources, !lines);
  const { schema } = trajectory;
  const roles = {
    ...aggregateRoles(schema, request),
    ...(lines && { ...lines.columnsIn(schema), ...orderingRoles(schema, style) }),
    ...choosePositions(schema, style, (doubt) => trajectory.warnings.add(doubt)),
  };
  const look = chooseLook({});
  sources.hooks.onGuess?.({
    isTraced: false,
    aggregate: request,
    look,
    hasDepth: roles.z !== undefined,
    hasKeys: false,
  });
  const isMix = request.reduction === 'by';
  const { particles, summary, times } = await readRun(trajectory, roles, style, sources, {
    colorsAre: isMix ? 'categories' : 'numbers',
    hasSizes: !roles.color && !roles.radius && !trajectory.isInParts,
    hasAlpha: true,
    isSlender,
    fromDensities: supportsOf,
  });
  const color = isMix ? colorKey(roles, style) : groupOf(request, style);
  const table = { summary, hasUsualColor: false, keys: { color, size: undefined, area: undefined, alpha: undefined } };

  const last = lastResult<Layer>();

  async function finish(company: Company): Promise<Layer> {
    const coloring = await (isMix && roles.color
      ? byCategory(roles.color, /^element$/i.test(roles.color.name), sharedColors(table, company, style), style)
      : chooseColoring({ x: roles.x, y: roles.y }, summary, {}));
    const hasDepth = roles.z !== undefined && (summary.ranges.z.extent > 0 || wantsCamera(style));
    const radius = aggregateRadius(request, particles, summary);
    const source = {
      particles,
      summary,
      style,
      coloring,
      radius,
      hasDepth,
      look,
      tracks: {},
      markerCount: summary.mostParticles,
      sharedRanges: sharedRanges(table, company),
    };
    const isAlone = company.inPanel.length === 1;
    return last(table, JSON.stringify([isAlone, coloring.settled, source.sharedRanges.color]), async () => {
      const aggregate = await aggregateLayer(source, request, isAlone);
      return { ...layerOf({ ...aggregate, pathsAt: lines?.pathsOf(source) }, request), times };
    });
  }

  // An aggregate is a projection, which hides nothing, so discs beside it stay discs.
  return { hasDepth: false, table, finish };
}
