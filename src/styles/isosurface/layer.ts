/** A volume's surfaces as a layer. They are meshed again whenever the isovalue or the volume changes. */
import { crc32 } from 'node:zlib';
import { meshResult } from '../../compute/isosurface/result.js';
import { sampleGridOf } from '../../compute/isosurface/volume-grid.js';
import { awaitedLater, inputError } from '../../core/errors.js';
import { lastResult } from '../../core/last-result.js';
import { POOL } from '../../core/parallel.js';
import { Range } from '../../core/range.js';
import { shortNumber } from '../../core/words.js';
import type { Numbers } from '../../data/column.js';
import type { NamedMesh } from '../../data/mesh.js';
import { valueRange } from '../../data/volume.js';
import type { Backend } from '../../gpu/backend.js';
import { PARTS_OPTIONS, type IsosurfaceOptions, type PartsOptions } from '../../options/isosurface.js';
import { pickOptions } from '../../options/option.js';
import type { Layer, Survey, SurveyRequest } from '../../scene/layer.js';
import { valuesAt, type Moment, type Tracks } from '../../scene/motion.js';
import { plainLegend, type Legend } from '../../scene/overlay/legend.js';
import { boundsOfPoints } from '../../scene/solids/bounds.js';
import { cornersOfGrid, usualView, type AnyVolume } from '../volumes.js';
import { colorsFor, meshParts, segmentsOf, withSurfaces } from './parts.js';

/** The mesh of a volume with this many samples is probably worth starting threads for, while the device opens. */
const LARGE_VOLUME = 2 ** 25;

function legendOf(parts: readonly NamedMesh[], { labels, colorTitle }: PartsOptions): Legend {
  if (parts.length === 1 && !labels) return plainLegend(colorTitle ?? parts[0].name, parts[0].color);
  const swatches = parts.map(
    ({ name, color: [red, green, blue] }) => [name.replace(/^(label|level) /, ''), [red, green, blue, 1]] as const,
  );
  return { key: JSON.stringify(swatches), title: colorTitle ?? (labels ? 'label' : 'level'), swatches };
}

function nothingAt(iso: number | string, [min, max]: readonly number[]): Error {
  const range =
    min > max
      ? 'every sample is missing'
      : `the values run from ${shortNumber(min, max - min)} to ${shortNumber(max, max - min)}`;
  return inputError(`the isovalue ${iso} gives no surface: ${range}`);
}

function describeSurfaces({ iso, levels, labels }: PartsOptions): string {
  if (labels) return 'a mesh for each label';
  return levels ? `isovalues ${levels.join(' and ')}` : `isovalue ${iso}`;
}

/** Starts compiling the tracer, which the driver then does while the volume is meshed. */
function compileTracerEarly({ gpu }: Backend): void {
  if (gpu)
    void awaitedLater(import('../../render/solids/gpu-pass.js').then(({ compileForMeshes }) => compileForMeshes(gpu)));
}

interface LayerSettings {
  /** The library passes points, or the whole volume, to fit the view to in place of the first mesh. */
  readonly fit?: Numbers | 'volume';
  /** A level that gives no surface is then a warning, and not an error. */
  readonly mayBeEmpty?: boolean;
}

