/** Lays a scene out, and then fits whatever must be measured through its views. */
import type { Size } from '../core/image.js';
import { evenSample } from '../core/math.js';
import { timed } from '../core/timeline.js';
import { backendOn } from '../gpu/backend.js';
import type { Gpu } from '../gpu/device.js';
import type { FrameOptions } from '../options/frames.js';
import { pickOptions } from '../options/option.js';
import { VIEW_OPTIONS } from '../options/view.js';
import { prepareLayout, type Layout } from '../scene/layout.js';
import type { PixelValues, ValuesOf } from '../scene/pass.js';
import type { Scene } from '../scene/scene.js';
import { pixelArea } from '../scene/view.js';
import { listPasses } from './pass-views.js';

/** A still that the camera moves about is measured in this many of its frames. */
const MOVING_FRAMES = 12;

/** Fits the colour scales to the frames in `only`. The default is all of a trajectory, so that nothing flickers. */
export async function withColorScales(
  gpu: Gpu | undefined,
  scene: Scene,
  layout: Layout,
  signal?: AbortSignal,
  only?: readonly number[],
): Promise<Layout> {
  const groups = new Map<string, { values: PixelValues; grids: ((on: Gpu | undefined) => ValuesOf)[] }>();
  for (const placed of listPasses(scene)) {
    const { values } = placed.pass;
    if (!values) continue;
    const isStill = placed.layers[0].frameCount === 1;
    const span = layout.isMoving ? scene.lastFrame + 1 : (scene.panels[placed.panel].orbit ?? 1);
    const frames = only ?? (isStill ? evenSample(span, MOVING_FRAMES) : evenSample(scene.lastFrame + 1, Infinity));
    const group = groups.get(values.group) ?? { values, grids: [] };
    groups.set(values.group, group);
    for (const frame of frames) {
      group.grids.push((on) => async (needsAll) => {
        const view = placed.viewAt(layout, frame);
        const grid = await values.at({ gpu: on, frame, view, signal }, needsAll);
        const area = pixelArea(view);
        return values.isDensity ? grid.map((value) => value / area) : grid;
      });
    }
  }
  if (groups.size === 0) return layout;
  const scales = new Map<string, NonNullable<ReturnType<NonNullable<Layout['scales']>['get']>>>();
  for (const [name, { values, grids }] of groups) {
    const fitOn = (on: Gpu | undefined) => values.fitScale(grids.map((grid) => grid(on)));
    let again: ReturnType<typeof fitOn> | undefined;
    scales.set(name, { scale: await fitOn(gpu), refit: () => (again ??= fitOn(undefined)) });
  }
  return { ...layout, scales };
}

/** Lays a scene out for one size. View options that are given here override the scene's. */
export async function layOut(
  gpu: Gpu | undefined,
  scene: Scene,
  size: Size,
  options: FrameOptions = {},
): Promise<Layout> {
  const { start = 0, signal } = options;
  gpu?.resident.keepOnly(listPasses(scene).map(({ pass }) => pass.owner));
  const backend = () => Promise.resolve(backendOn(gpu));
  return (await prepareLayout(scene, { view: pickOptions(VIEW_OPTIONS, options), start, backend, signal }))(size);
}

export async function settleLayout(
  gpu: Gpu | undefined,
  scene: Scene,
  size: Size,
  options: FrameOptions = {},
): Promise<Layout> {
  return timed('run', 'lay out', async () =>
    withColorScales(gpu, scene, await layOut(gpu, scene, size, options), options.signal),
  );
}
