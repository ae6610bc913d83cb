/** The numbers behind an aggregate's picture. */
import { inputError } from '../core/errors.js';
import type { Size } from '../core/image.js';
import { unshared } from '../core/parallel.js';
import type { Gpu } from '../gpu/device.js';
import { axisScalesOf, inDataUnits } from '../scene/axis-scales.js';
import type { Layout } from '../scene/layout.js';
import type { Scene } from '../scene/scene.js';
import { listPasses } from './pass-views.js';

export interface Grid extends Size {
  /**
   * Each pixel's value, top row first. An empty pixel has 0 for a count or a sum, and otherwise NaN. A mix has its
   * counts.
   */
  readonly values: Float64Array;
  /** The grid's left, bottom, right and top, in data units. */
  readonly view: readonly [number, number, number, number];
}

/** @internal The one pass that has a value in each pixel. */
export function passWithValues(scene: Scene) {
  const found = listPasses(scene).flatMap((placed) =>
    placed.pass.values ? [{ ...placed, values: placed.pass.values }] : [],
  );
  if (found.length === 1) return found[0];
  throw inputError(
    `a grid holds the values of one layer with --aggregate or --smoothing, and ${scene.name} has ${found.length || 'none'}`,
  );
}

/** @internal */
export async function gridOf(
  gpu: Gpu | undefined,
  scene: Scene,
  frame: number,
  layout: Layout,
  signal?: AbortSignal,
): Promise<Grid> {
  const placed = passWithValues(scene);
  const view = placed.viewAt(layout, frame);
  const values = unshared(await placed.values.at({ gpu, frame, view, signal }, true));
  for (let i = 0; i < values.length; i++) if (Number.isNaN(values[i])) values[i] = placed.values.empty;
  const { width, height } = view.area;
  return { width, height, values, view: inDataUnits(view.window, axisScalesOf(scene.panels[placed.panel].options)) };
}
