/** Checks a layer of solids. The reference finds its own bonds and meshes, and traces those. */
import { allocate, onWorker, shared } from '../../core/parallel.js';
import { compareResults, type StageCheck } from '../../core/stages.js';
import { referenceBackend } from '../../gpu/backend.js';
import { Circle } from '../../scene/circles/layout.js';
import type { ReferenceContext, ReferencePass } from '../../scene/pass.js';
import { LINK_WORDS, type Shapes } from '../../scene/solids/shapes.js';
import type { Trace, Solids } from '../../scene/solids/trace.js';
import { overruleByPlainPixels } from '../plain-pixels.js';
import { openTunedTracer, solidSource, type PlacedSolids, type SolidState } from './cpu-pass.js';
import { raysOf, sampleTable } from './rays.js';
import { tracePlainly } from './reference.js';
import type { SolidList } from './reference-hits.js';

/** Making a ray costs about as much as this many tests of a sphere, and a link's test as this many. */
const COSTS = { ray: 16, link: 3 };

export function solidList(circles: Float32Array, shapes: Shapes): SolidList {
  const vertices = allocate(Float32Array, circles.length + shapes.vertices.length, true);
  vertices.set(circles);
  // A corner's packed normal is not a float, so its bits are copied.
  new Uint32Array(vertices.buffer).set(new Uint32Array(shapes.vertices.buffer), circles.length);
  return { vertices, links: shared(shapes.links), spheres: circles.length / Circle.words };
}

function compareGeometry(expected: Solids, actual: Solids, { checked }: ReferenceContext): StageCheck[] {
  return expected.results.flatMap((result, i) =>
    checked === 'cpu' && result.isReferenceOnCpu ? [] : [compareResults(result, actual.results[i])],
  );
}

export function openReference(layer: Trace, context: ReferenceContext): ReferencePass<SolidState> {
  const { checked, signal } = context;
  const placedAt = solidSource(layer, referenceBackend(), context);
  const tuned = openTunedTracer(layer, context);
  const table = sampleTable(layer.sampling);
  let last: { placed: PlacedSolids; list: SolidList } | undefined;
  return {
    async draw(frame, view, image, state) {
      const placed = await placedAt(frame, view);
      if (last?.placed !== placed) last = { placed, list: solidList(placed.circles, placed.shapes) };
      const { list } = last;
      if (state?.pixels) image.pixels.set(state.pixels);
      else await tuned.trace(placed, frame, view, image);
      const rays = raysOf(layer, view, frame, context, list.spheres);
      const empty = rays.samples * (COSTS.ray + list.spheres + (COSTS.link * list.links.length) / LINK_WORDS);
      const tracing = await overruleByPlainPixels(image, frame, checked, {
        stage: 'tracing',
        tests: { empty, covered: empty * (1 + rays.occlusion_rays + rays.shadow_rays) },
        draw: (pixels, isQuick) =>
          isQuick
            ? tracePlainly.run(pixels, list, rays, table)
            : onWorker(tracePlainly, [pixels, list, rays, table], signal),
      });
      return [
        ...(await layer.checkColumns(frame)),
        ...(state ? compareGeometry(placed.solids, state.solids, context) : []),
        tracing,
      ];
    },
    dispose: () => tuned.dispose(),
  };
}
