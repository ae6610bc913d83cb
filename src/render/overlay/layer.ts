/** An overlay is drawn on the host, for both renderers, and replaces the picture's margins. */
import { awaitedLater } from '../../core/errors.js';
import { paste, type Patch } from '../../core/image.js';
import type { Dispatch } from '../../gpu/kernel.js';
import type { Background } from '../../scene/background.js';
import type { OverlayLayer } from '../../scene/overlay/layer.js';
import { axesAt, type View } from '../../scene/view.js';
import { disposeAll, type GpuContext, type GpuLayer, type ReferenceContext, type ReferenceLayer } from '../layer.js';
import { Border } from './border.js';
import { PatchWriter } from './patch-writer.js';

/** The same array means the same pixels. */
function patchSource(
  { labelAt, hasTripod }: OverlayLayer,
  background: Background,
): (frame: number, view: View) => Promise<readonly Patch[]> {
  let last: { view: View; border: Border } | undefined;
  return async (frame, view) => {
    const { size, area, margins } = view;
    if (last?.view !== view)
      last = { view, border: Border.around(size, area, background.bottom).draw(margins?.marks ?? []) };
    const { border } = last;
    if (!margins || !(labelAt || hasTripod)) return border.patches;
    const label = labelAt ? [margins.label(await labelAt(frame))] : [];
    return border.copy().draw([...label, ...(hasTripod ? margins.tripod(axesAt(view, frame)) : [])]).patches;
  };
}

export function openOnGpu(layer: OverlayLayer, { queue, target, background }: GpuContext): GpuLayer {
  const patchesAt = patchSource(layer, background);
  const writer = awaitedLater(PatchWriter.create(queue.gpu, target));
  let last: { patches: readonly Patch[]; dispatches: Dispatch[] } | undefined;
  return {
    async draw(frame, view, batch) {
      const patches = await patchesAt(frame, view);
      if (last?.patches !== patches) last = { patches, dispatches: (await writer).prepare(patches) };
      batch.run(last.dispatches);
      return {};
    },
    dispose: () => disposeAll(writer),
  };
}

export function openReference(layer: OverlayLayer, { background }: ReferenceContext): ReferenceLayer {
  const patchesAt = patchSource(layer, background);
  return {
    async draw(frame, view, image) {
      for (const patch of await patchesAt(frame, view)) paste(image, patch);
      return { times: {} };
    },
  };
}
