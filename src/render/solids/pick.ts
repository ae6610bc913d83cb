/** The solids in a pixel. A bond counts for the atom at its nearer end, and a surface for the nearest particle. */
import { lastResult } from '../../core/last-result.js';
import { backendOn } from '../../gpu/backend.js';
import { WHITE_BACKGROUND } from '../../scene/background.js';
import type { PixelRequest, Share, Shares } from '../../scene/pass.js';
import type { Trace } from '../../scene/solids/trace.js';
import { placeSolids, type PlacedSolids } from './cpu-pass.js';
import { hitsAt, imageOf, type SolidImage } from './cpu-tracer.js';
import { raysOf, sampleTable } from './rays.js';

const lastSolids = lastResult<PlacedSolids>();
let loaded: { placed: WeakRef<PlacedSolids>; image: SolidImage } | undefined;

/**
 * Returns an image that is valid until the next call. All picks share one memory, since V8 is slow to free a shared
 * one.
 */
function load(placed: PlacedSolids): SolidImage {
  if (loaded?.placed.deref() !== placed) {
    const image = imageOf(placed.circles, placed.shapes, { hasTree: false, memory: loaded?.image.memory });
    loaded = { placed: new WeakRef(placed), image };
  }
  return loaded.image;
}

export async function pick(trace: Trace, { gpu, frame, view, pixel }: PixelRequest): Promise<Shares> {
  const placed = await lastSolids(trace, trace.keyOf(frame, view), async () =>
    placeSolids(await trace.open(backendOn(gpu), () => undefined)(frame, view)),
  );
  const image = load(placed);
  const rays = raysOf(trace, view, frame, { background: WHITE_BACKGROUND, isStacked: false }, image.spheres);
  const hits = hitsAt(image, rays, sampleTable(trace.sampling), pixel).sort((a, b) => a.distance - b.distance);
  const shares = new Map<string, Share>();
  let other = 0;
  for (const { solid, vertex, position, weight } of hits) {
    const row = placed.solids.rowAt({ vertex: vertex < 0 ? undefined : vertex, link: solid - image.spheres, position });
    const key = `${row?.member} ${row?.index}`;
    if (row) shares.set(key, { ...row, weight: weight + (shares.get(key)?.weight ?? 0) });
    else other += weight;
  }
  return { shares: [...shares.values()], other };
}
