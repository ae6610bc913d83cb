/** The solids in a pixel. A bond counts for the atom at its nearer end, and a surface for the nearest particle. */
import { add, scaled, type Vector } from '../../core/vector.js';
import type { Backend } from '../../gpu/backend.js';
import { WHITE_BACKGROUND } from '../../scene/background.js';
import type { Particles } from '../../scene/particles/particles.js';
import type { SolidLayer } from '../../scene/solids/layer.js';
import type { Shapes } from '../../scene/solids/shapes.js';
import type { View } from '../../scene/view.js';
import { placeCircles } from '../particles/cpu-placing.js';
import { raysOf, sampleTable } from '../solids/rays.js';
import { hitsAt, imageOf, type SolidImage } from '../solids/cpu-tracer.js';
import { lastResult, type Pixel, type Shares } from './shares.js';

interface PlacedSolids {
  readonly id: symbol;
  readonly circles: Float32Array;
  readonly shapes: Shapes;
  readonly surfaceLinks: number;
}

const lastSolids = lastResult<PlacedSolids>();
let loaded: { id: symbol; image: SolidImage } | undefined;

/** Good until the next call. All picks use one memory, since V8 is in no hurry to free a shared one. */
function load({ id, circles, shapes }: PlacedSolids): SolidImage {
  if (loaded?.id !== id)
    loaded = { id, image: imageOf(circles, shapes, { hasTree: false, memory: loaded?.image.memory }) };
  return loaded.image;
}

function nearestTo([a, b, c]: Vector, { count, columns: { x, y, z = x } }: Particles): number {
  let [nearest, least] = [0, Infinity];
  for (let i = 0; i < count; i++) {
    const square = (x[i] - a) ** 2 + (y[i] - b) ** 2 + (z[i] - c) ** 2;
    if (square < least) [nearest, least] = [i, square];
  }
  return nearest;
}

export async function solidShares(
  backend: Backend,
  layer: SolidLayer,
  particles: Particles,
  view: View,
  frame: number,
  pixel: Pixel,
): Promise<Shares> {
  const [placement, { origin, scale }] = [layer.placement(view), layer.space];
  const solids = await lastSolids(layer, JSON.stringify([layer.keyOf(frame), placement]), async () => {
    const { spheres, shapes, surfaceLinks = 0 } = await layer.open(backend, () => undefined)(frame);
    const circles = spheres ? await placeCircles(spheres, placement) : new Float32Array(0);
    return { id: Symbol(), circles, shapes, surfaceLinks };
  });
  const image = load(solids);
  const { spheres } = image;
  const hits = hitsAt(image, raysOf(layer, view, frame, WHITE_BACKGROUND, spheres), sampleTable(layer.sampling), pixel);
  const weights = new Map<number, number>();
  for (const { solid, vertex, position, weight } of hits.sort((a, b) => a.distance - b.distance)) {
    const index =
      solid < solids.surfaceLinks
        ? nearestTo(add(origin, scaled(position, 1 / scale)), particles)
        : vertex < spheres
          ? vertex
          : -1;
    weights.set(index, (weights.get(index) ?? 0) + weight);
  }
  return {
    shares: [...weights].filter(([index]) => index >= 0).map(([index, weight]) => ({ index, weight })),
    other: weights.get(-1),
  };
}
