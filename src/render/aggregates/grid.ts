/** An aggregate's numbers, from whichever renderer there is. */
import { inputError } from '../../core/errors.js';
import type { Size } from '../../core/image.js';
import { unshared } from '../../core/parallel.js';
import type { Gpu } from '../../gpu/device.js';
import { fitColorScale, fittedFrames } from '../../scene/aggregates/fit.js';
import type { AggregateLayer } from '../../scene/aggregates/layer.js';
import { inDataUnits } from '../../scene/axis-scales.js';
import type { Scene } from '../../scene/scene.js';
import type { View } from '../../scene/view.js';

export interface Grid extends Size {
  /** Top row first. An empty pixel has 0 for a count or a sum, and otherwise NaN. A mix has its counts. */
  readonly values: Float64Array;
  /** Its left, bottom, right and top, in data units. */
  readonly view: readonly [number, number, number, number];
}

/** @internal With NaN for every empty pixel. Without `needsAll`, it may be only some that include the extremes. */
export async function valuesAt(
  gpu: Gpu | undefined,
  layer: AggregateLayer,
  frame: number,
  view: View,
  signal?: AbortSignal,
  needsAll = true,
): Promise<Float64Array> {
  if (!gpu) return (await (await import('./cpu-grid.js')).gridOnCpu(layer, frame, view, signal)).values;
  const grid = (await import('./gpu-grid.js')).GpuGrid.take(gpu, layer);
  try {
    await grid.fill(frame, view, signal);
    return await (needsAll ? grid.read() : grid.readExtremes());
  } finally {
    grid.keep();
  }
}

/** @internal */
export async function withColorScale(
  gpu: Gpu | undefined,
  layer: AggregateLayer,
  view: View,
  signal?: AbortSignal,
): Promise<View> {
  return {
    ...view,
    colorScale: await fitColorScale(layer, fittedFrames(layer, view), (frame, needsAll) =>
      valuesAt(gpu, layer, frame, view, signal, needsAll),
    ),
  };
}

/** @internal */
export async function aggregateGrid(
  gpu: Gpu | undefined,
  scene: Scene,
  frame: number,
  view: View,
  signal?: AbortSignal,
): Promise<Grid> {
  const [layer] = scene.layers;
  if (layer.kind !== 'aggregate')
    throw inputError(`${scene.name} has no grid, since it was not made with an aggregate or smoothing`);
  const values = unshared(await valuesAt(gpu, layer, frame, view, signal));
  if (!/^m/.test(layer.reduction)) for (let i = 0; i < values.length; i++) values[i] ||= 0;
  return { width: view.area.width, height: view.area.height, values, view: inDataUnits(view.window, scene.scales) };
}
