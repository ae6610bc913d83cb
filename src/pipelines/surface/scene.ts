import { cameraAxes, chooseCamera, type CameraOptions } from '../../core/camera.js';
import { inputError, requireInteger } from '../../core/errors.js';
import type { Mesh } from '../../core/mesh.js';
import { combine, scaled, vector } from '../../core/vector.js';
import type { Volume } from '../../core/volume.js';
import type { Grid } from '../../mesh/grid.js';
import { frameAround, meshView } from '../../mesh/view.js';
import { chooseLook, fromHex, parseColor } from '../../particles/css.js';
import type { Scene, Script } from '../scene.js';
import { gridOf, isovalueFor, type BuiltInVolume } from './grid.js';
import { surfaceOnCpu, surfaceOnGpu, type MeshState, type SurfacePlan } from './playback.js';

export interface SurfaceOptions extends CameraOptions {
  /** One isovalue, or those of the first and last frames. The default is chosen from the histogram. */
  readonly iso?: number | readonly [number, number];
  readonly cap?: boolean;
  /** The frames that an orbit or a sweep takes. The default is 1. */
  readonly frames?: number;
  /** The default is true. */
  readonly orbit?: boolean;
  /** A mesh to fill the picture with. The default is to show the whole volume. */
  readonly fit?: Pick<Mesh, 'positions'>;
  /** CSS colours. */
  readonly color?: string;
  readonly background?: string;
}

const IVORY = fromHex(0xf2dcb8);
const BACK_SHADE = 0.7;

function cornersOf({ size, axes, origin }: Grid): number[] {
  const offset = (corner: number) =>
    combine(
      axes,
      vector((axis) => ((corner >> axis) & 1) * (size[axis] - 1)),
    );
  return Array.from({ length: 24 }, (_, i) => origin[i % 3] + offset(Math.floor(i / 3))[i % 3]);
}

/** @internal */
export function sweptValue([first, last]: readonly [number, number], frame: number, frames: number): number {
  return frames > 1 && first !== last ? first + ((last - first) * frame) / (frames - 1) : first;
}

/** Frames that orbit a volume's isosurface. It is meshed again whenever the isovalue or the volume changes. */
export function isosurfaceScene(volume: Volume | BuiltInVolume, options: SurfaceOptions = {}): Scene {
  const { iso, frames = 1, orbit = true, fit } = options;
  requireInteger('the number of frames', frames, 1, 2 ** 31 - 1);
  const grid = gridOf(volume, options.cap);
  const [first, last = first] = [iso].flat().map((value) => isovalueFor(grid, value));
  const isAnimated = 'field' in grid.values && grid.values.field.isAnimated;
  const camera = chooseCamera(options);
  const framing = frameAround(fit?.positions.length ? fit.positions : cornersOf(grid), camera, orbit && frames > 1);
  const color = options.color === undefined ? IVORY : parseColor(options.color);
  if (!color) throw inputError(`the colour must be a CSS colour, not "${options.color}"`);
  const [red, green, blue, alpha] = chooseLook({ background: options.background }).background.top;
  const front = vector((channel) => color[channel]);

  const plan: SurfacePlan = {
    grid,
    colors: { front, back: scaled(front, BACK_SHADE), background: [...scaled([red, green, blue], alpha), alpha] },
    surfaceAt: (frame) => [sweptValue([first, last], frame, frames), isAnimated ? frame : 0],
    viewAt: (frame, size) => meshView(framing, cameraAxes(camera, orbit ? frame / frames : 0), grid.origin, size),
  };
  const script: Script<MeshState> = {
    isTransparent: alpha < 1,
    onGpu: (queue, canvas) => surfaceOnGpu(plan, queue, canvas),
    onCpu: (size, signal) => surfaceOnCpu(plan, size, signal),
  };
  return { name: 'builtIn' in volume ? volume.builtIn : 'isosurface', frameCount: frames, script };
}
