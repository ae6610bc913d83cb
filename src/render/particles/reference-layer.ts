/** A layer of particles on the CPU, from the numbers as they were read. */
import type { State } from '../../scene/circles/animation.js';
import { Circle, COLOR } from '../../scene/circles/layout.js';
import { circleColumns, inDrawOrder, type CircleColumns } from '../../scene/particles/columns.js';
import { dataFrameAt, type ParticleLayer } from '../../scene/particles/layer.js';
import {
  isTooDeep,
  placedValue,
  placementOf,
  projectedColumns,
  projectionAt,
  type Placement,
} from '../../scene/particles/placement.js';
import type { View } from '../../scene/view.js';
import { requireGpuState } from '../circles/reference-layer.js';
import { ReferencePool } from '../circles/reference-pool.js';
import type { ReferenceLayer } from '../layer.js';
import { projectSpheres } from './reference-projection.js';

/** The records of the circles, in draw order. */
export function placeCircles(given: CircleColumns, placement: Placement): Float32Array {
  const { count, parts, palette, picks } = inDrawOrder(given);
  const circles = new Float32Array(count * Circle.words);
  const factors = Float32Array.from(palette.flat());
  placement.forEach(({ origin, scale, least = -Infinity }, word) => {
    const part = parts[word];
    for (let i = 0, at = word; i < count; i++, at += Circle.words) {
      circles[at] = Math.max(least, part ? placedValue(part[i], origin, scale) : placedValue(1, 0, scale));
      if (word >= COLOR) circles[at] *= factors[4 * (picks?.[i] ?? 0) + word - COLOR];
    }
  });
  return circles;
}

export function openReference(layer: ParticleLayer): ReferenceLayer<State> {
  const pool = new ReferencePool();
  let last: { index: number; view: View; circles: Float32Array } | undefined;

  async function circlesAt(frame: number, view: View): Promise<Float32Array> {
    const index = dataFrameAt(layer, frame);
    const isFlattened = isTooDeep(layer, view);
    if (last?.index !== index || last.view !== view || isFlattened) {
      const columns = circleColumns(layer, await layer.particles.require(index));
      last = {
        index,
        view,
        circles: placeCircles(isFlattened ? projectedColumns(columns, view, frame) : columns, placementOf(layer, view)),
      };
    }
    return layer.hasDepth && !isFlattened ? projectSpheres(last.circles, projectionAt(view, frame)) : last.circles;
  }

  return {
    async draw(frame, view, image, gpuState) {
      const began = performance.now();
      const circles = layer.animation ? requireGpuState(gpuState).circles : await circlesAt(frame, view);
      const placed = performance.now();
      await pool.draw(circles, layer.look, image);
      return { times: { place: placed - began, shade: performance.now() - placed } };
    },
    dispose: () => pool.dispose(),
  };
}
