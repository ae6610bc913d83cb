import { basename } from 'node:path';
import { fromHex, parseColor, toHex, type Color } from '../../core/color.js';
import { inputError } from '../../core/errors.js';
import { counted, quoted } from '../../core/words.js';
import type { Located } from '../../formats/inputs.js';
import { readMeshSpace, readTriangles } from '../../formats/meshes/read.js';
import type { Values } from '../../options/option.js';
import type { PAINT_OPTIONS } from '../../options/particles.js';
import type { LayerOptions } from '../../options/scene.js';
import type { Camera } from '../../scene/camera.js';
import type { Layer } from '../../scene/layer.js';
import { valuesAt, type Moment, type Tracks } from '../../scene/motion.js';
import { plainLegend } from '../../scene/overlay/legend.js';
import { boundsOfPoints, joinBounds, type PointBounds } from '../../scene/solids/bounds.js';
import type { Sources } from '../../scene/sources.js';
import { conversionOf, type Conversion } from '../common-world.js';
import type { Draft } from '../style.js';

type MeshOptions = LayerOptions & Values<typeof PAINT_OPTIONS>;

const USUAL_COLOR = fromHex(0xb8c2d1);
/** A series of meshes is kept in memory up to this size, and the rest of it is read again. */
const MOST_KEPT_BYTES = 2 ** 29;

function colorOf({ color, alpha }: MeshOptions): Color {
  const parsed = color === undefined ? USUAL_COLOR : parseColor(color);
  if (!parsed || Number.isNaN(parsed[0]))
    throw inputError(`a mesh's colour must be a CSS colour, not ${quoted(color ?? '')}`);
  const [red, green, blue, colorOpacity] = parsed;
  const opacity = Number(alpha ?? colorOpacity);
  if (!(opacity >= 0 && opacity <= 1)) throw inputError(`a mesh's opacity must be from 0 to 1, not ${alpha}`);
  return [red, green, blue, opacity];
}

async function meshLayer(
  files: readonly Located[],
  options: MeshOptions,
  tracks: Tracks,
  conversion: Conversion,
): Promise<Layer> {
  const color = colorOf(options);
  const name = basename(files[0].name);
  const kept: Float64Array[] = [];
  let keptBytes = 0;

  async function read({ source, name: path }: Located): Promise<Float64Array> {
    const triangles = await readTriangles(source, path);
    const { factors } = conversion;
    return factors.every((factor) => factor === 1) ? triangles : triangles.map((value, i) => value * factors[i % 3]);
  }

  async function trianglesAt(index: number): Promise<Float64Array> {
    const triangles = kept.at(index) ?? (await read(files[index]));
    if (index === kept.length && (index === 0 || keptBytes < MOST_KEPT_BYTES)) {
      kept.push(triangles);
      keptBytes += triangles.byteLength;
    }
    return triangles;
  }

  async function boundsFor(camera?: Camera): Promise<PointBounds> {
    const all = [];
    for (const index of files.keys()) all.push(await boundsOfPoints([await trianglesAt(index)], camera));
    return joinBounds(all);
  }

  const bounds = await boundsFor();
  const indexAt = ({ frame }: Moment) => Math.min(frame, files.length - 1);
  const colorAt = (moment: Moment) => colorOf({ ...options, ...valuesAt(tracks, moment) });
  return {
    name,
    frameCount: files.length,
    hasDepth: true,
    solids: {
      box: bounds.box,
      typicalRadius: 0,
      keyOf: (moment) => JSON.stringify([indexAt(moment), colorAt(moment)]),
      open: () => async (moment) => ({
        meshes: [{ positions: await trianglesAt(indexAt(moment)), color: colorAt(moment) }],
      }),
    },
    survey: async ({ camera }) => ({
      bounds: camera ? await boundsFor(camera) : bounds,
      legends: [plainLegend(name, color)],
    }),
    settled: () => ({ style: 'mesh', color: options.color ?? toHex(color) }),
    choices: () => ({ mesh: counted(kept[0].length / 9, 'triangle'), ...conversion.choices, color: toHex(color) }),
    factsAt: (moment) => Promise.resolve({ file: basename(files[indexAt(moment)].name) }),
  };
}

export async function open(options: MeshOptions, sources: Sources, tracks: Tracks): Promise<Draft> {
  const files = await sources.files(options.input);
  if (files.length === 0) throw inputError('a mesh is read from a file');
  // Reading the triangles reports whatever is wrong with the file.
  const world = { space: await readMeshSpace(files[0].source).catch(() => undefined) };
  const layers = new Map<string, Promise<Layer>>();
  return {
    hasDepth: true,
    world,
    finish(company) {
      const conversion = conversionOf(world, company);
      const layer = layers.get(conversion.factors.join()) ?? meshLayer(files, options, tracks, conversion);
      layers.set(conversion.factors.join(), layer);
      return layer;
    },
  };
}
