/** Scenes that are made of circles. */
import type { Animation, InitialState, LentCircles, State } from '../../circles/animation.js';
import type { CircleColumns } from '../../circles/columns.js';
import { isTransparent, type Look } from '../../circles/look.js';
import type { Projection } from '../../core/camera.js';
import type { Patch, Size } from '../../core/image.js';
import type { Scene, Script } from '../scene.js';
import { CirclesOnCpu } from './cpu-playback.js';
import { CirclesOnGpu } from './gpu-playback.js';

export interface CirclePlan {
  readonly look: Look;
  readonly animation?: Animation;
  /** About how many circles a frame has, so that the kernels for that many can start compiling. */
  readonly expectedCount: number;
  /** Steps of the animation taken before a frame is drawn. */
  stepsAt(frame: number): number;
  /** Each renderer opens its own copy, which it may change. */
  open(size: Size): Reel;
}

export interface Reel {
  /** Frames are asked for in rising order. Undefined means that the circles are those of the call before. */
  circlesAt(frame: number): Promise<InitialState | LentCircles | CircleColumns | undefined>;
  /** It gives columns, so the kernel for those can start compiling. */
  readonly givesColumns?: boolean;
  /** Where this is given, the circles are spheres in space, to be projected and sorted by depth. */
  readonly projectionAt?: (frame: number) => Projection;
  /** Labels and legends, for the frame last asked for. The same array means the same patches. */
  readonly patchesAt?: (frame: number) => readonly Patch[];
  close(): Promise<void>;
}

/** A reel whose circles are the same in every frame, before animation. */
export function constantReel(build: () => InitialState | LentCircles): Reel {
  let isBuilt = false;
  return {
    circlesAt() {
      const state = isBuilt ? undefined : build();
      isBuilt = true;
      return Promise.resolve(state);
    },
    close: () => Promise.resolve(),
  };
}

export interface CircleScene extends Scene {
  readonly script: CirclePlan & Script<State>;
}

export function circleScript(plan: CirclePlan): CircleScene['script'] {
  return {
    ...plan,
    isTransparent: isTransparent(plan.look),
    needsGpu: plan.animation && !plan.animation.step,
    onGpu: (queue, canvas) => new CirclesOnGpu(queue, canvas, plan),
    onCpu: (size, signal) => new CirclesOnCpu(plan, size, signal),
  };
}
