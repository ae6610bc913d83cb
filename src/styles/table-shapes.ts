/** What the styles that give a table's rows shapes of their own have in common. */
import { inputError } from '../core/errors.js';
import { lastResult } from '../core/last-result.js';
import type { Field } from '../data/field.js';
import type { Schema } from '../data/trajectory.js';
import type { Keys } from '../options/option.js';
import type { ParticleOptions } from '../options/particles.js';
import { chooseLook } from '../scene/circles/look.js';
import type { Layer } from '../scene/layer.js';
import { valuesAt, type Moment, type Tracks } from '../scene/motion.js';
import { cornersOf, drawnCells, outlineOf, tableSolids } from '../scene/particles/cell.js';
import { colorsOf } from '../scene/particles/colors.js';
import { dataFrameAt, type ParticleLayer } from '../scene/particles/layer.js';
import { nearestRow, type Particles } from '../scene/particles/particles.js';
import { solidOpacity } from '../scene/particles/placement.js';
import { chooseRoles, type OwnRole } from '../scene/particles/roles.js';
import { readRun, wantsCamera, withDepthSettled } from '../scene/particles/run.js';
import type { RunSummary } from '../scene/particles/summary.js';
import { describeRows, settledPositions, tableLayer } from '../scene/particles/table-layer.js';
import { dataWarnings, viewWarnings } from '../scene/particles/warnings.js';
import type { Geometry, SolidSource } from '../scene/solids/geometry.js';
import type { Sources } from '../scene/sources.js';
import { worldOfTable } from './common-world.js';
import { coloringAmong, peersOf, sharedRanges, tableFacts } from './company.js';
import type { Draft } from './style.js';

export interface TableStyle {
  /** Keys that choose the style's rows, in place of the layer's own. */
  readonly rows?: Parameters<Sources['table']>[0];
  /** Returns the columns that the style uses besides positions and colours. */
  columnsIn(schema: Schema): Record<OwnRole, Field | undefined>;
  /** Layers with the same key are each other's `peers`, and share their sizes. */
  readonly sizeKey?: string;
  /** Makes the layer from `source`, which has no radius yet. */
  layerOf(source: ParticleLayer, peers: readonly RunSummary[]): Layer | Promise<Layer>;
}

export async function tableDraft(
  options: ParticleOptions,
  sources: Sources,
  tracks: Tracks,
  tableStyle: TableStyle,
): Promise<Draft> {
  const style = withDepthSettled(options);
  const trajectory = await sources.table({ ...style, ...tableStyle.rows });
  const usual = chooseRoles(trajectory.schema, style, (doubt) => trajectory.warnings.add(doubt));
  const radius = style.radius === undefined ? undefined : usual.radius;
  const roles = { ...usual, radius, ...tableStyle.columnsIn(trajectory.schema) };
  const { particles, summary, times } = await readRun(trajectory, roles, style, sources, { hasSizes: false });
  const hasOwnDepth = roles.z !== undefined && (summary.ranges.z.extent > 0 || wantsCamera(style));
  const table = tableFacts(summary, roles, style, tableStyle.sizeKey ?? 'shapes');
  const last = lastResult<Layer>();
  return {
    hasDepth: hasOwnDepth,
    table,
    world: worldOfTable({ particles, summary }),
    async finish(company) {
      const hasDepth = hasOwnDepth || (roles.z !== undefined && company.inPanel.some((other) => other.hasDepth));
      const coloring = await coloringAmong(company, table, roles, style);
      const peers = peersOf(table, company, 'size');
      const ranges = sharedRanges(table, company);
      const look = { coloring, hasDepth, look: chooseLook({}), radius: undefined, sharedRanges: ranges };
      const source = { particles, summary, style, tracks, markerCount: summary.mostParticles, ...look };
      const key = sources.keyOf([
        hasDepth,
        coloring.settled,
        ranges,
        tableStyle.sizeKey && peers.map((input) => ({ input })),
      ]);
      return last(table, key, async () => ({ ...(await tableStyle.layerOf(source, peers)), times }));
    },
  };
}

/** The layer's keys at a moment. */
export function keysAt({ style, tracks }: ParticleLayer, moment: Moment): ParticleOptions {
  return { ...style, ...valuesAt(tracks, moment) };
}

/** Returns red, green, blue and opacity for each row. */
export async function paintOf(layer: ParticleLayer, particles: Particles, moment: Moment): Promise<Float32Array> {
  const { palette, picks, channels } = await colorsOf(layer.coloring, particles);
  const factors = [...(channels ?? [undefined, undefined, undefined]), particles.columns.alpha];
  const paint = new Float32Array(4 * particles.count);
  factors.forEach((values, channel) => {
    const scale = channel === 3 ? solidOpacity(layer, keysAt(layer, moment).alpha) : 1;
    const levels = palette.map((color) => scale * color[channel]);
    for (let row = 0; row < particles.count; row++)
      paint[4 * row + channel] = Math.min(1, levels[picks ? picks[row] + 1 : 0] * (values ? values[row] : 1));
  });
  return paint;
}

/** Returns all of a layer except how it is drawn. `keys` are its style's name and that style's guesses. */
export function plainLayer(layer: ParticleLayer, keys: Keys & { style: string }): Layer {
  const { style, coloring, particles, hasDepth } = layer;
  const color = particles.roles.color && (style.color ?? particles.roles.color.name);
  const guesses = Object.entries(keys).filter(([, value]) => value !== undefined);
  return {
    ...tableLayer(layer, { corners: hasDepth ? drawnCells(layer).flatMap(cornersOf) : undefined }),
    settled: () => ({ ...settledPositions(layer), color, ...coloring.settled, ...keys }),
    choices: () => ({
      ...describeRows(layer),
      ...Object.fromEntries(guesses.map(([key, value]) => [key, String(value)])),
      color: coloring.description,
    }),
    warnings: (view) => [...dataWarnings(layer), ...viewWarnings(layer, view)],
  };
}

/** `shapesAt` gives the rods and the meshes of a frame's rows. */
export function shapeSolids(
  layer: ParticleLayer,
  shapesAt: (particles: Particles, paint: Float32Array, moment: Moment) => Geometry | Promise<Geometry>,
): SolidSource {
  if (!layer.particles.roles.z) throw inputError('this style needs 3-D data, with a z column');
  return {
    ...tableSolids(layer),
    keyOf: (moment) => JSON.stringify([dataFrameAt(layer, moment.frame), valuesAt(layer.tracks, moment)]),
    open: () => async (moment) => {
      const particles = await layer.particles.require(dataFrameAt(layer, moment.frame));
      return {
        outline: outlineOf(layer, particles.cell),
        rowNear: (point) => nearestRow(particles, point),
        ...(await shapesAt(particles, await paintOf(layer, particles, moment), moment)),
      };
    },
  };
}
