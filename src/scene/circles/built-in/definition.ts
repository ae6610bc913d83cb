import type { Random } from '../../../core/random.js';
import type { Animation, InitialState } from '../animation.js';
import { Circle, COLOR, RADIUS, VELOCITY_WORDS, X, Y, Z } from '../layout.js';
import type { Look } from '../look.js';

export interface SceneDefinition {
  readonly name: string;
  readonly description: string;
  readonly count: number;
  /** The scene's look. The default is flat shading on white. */
  readonly look?: Look;
  readonly animation?: Animation;
  /** The animation's frames that pass before frame `frame` is drawn: frame + 1 when left out. */
  readonly stepsAt?: (frame: number) => number;
  /** Adds `count` circles, farthest first. */
  build(scene: SceneBuilder, random: Random): void;
}

export type Rgb = readonly [number, number, number];

export const RED: Rgb = [1, 0, 0];
export const GREEN: Rgb = [0, 1, 0];
export const BLUE: Rgb = [0, 0, 1];
export const YELLOW: Rgb = [1, 1, 0];
export const WHITE: Rgb = [1, 1, 1];

/** Scenes round every constant and every operation to float32. */
export const f = Math.fround;

/** Returns a uniform random number from `low` to `low + width`, in float32. */
export function uniform(random: Random, low: number, width: number): number {
  return f(f(low) + f(f(width) * random.unit()));
}

export class SceneBuilder implements InitialState {
  readonly circles: Float32Array;
  readonly velocities: Float32Array;
  table: Float32Array = new Float32Array(0);
  added = 0;

  constructor({ count, animation }: SceneDefinition) {
    this.circles = new Float32Array(count * Circle.words);
    this.velocities = new Float32Array(animation ? count * VELOCITY_WORDS : 0);
  }

  add(x: number, y: number, radius: number, color: Rgb, opacity = 0.5): void {
    const { circles } = this;
    const at = this.added++ * Circle.words;
    circles[at + X] = x;
    circles[at + Y] = y;
    circles[at + RADIUS] = radius;
    circles[at + COLOR] = color[0];
    circles[at + COLOR + 1] = color[1];
    circles[at + COLOR + 2] = color[2];
    circles[at + COLOR + 3] = opacity;
  }

  /** Sets the depth and the velocity of the circle added last. */
  setMotion(z: number, vx: number, vy: number): void {
    const index = this.added - 1;
    this.circles[index * Circle.words + Z] = z;
    this.velocities[index * VELOCITY_WORDS] = vx;
    this.velocities[index * VELOCITY_WORDS + 1] = vy;
  }
}
