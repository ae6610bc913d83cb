/** A table's particles that a user's WGSL moves. They are placed once, and are then circles like any others. */
import { Buffers } from '../../gpu/buffers.js';
import { NOTHING, type State } from '../../scene/circles/animation.js';
import { toUnitSquare } from '../../scene/circles/shown.js';
import { circleColumns } from '../../scene/particles/columns.js';
import type { ParticleLayer } from '../../scene/particles/layer.js';
import { placementOf } from '../../scene/particles/placement.js';
import { startingVelocities } from '../../scene/particles/velocities.js';
import { disposeAll, type GpuContext, type GpuPass } from '../../scene/pass.js';
import type { View } from '../../scene/view.js';
import { openCircles, type PlacedCircles } from '../circles/gpu-pass.js';
import { createSlices } from '../circles/slices.js';
import { animationMove } from './cpu-placing.js';
import { compilePlacing, GpuColumns } from './gpu-columns.js';

export function openOnGpu(layer: ParticleLayer, context: GpuContext): GpuPass<State> {
  const { queue } = context;
  const { look, animation, summary } = layer;

  async function place(buffers: Buffers, view: View): Promise<PlacedCircles> {
    const columns = await GpuColumns.upload(queue, await circleColumns(layer, 0));
    const scratch = new Buffers(queue.gpu, 'placing');
    const slices = createSlices(buffers, columns.count);
    const batch = queue.batch();
    batch.run(columns.place(await compilePlacing(queue.gpu), scratch, placementOf(layer, view), slices));
    await batch.submit();
    await disposeAll(columns, scratch);
    return { slices, velocities: await startingVelocities(layer, toUnitSquare(view, look)), table: NOTHING };
  }

  const circles = { look, animation, count: summary.mostParticles, stepsAt: (frame: number) => frame + 1 };
  return openCircles(circles, context, { place, followsView: true, moveIn: (view) => animationMove(layer, view) });
}
