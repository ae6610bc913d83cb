import { inputError } from '../../core/errors.js';
import { lastResult } from '../../core/last-result.js';
import { clamp, type Span } from '../../core/math.js';
import { allocate, overRows, shared, task } from '../../core/parallel.js';
import type { Size } from '../../core/image.js';
import { arrayOf, type Numbers } from '../../data/column.js';
import { findField, requireField, type Field } from '../../data/field.js';
import { COPY_NAME } from '../../data/operators/periodic.js';
import type { Schema } from '../../data/trajectory.js';
import type { LineOptions } from '../../options/lines.js';
import type { Layer } from '../../scene/layer.js';
import { inOwnFrame, pathsAt, type Paths } from '../../scene/lines/paths.js';
import { projectRow, type LineProjection } from '../../scene/lines/projection.js';
import { Stroke, strokeWriter } from '../../scene/lines/strokes.js';
import type { Tracks } from '../../scene/motion.js';
import { bulkBox } from '../../scene/particles/bounds.js';
import { outlineOf } from '../../scene/particles/cell.js';
import { colorsOf } from '../../scene/particles/colors.js';
import { dataFrameAt, type ParticleLayer } from '../../scene/particles/layer.js';
import { parseLength } from '../../scene/particles/length.js';
import { radiusAt, solidOpacity } from '../../scene/particles/placement.js';
import type { Sources } from '../../scene/sources.js';
import { flatPass } from '../flat-strokes.js';
import type { Draft } from '../style.js';
import { keysAt, paintOf, plainLayer, shapeSolids, tableDraft } from '../table-shapes.js';

/** What trackers call the column that says which track a row belongs to. */
const SERIES_NAMES = ['series', 'track_id', 'trackid', 'track', 'trajectory', 'particle', 'photon'];
/** A tube's radius, as a share of the longest side of the data. */
const TUBE_RADIUS = 0.0025;

type PathSource = (frame: number) => Promise<Paths>;

/**
 * Finds the column that says which line a row belongs to. Failing any other, it is the colour's column, if that is
 * text.
 */
function seriesIn({ fields }: Schema, { series, color, aggregate, frameBy }: LineOptions): Field | undefined {
  if (series !== undefined) return /^none$/i.test(series) ? undefined : requireField(fields, series, 'the series');
  const named = SERIES_NAMES.map((name) => findField(fields, name)).find(Boolean);
  const colored = findField(fields, color ?? /^by:(.*)/i.exec(aggregate ?? '')?.[1] ?? '');
  const id = frameBy === undefined ? undefined : findField(fields, 'id');
  return named ?? [id, colored].find((field) => field?.kind === 'text');
}

/** Whether a frame has several rows of one series, or of a table that has none. */
function hasCurves({ summary: { sample } }: ParticleLayer): boolean {
  const series = sample?.columns['own:series'];
  return (series ? new Set(arrayOf(series)).size : 1) < (sample?.count ?? 0);
}

/** Says whether a line joins the rows of one frame, or the places of a series or of a particle over the frames. */
function whatIsJoined(layer: ParticleLayer): Parameters<typeof pathsAt>[2] {
  const { series, frameBy, trails } = layer.style as LineOptions;
  const { roles } = layer.particles;
  if (layer.summary.frames === 1) return 'rows';
  // The colour's column does not identify a trajectory's particles, so it does not count as a named series.
  const isNamed =
    series !== undefined || [...SERIES_NAMES, 'id'].includes(roles['own:series']?.name.toLowerCase() ?? '');
  const hasIds = !isNamed && roles.id !== undefined;
  const isInFrame = frameBy === undefined ? series !== undefined : !hasIds && hasCurves(layer);
  if (isInFrame && trails === undefined) return 'rows';
  return isNamed || (frameBy !== undefined && !hasIds && !hasCurves(layer)) ? 'series' : 'particles';
}

function pathSource(layer: ParticleLayer): { areTrails: boolean; at: PathSource } {
  const over = whatIsJoined(layer);
  if (layer.style.trails !== undefined && over === 'rows') throw inputError('--trails needs several frames');
  const last = lastResult<Paths>();
  return {
    areTrails: over !== 'rows',
    at: (frame) => last(layer, dataFrameAt(layer, frame), () => pathsAt(layer, frame, over)),
  };
}

export const fillStrokes = task(
  import.meta.url,
  'fillStrokes',
  (
    { first, end }: Span,
    { axes, from, to, lines }: Pick<Paths, 'axes' | 'from' | 'to' | 'lines'>,
    look: { paint: Float32Array; radius: number; radii?: Numbers },
    seen: { projection: LineProjection; size: Size },
    records: Float32Array,
  ) => {
    const write = strokeWriter(records, seen.size);
    const ends = new Float64Array(4);
    for (let segment = first; segment < end; segment++) {
      const row = from[segment];
      projectRow(seen.projection, axes, row, ends, 0);
      projectRow(seen.projection, axes, to[segment], ends, 2);
      write(segment, ends, {
        radius: look.radius * (look.radii?.[row] ?? 1),
        paint: look.paint,
        row,
        line: lines[segment],
      });
    }
  },
);

