import { readOpticalScene, type OpticalScene } from '../../compute/photons/optical-scene.js';
import type { ChannelReading } from '../../compute/photons/results.js';
import { isDrawn } from '../../compute/photons/schema.js';
import type { World } from '../../compute/photons/world.js';
import { fromHex, type Color } from '../../core/color.js';
import { add, dot, scaled, subtract, unit, vectorAt, type Vector } from '../../core/vector.js';
import { counted } from '../../core/words.js';
import type { Values } from '../../options/option.js';
import type { PAINT_OPTIONS } from '../../options/particles.js';
import type { LayerOptions } from '../../options/scene.js';
import { cameraAxes, chooseCamera, type Camera } from '../../scene/camera.js';
import { colorAt, fractionOf, type ColorScale } from '../../scene/color-scale.js';
import type { Legend } from '../../scene/overlay/legend.js';
import { categoryColor, colormap } from '../../scene/palettes.js';
import { boundsOfPoints } from '../../scene/solids/bounds.js';
import type { Geometry, SolidMesh } from '../../scene/solids/geometry.js';
import { seenBy, windowAround } from '../../scene/view.js';
import { arrowSolids } from '../arrows/shapes.js';
import { finished, type Draft } from '../style.js';
import { opacityOf } from '../volume/transfer.js';

type OpticsOptions = LayerOptions & Values<typeof PAINT_OPTIONS>;

const SOLID_OPACITY = 0.14;
const SOURCE_COLOR = fromHex(0xf5b800);
const UNHIT_COLOR = fromHex(0x9aa0a8);
/** Up to this many detectors are translucent. More are opaque, and those on the camera's side are left out. */
const MOST_ALL_ROUND = 16;

/** Names each solid by the material inside it, or else by its surface. */
const namesOf = ({ scene }: World) => scene.solids.map(({ inside, surface }) => inside ?? surface ?? 'solid');

function shownTriangles(world: World, toward: Vector | undefined): number[] {
  const { corners, channels, copies, min, max } = world;
  const middle = scaled(add(min, max), 0.5);
  const isNear = new Map<number, boolean>();
  const isHidden = (triangle: number) => {
    if (!toward || channels[triangle] < 0) return false;
    if (!isNear.has(copies[triangle]))
      isNear.set(copies[triangle], dot(toward, subtract(vectorAt(corners, 3 * triangle), middle)) > 0);
    return isNear.get(copies[triangle]);
  };
  return Array.from(channels.keys()).filter((triangle) => !isHidden(triangle));
}

function meshOf({ corners }: World, triangles: readonly number[], colorOf: (triangle: number) => Color): SolidMesh {
  const positions = new Float32Array(9 * triangles.length);
  const color = new Float32Array(12 * triangles.length);
  triangles.forEach((triangle, place) => {
    positions.set(corners.subarray(9 * triangle, 9 * triangle + 9), 9 * place);
    const triangleColor = colorOf(triangle);
    for (let corner = 0; corner < 3; corner++) color.set(triangleColor, 12 * place + 4 * corner);
  });
  return { positions, color };
}

/** A ball for each source, with an arrow where it has a direction. */
function sourceShapes({ scene }: World, size: number): Geometry & { points: Vector[] } {
  const sources = scene.sources.filter(isDrawn);
  const aimed = sources.filter(
    (source) => /beam|disc/.test(source.type) || ('angles' in source && source.angles[1] < 180),
  );
  const columns = (points: readonly Vector[]) =>
    [0, 1, 2].map((axis) => Float64Array.from(points, (point) => point[axis]));
  const points = sources.map(({ position }) => position);
  const tips = aimed.map(({ position, direction }) => add(position, scaled(unit(direction), 8 * size)));
  const paint = Float32Array.from(aimed.flatMap(() => SOURCE_COLOR));
  const arrows = arrowSolids(
    { tails: columns(aimed.map(({ position }) => position)), tips: columns(tips), paint },
    0.4 * size,
  );
  const parts = [...columns(points), new Float64Array(points.length).fill(size), ...new Array<undefined>(4)];
  return { ...arrows, spheres: { count: points.length, parts, palette: [SOURCE_COLOR] }, points: [...points, ...tips] };
}

export async function open(options: OpticsOptions): Promise<Draft> {
  const [input] = [options.input].flat() as (string | { optics: OpticalScene; channels?: readonly ChannelReading[] })[];
  const { optics, channels } =
    typeof input === 'string' ? { optics: await readOpticalScene(input), channels: undefined } : input;
  const { world, name } = optics;
  const alpha = opacityOf(options, SOLID_OPACITY);
  const names = namesOf(world);
  const materials = [...new Set(names.filter((_, solid) => world.scene.solids[solid].channel === undefined))];
  const hits = new Map(channels?.map(({ channel, hits: count }) => [channel, count]));
  const counts = [...hits.values()];
  const scale: ColorScale = { kind: 'linear', low: 0, high: counts.reduce((most, count) => Math.max(most, count), 1) };
  const ramp = await colormap('viridis');
  const solidColors = names.map((material): Color => {
    const [red, green, blue] = categoryColor(Math.max(0, materials.indexOf(material)));
    return [red, green, blue, alpha];
  });
  const isCutAway = world.channelCount > MOST_ALL_ROUND;
  const colorOf = (triangle: number) => {
    const count = hits.get(world.channels[triangle]);
    if (world.channels[triangle] < 0) return solidColors[world.solids[triangle]];
    const [red, green, blue] = count === undefined ? UNHIT_COLOR : colorAt(ramp, fractionOf(scale, count));
    return [red, green, blue, isCutAway ? 1 : Math.min(1, 2 * alpha)] as const;
  };

  const { camera, centre, width } = world.scene.picture;
  const toward = isCutAway
    ? cameraAxes(chooseCamera({ ...options, camera: options.camera ?? camera })).toward
    : undefined;
  const mesh = meshOf(world, shownTriangles(world, toward), colorOf);
  const {
    points,
    meshes = [],
    ...sources
  } = sourceShapes(world, 0.008 * Math.hypot(...subtract(world.max, world.min)));
  const lists = [world.corners, Float64Array.from(points.flat())].filter(({ length }) => length > 0);
  const bounds = await boundsOfPoints(lists);
  const swatches = [
    ...materials.map((material, i) => [material, categoryColor(i)] as const),
    ...(points.length > 0 ? [['source', SOURCE_COLOR] as const] : []),
  ];
  const legends: Legend[] = [
    { key: 'optics', title: '', swatches },
    ...(counts.length > 0 ? [{ key: 'hits', title: 'hits', ramp, scale }] : []),
  ];
  const window =
    centre && width
      ? (_: unknown, viewer?: Camera) => windowAround(seenBy(viewer, centre), [width / 2, width / 2])
      : undefined;
  return finished({
    name,
    frameCount: 1,
    hasDepth: true,
    followsCamera: isCutAway,
    usual: { camera, unit: 'mm' },
    solids: {
      box: bounds.box,
      typicalRadius: 0,
      keyOf: () => '',
      open: () => () => Promise.resolve({ ...sources, meshes: [mesh, ...meshes] }),
    },
    survey: async ({ camera: viewer }) => ({
      bounds: { ...(viewer ? await boundsOfPoints(lists, viewer) : bounds), window },
      legends,
    }),
    settled: () => ({ style: 'optics', alpha }),
    choices: () => ({
      scene: `${counted(optics.triangles, 'triangle')}${isCutAway ? ', without the detectors on the near side' : ''}`,
    }),
  });
}
