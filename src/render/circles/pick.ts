/** The circles in a pixel, by the reference's own definition of it. */
import type { Size } from '../../core/image.js';
import { lastResult } from '../../core/last-result.js';
import { CommandQueue } from '../../gpu/commands.js';
import { RenderTarget } from '../../gpu/target.js';
import { WHITE_BACKGROUND } from '../../scene/background.js';
import type { State } from '../../scene/circles/animation.js';
import type { CircleLayer } from '../../scene/circles/layer.js';
import { Circle } from '../../scene/circles/layout.js';
import type { Look } from '../../scene/circles/look.js';
import { moveTo, shownCircles, type Move } from '../../scene/circles/shown.js';
import {
  disposeAll,
  type GpuContext,
  type GpuPass,
  type Pixel,
  type PixelRequest,
  type Share,
  type Shares,
} from '../../scene/pass.js';
import { CpuAnimation } from './cpu-animation.js';
import { openOnGpu } from './gpu-pass.js';
import { drawRows } from './reference.js';

const COLUMNS = ['x', 'y', 'z', 'radius', 'red', 'green', 'blue', 'opacity'];

/** Once less than this share of light gets through, the circles behind are hidden. */
const LEAST_SHOWN = 1e-9;

export function circleShares(circles: Float32Array, look: Look, size: Size, [x, y]: Pixel): Share[] {
  const blended: Share[] = [];
  drawRows(circles, look, size, { first: y, count: 1 }, (index, column, weight) => {
    if (column === x) blended.push({ index, weight });
  });
  // Added light hides nothing, so each circle's share is its part of the sum.
  const totalWeight = blended.reduce((total, { weight }) => total + weight, 0);
  let shown = look.isAdded ? 1 / Math.max(1, totalWeight) : 1;
  return blended.reverse().flatMap(({ index, weight: alpha }) => {
    const weight = shown * alpha;
    if (shown < LEAST_SHOWN) return [];
    if (!look.isAdded) shown -= weight;
    return [{ index, weight }];
  });
}

/** Returns the present frame's circles without their trails, which are not picked. */
export function presentCircles({ circles, velocities }: State, look: Look, move: Move | undefined): Float32Array {
  return shownCircles({ circles, velocities }, { ...look, trails: undefined }, move);
}

const lastState = lastResult<State | undefined>();

/** Returns the state in which an animation on the GPU leaves a layer's circles. */
export function stateOnGpu<L extends Pick<CircleLayer, 'animation'>>(
  layer: L,
  open: (layer: L, context: GpuContext) => GpuPass<State>,
  { gpu: given, frame, view }: PixelRequest,
): Promise<State | undefined> {
  return lastState(layer, JSON.stringify([given?.info, frame, view.size, view.window]), async () => {
    if (!given) return undefined;
    const gpu = layer.animation?.user ? await given.guarded() : given;
    const queue = new CommandQueue(gpu);
    const target = new RenderTarget(gpu, view.size);
    const pass = open(layer, {
      queue,
      target,
      background: WHITE_BACKGROUND,
      isStacked: false,
      isChecked: true,
      frameAfter: () => undefined,
    });
    try {
      const batch = queue.batch();
      await pass.draw(frame, view, batch);
      const state = pass.downloadState?.(batch);
      await batch.submit();
      return state;
    } finally {
      await pass.dispose();
      await disposeAll(target, queue);
    }
  });
}

const lastOnCpu = lastResult<State>();

export async function pick(layer: CircleLayer, request: PixelRequest): Promise<Shares> {
  const { frame, view, pixel, signal } = request;
  const state =
    (await stateOnGpu(layer, openOnGpu, request)) ??
    (await lastOnCpu(layer, frame, () => new CpuAnimation(layer, signal).advanceTo(frame)));
  const circles = presentCircles(state, layer.look, moveTo(view, layer.look));
  const valuesOf = (index: number) =>
    Object.fromEntries(COLUMNS.map((name, i) => [name, state.circles[Circle.words * index + i]]));
  return {
    shares: circleShares(circles, layer.look, view.size, pixel).map((share) => ({
      ...share,
      values: valuesOf(share.index),
    })),
  };
}