function flatLines(source: ParticleLayer, at: PathSource, lineCount: number): [ParticleLayer, Partial<Layer>] {
  const { style, particles } = source;
  // A few lines are bold and opaque, and thousands are fine and faint.
  const usual = { value: Number(clamp(1.5 / lineCount ** 0.15, 0.5, 1.25).toFixed(2)), isPixels: true };
  const radius = parseLength('the radius', particles.roles.radius ? style.radiusScale : style.radius);
  const alpha =
    style.alpha ?? (lineCount > 30 ? Number(Math.max(0.03, (30 / lineCount) ** 0.45).toPrecision(2)) : undefined);
  const layer = {
    ...source,
    style: { ...style, alpha },
    radius: radius ?? (particles.roles.radius ? { value: 1, isPixels: false } : usual),
  };
  const pass = flatPass(
    layer,
    async ({ moment, radius: pixels, ...seen }) => {
      const { rows, axes, from, to, lines } = await at(moment.frame);
      const records = allocate(Float32Array, Stroke.words * from.length);
      const paint = await paintOf(layer, rows, moment);
      const look = {
        paint: records.buffer instanceof SharedArrayBuffer ? shared(paint) : paint,
        radius: pixels,
        radii: rows.columns.radius,
      };
      await overRows(fillStrokes, from.length, { axes, from, to, lines }, look, seen, records);
      return records;
    },
    async (frame, row) => inOwnFrame(await at(frame), row),
  );
  return [layer, { pass }];
}

/** Draws lines in 3-D as rods, with a sphere at each joint. */
function tubes(source: ParticleLayer, at: PathSource): [ParticleLayer, Partial<Layer>] {
  const longest = Math.max(...bulkBox(source).map(({ extent }) => extent));
  const usual = { value: Number((TUBE_RADIUS * longest).toPrecision(2)) || 1, isPixels: false };
  const layer = { ...source, radius: parseLength('the radius', source.style.radius) ?? usual };
  if (layer.radius.isPixels || source.particles.roles.radius)
    throw inputError('lines in 3-D are tubes, whose radius is one length in data units: --z none draws them flat');
  const solids = shapeSolids(layer, async (particles, _, moment) => {
    const { rows, axes, from, to } = await at(moment.frame);
    const { channels = [], ...palette } = await colorsOf(layer.coloring, rows);
    const parts = [...axes, undefined, ...[0, 1, 2].map((channel) => channels.at(channel)), rows.columns.alpha];
    const pairs = new Uint32Array(2 * from.length);
    let length = 0;
    for (let segment = 0; segment < from.length; segment++) {
      if (from[segment] === to[segment]) continue;
      pairs[length++] = from[segment];
      pairs[length++] = to[segment];
    }
    const radius = parseLength('the radius', keysAt(layer, moment).radius)?.value ?? usual.value;
    const bonds = { pairs: pairs.subarray(0, length), radius };
    return { spheres: { count: rows.count, parts, ...palette }, bonds, outline: outlineOf(layer, particles.cell) };
  });
  const sphereLook: typeof solids.sphereLook = (view) => ({
    radius: radiusAt(layer, view).value,
    opacity: solidOpacity(layer, keysAt(layer, { frame: view.frame ?? 0, last: view.lastFrame }).alpha),
  });
  return [layer, { solids: { ...solids, sphereLook } }];
}

async function layerOf(source: ParticleLayer): Promise<Layer> {
  const { areTrails, at } = pathSource(source);
  const { lines } = await at(0);
  const [layer, drawing] = source.hasDepth ? tubes(source, at) : flatLines(source, at, 1 + (lines.at(-1) ?? 0));
  const { value, isPixels } = layer.radius ?? { value: 1 };
  const size = { [layer.particles.roles.radius ? 'radiusScale' : 'radius']: isPixels ? `${value}px` : value };
  const series = areTrails ? undefined : (layer.particles.roles['own:series']?.name ?? 'none');
  const plain = plainLayer(layer, { style: 'lines', ...(series && { series }), ...size, alpha: layer.style.alpha });
  if (!source.hasDepth) return { ...plain, ...drawing };
  const rowsAt: Layer['rowsAt'] = async (frame, shares) => {
    const paths = await at(frame);
    const inTheirFrames = shares.map((share) => ({ ...share, ...inOwnFrame(paths, share.index) }));
    return (await plain.rowsAt?.(frame, inTheirFrames)) ?? [];
  };
  return { ...plain, ...drawing, rowsAt };
}

export async function open(options: LineOptions, sources: Sources, tracks: Tracks): Promise<Draft> {
  const columnsIn = (schema: Schema) => ({
    'own:series': seriesIn(schema, options),
    'own:copy': findField(schema.fields, COPY_NAME),
  });
  if (options.aggregate === undefined) return tableDraft(options, sources, tracks, { columnsIn, layerOf });
  const look = (['color', 'alpha', 'radius', 'radiusScale'] as const).find((key) => options[key] !== undefined);
  if (look) throw inputError(`${look} is for lines that are drawn, and not for an aggregate of them`);
  const { openAggregate } = await import('../aggregate/open.js');
  return openAggregate(options, sources, { columnsIn, pathsOf: (source) => pathSource(source).at });
}
