/** What the renderers draw, whatever it came from. */
import type { Animation, InitialState, LentCircles } from '../circles/animation.js';
import { FLAT_LOOK, type Look } from '../circles/look.js';
import type { SceneDefinition } from '../circles/scenes/definition.js';
import { buildScene, findScene, SCENES } from '../circles/scenes/index.js';
import type { Projection } from '../core/camera.js';
import type { Patch, Size } from '../core/image.js';
import { requireSeed } from '../core/random.js';

/** Something to draw. One scene can be drawn any number of times, at any size, by any renderer. */
export interface Scene {
  readonly name: string;
  /** The frames that it holds, or undefined if it has no end. */
  readonly frameCount: number | undefined;
  /** @internal */
  readonly script: Script;
}

/** @internal */
export interface Script {
  readonly look: Look;
  readonly animation?: Animation;
  /** Steps of the animation taken before a frame is drawn. */
  stepsAt(frame: number): number;
  /** Each renderer opens its own copy, which it may change. */
  open(size: Size): Reel;
}

/** @internal */
export interface Reel {
  /** Frames are asked for in rising order. Undefined means that the circles are those of the call before. */
  circlesAt(frame: number): Promise<InitialState | LentCircles | undefined>;
  /** Where this is given, the circles are spheres in space, to be projected and sorted by depth. */
  readonly projectionAt?: (frame: number) => Projection;
  /** Labels and legends, for the frame last asked for. The same array means the same patches. */
  readonly patchesAt?: (frame: number) => readonly Patch[];
  close(): Promise<void>;
}

/** @internal A reel whose circles are the same in every frame, before animation. */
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

/** @internal */
export function sceneOf(definition: SceneDefinition, seed: number): Scene {
  const { name, look = FLAT_LOOK, animation, stepsAt = (frame: number) => frame + 1 } = definition;
  requireSeed(seed);
  return {
    name,
    frameCount: undefined,
    script: { look, animation, stepsAt, open: () => constantReel(() => buildScene(definition, seed)) },
  };
}

/** One of the scenes that `listScenes` names. */
export function builtInScene(name: string, { seed = 0 }: { seed?: number } = {}): Scene {
  return sceneOf(findScene(name), seed);
}

export interface SceneSummary {
  readonly name: string;
  readonly description: string;
  readonly circles: number;
  readonly animated: boolean;
}

export function listScenes(): SceneSummary[] {
  return SCENES.map(({ name, description, count, animation, stepsAt }) => ({
    name,
    description,
    circles: count,
    animated: animation !== undefined && (!stepsAt || stepsAt(0) !== stepsAt(1)),
  }));
}
