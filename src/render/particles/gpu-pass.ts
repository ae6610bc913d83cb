/** A layer of particles on the GPU: upload a frame's columns, place them for the view, sort by depth, and draw. */
import { awaitedLater } from '../../core/errors.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Batch, StageTimes } from '../../gpu/commands.js';
import type { Dispatch } from '../../gpu/kernel.js';
import { lookIn } from '../../scene/circles/look.js';
import { preparingAhead, type CircleColumns } from '../../scene/particles/columns.js';
import { type ParticleLayer } from '../../scene/particles/layer.js';
import { columnsKey, columnsSeen, isTooDeep, placementOf, projectionAt } from '../../scene/particles/placement.js';
import { columnsWithTrails } from '../../scene/particles/trails.js';
import { disposeAll, type GpuContext, type GpuPass } from '../../scene/pass.js';
import type { View } from '../../scene/view.js';
import { CircleRenderer } from '../circles/renderer.js';
import { createSlices, type Slice } from '../circles/slices.js';
import { compilePlacing, GpuColumns } from './gpu-columns.js';
import { Projector } from './projector.js';

export function openOnGpu(layer: ParticleLayer, context: GpuContext): GpuPass {
  const { queue, target, frameAfter } = context;
  const { gpu } = queue;
  const look = lookIn(layer.look, context);
  const circles = new Buffers(gpu, 'placed');
  const scratch = new Buffers(gpu, 'placing');
  const renderer = new CircleRenderer(gpu, target, look);
  const projecting = layer.hasDepth ? Projector.create(gpu) : undefined;
  const kernels = awaitedLater(
    Promise.all([compilePlacing(gpu), projecting, renderer.kernelsFor(layer.summary.mostParticles)]),
  );
  const columnsOf = preparingAhead(layer, columnsWithTrails(layer), frameAfter);
  let expected: { frame: number; columns: Promise<CircleColumns> } | undefined;
  let uploaded: { key: string; columns: GpuColumns } | undefined;
  let placed: { view: View; slices: Slice[]; drawing: Dispatch[] } | undefined;

  async function upload(key: string, frame: number, view: View): Promise<GpuColumns> {
    uploaded?.columns.dispose();
    uploaded = placed = undefined;
    const kept = gpu.resident.take(layer, key) as GpuColumns | undefined;
    if (kept) return kept;
    const columns = expected?.frame === frame ? expected.columns : columnsOf(frame);
    expected = undefined;
    return GpuColumns.upload(queue, await columnsSeen(layer, await columns, view, frame));
  }

  async function place(columns: GpuColumns, view: View, batch: Batch): Promise<NonNullable<typeof placed>> {
    const [placing, projector] = await kernels;
    scratch.dispose();
    if (!placed) circles.dispose();
    // A new view moves the circles within the buffers that they have.
    const slices = placed?.slices ?? createSlices(circles, columns.count);
    batch.run(columns.place(placing, scratch, placementOf(layer, view), slices));
    if (placed) return { ...placed, view };
    const projection = isTooDeep(layer, view) ? undefined : projector?.prepare(slices);
    const drawing = [...(projection?.dispatches ?? []), ...(await renderer.prepare(projection?.slices ?? slices))];
    return { view, slices, drawing };
  }

  return {
    expect(frame, view) {
      const key = columnsKey(layer, view, frame);
      if (uploaded?.key !== key && !gpu.resident.has(layer, key))
        expected = { frame, columns: awaitedLater(columnsOf(frame)) };
    },
    async draw(frame, view, batch) {
      const key = columnsKey(layer, view, frame);
      const began = performance.now();
      const before = uploaded;
      if (uploaded?.key !== key) uploaded = { key, columns: await upload(key, frame, view) };
      const times: StageTimes = uploaded === before ? {} : { upload: performance.now() - began };
      if (placed?.view !== view) placed = await place(uploaded.columns, view, batch);
      (await projecting)?.aim(projectionAt(view, frame));
      batch.run(placed.drawing);
      return times;
    },
    async dispose() {
      await Promise.allSettled([kernels]);
      if (uploaded) gpu.resident.keep(layer, uploaded.columns, uploaded.key);
      await disposeAll(renderer, projecting, circles, scratch);
    },
  };
}