export function isosurfaceLayer(
  volume: AnyVolume,
  given: IsosurfaceOptions,
  tracks: Tracks,
  { fit, mayBeEmpty }: LayerSettings = {},
): Layer {
  const asked = typeof given.iso === 'object' ? { ...given, iso: undefined, levels: given.iso } : given;
  const { reason, ...options } = withSurfaces(volume, pickOptions(PARTS_OPTIONS, asked));
  const grid = sampleGridOf(volume, options.cap);
  const corners = cornersOfGrid(grid);
  const field = 'field' in grid.values ? grid.values.field : undefined;
  const rangeOfValues = () => ('field' in grid.values ? grid.values.field.range : valueRange(grid.values.samples));
  const sweep =
    'iso' in tracks ? new Range().add(Float64Array.from(tracks.iso, ({ value }) => Number(value))) : undefined;
  const lastMeshes = lastResult<NamedMesh[]>();
  const warnings = new Set('warnings' in volume ? volume.warnings : []);
  let checksum = 0;
  const owners = { renderer: {}, reference: {} };
  if (grid.size[0] * grid.size[1] * grid.size[2] >= LARGE_VOLUME) POOL.start();

  const optionsAt = (moment: Moment): PartsOptions => ({
    ...options,
    ...valuesAt(tracks, moment),
    frame: field?.isAnimated ? moment.frame : 0,
  });

  async function meshesAt(backend: Backend, moment: Moment): Promise<NamedMesh[]> {
    const current = optionsAt(moment);
    const key = [backend.kind, current.iso, current.frame, checksum].join();
    const parts = await lastMeshes(owners[backend.isReference ? 'reference' : 'renderer'], key, () =>
      meshParts(backend, volume, current, true),
    );
    const colors = await colorsFor(
      parts.map(({ value }) => value),
      current,
      segmentsOf(volume),
    );
    return parts.map((part, i) => ({ ...part, color: colors[i] }));
  }

  const boundsOfWhole = (camera: SurveyRequest['camera']) =>
    boundsOfPoints([typeof fit === 'object' && fit.length > 0 ? fit : Float64Array.from(corners.flat())], camera);

  function requireSurfaceIn(isovalues: Range): void {
    const [min, max] = rangeOfValues();
    if (!(isovalues.max > min && isovalues.min <= max))
      throw nothingAt(tracks.iso.map(({ value }) => value).join(':'), [min, max]);
  }

  async function surveyMeshes({ backend: openBackend, camera, moment }: SurveyRequest): Promise<Survey> {
    const backend = await openBackend();
    compileTracerEarly(backend);
    const parts = await meshesAt(backend, moment);
    const empty = parts.find(({ indices }) => indices.length === 0);
    const problem = empty && nothingAt(empty.value, rangeOfValues());
    if (problem && !mayBeEmpty) throw problem;
    if (problem) warnings.add(problem.message);
    const vertices = parts.map(({ positions }) => positions);
    const bounds = field?.isAnimated && moment.last > 0 ? boundsOfWhole(camera) : boundsOfPoints(vertices, camera);
    return { bounds: await bounds, legends: [legendOf(parts, options)] };
  }

  async function survey(request: SurveyRequest): Promise<Survey> {
    const { camera, moment } = request;
    if (fit) {
      // A program may change its samples between draws.
      if ('samples' in volume) checksum = crc32(volume.samples);
      return { bounds: await boundsOfWhole(camera) };
    }
    if (sweep && moment.last > 0) {
      requireSurfaceIn(sweep);
      return { bounds: await boundsOfWhole(camera) };
    }
    return surveyMeshes(request);
  }

  const { iso, levels, labels } = options;
  const surfaces = describeSurfaces(options);
  return {
    name: 'builtIn' in volume ? volume.builtIn : 'isosurface',
    frameCount: field?.isAnimated ? undefined : 1,
    hasDepth: true,
    space: 'space' in volume ? volume.space : undefined,
    usual: usualView(volume),
    solids: {
      box: [0, 1, 2].map((axis) => new Range().add(Float64Array.from(corners, (corner) => corner[axis]))),
      typicalRadius: Math.hypot(...grid.axes.flat()) / 2,
      keyOf: (moment) => JSON.stringify([optionsAt(moment), checksum]),
      open: (backend) => async (moment) => {
        const meshes = await meshesAt(backend, moment);
        return { meshes: meshes.filter(({ color }) => color[3] > 0), results: [meshResult(meshes, options)] };
      },
    },
    survey,
    meshesAt,
    isMeasured: true,
    ranges: () => ({ iso: rangeOfValues() }),
    settled: () => ({ style: 'isosurface', iso, levels, labels }),
    choices: () => ({
      surface: sweep ? `isovalues from ${sweep.min} to ${sweep.max}` : [surfaces, reason ?? []].flat().join(', '),
    }),
    warnings: () => [...warnings],
    factsAt: (moment) => Promise.resolve({ iso: optionsAt(moment).iso }),
  };
}
