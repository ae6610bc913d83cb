/** An overlay is drawn on the host, for both renderers, and replaces the picture's margins. */

import { awaitedLater } from '../../core/errors.js';
import { paste, type Patch } from '../../core/image.js';
import type { Dispatch } from '../../gpu/kernel.js';
import type { Background } from '../../scene/background.js';
import { changingMarks, type OverlayLayer } from '../../scene/overlay/layer.js';
import type { Figure, Mark } from '../../scene/overlay/marks.js';
import { axesAt, type View } from '../../scene/view.js';
import {
  disposeAll,
  type CpuContext,
  type CpuLayer,
  type GpuContext,
  type GpuLayer,
  type ReferenceLayer,
} from '../layer.js';
import { Border } from './border.js';
import { PatchWriter } from './patch-writer.js';

/** The same array means the same pixels. */
function patchSource(
  layer: OverlayLayer,
  { bottom }: Background,
): (frame: number, view: View) => Promise<readonly Patch[]> {
  let last: { view: View; border: Border } | undefined;
  return async (frame, view) => {
    const { size, area, margins } = view;
    if (layer.isVector) return [];
    if (last?.view !== view) last = { view, border: Border.around(size, area, bottom).draw(steadyMarks(view)) };
    const { border } = last;
    if (!margins || !(layer.labelAt ?? (layer.hasTripod || layer.names))) return border.patches;
    const { patches } = border.copy().draw(await changingMarks(layer, margins, axesAt(view, frame), frame));
    return [...patches, ...margins.names(frame).map((mark) => Border.name(mark, area, bottom))];
  };
}

function steadyMarks({ margins, colorScale }: View): readonly Mark[] {
  return margins ? [...margins.marks, ...(colorScale ? margins.bar(colorScale) : [])] : [];
}

export async function figureOf(layer: OverlayLayer, view: View, frame: number): Promise<Figure | undefined> {
  const { margins, area } = view;
  return (
    margins && {
      area,
      marks: [...steadyMarks(view), ...(await changingMarks(layer, margins, axesAt(view, frame), frame))],
      names: margins.names(frame),
    }
  );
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

export function openOnCpu(layer: OverlayLayer, { background }: CpuContext): CpuLayer {
  const patchesAt = patchSource(layer, background);
  return {
    async draw(frame, view, image) {
      for (const patch of await patchesAt(frame, view)) paste(image, patch);
      return { times: {} };
    },
  };
}

export function openReference(layer: OverlayLayer, context: CpuContext): ReferenceLayer {
  const onCpu = openOnCpu(layer, context);
  return { draw: (frame, view, image) => onCpu.draw(frame, view, image).then(() => []) };
}
