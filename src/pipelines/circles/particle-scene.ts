/** Users' particles as scenes. Their readers load only when one is made. */
import { inputError } from '../../core/errors.js';
import { requireSize, type Patch, type Size } from '../../core/image.js';
import type { Columns } from '../../formats/tables/arrays.js';
import type { TableSource } from '../../formats/tables/table.js';
import type { Composition } from '../../particles/composition.js';
import type { Particles } from '../../particles/frames.js';
import type { Inspection } from '../../particles/inspect.js';
import type { DensityMeter, Study } from '../../particles/study.js';
import type { ColumnOptions, ParticleStyle } from '../../particles/style.js';
import { rendererOn, type Renderer } from '../renderer.js';
import type { Scene } from '../scene.js';
import { userAnimation, type StepOptions } from './custom-scene.js';
import { circleScript, type Reel } from './script.js';

export interface ParticleOptions extends ParticleStyle, StepOptions {
  /** Finds the neighbours for `color: 'density'`, and must last as long as the scene. The default is the CPU. */
  readonly renderer?: Renderer;
  /** Stops the reading. */
  readonly signal?: AbortSignal;
}

export interface ParticleScene extends Scene {
  /** Rows that were dropped, a last frame that was cut short, and the like. */
  readonly warnings: readonly string[];
  /** The columns, radius, colours, opacity, order and view that a picture of this size gets, in words. */
  choices(size: Size): Record<string, string>;
}

function particleReel({ onlyFrame, reader, camera, style, Margins }: Study, composition: Composition): Reel {
  const stream = reader.frames();
  let read = 0;
  let current: Particles | undefined;
  let unlabelled: readonly Patch[] | undefined;
  return {
    givesColumns: true,
    async circlesAt(frame) {
      const before = current;
      for (current = onlyFrame ?? current; !onlyFrame && read <= frame; read++) {
        const next = await stream.next();
        if (next.done) throw inputError(`${reader.source.name} has changed since it was first read`);
        current = next.value;
      }
      return current && current !== before ? composition.circles(current) : undefined;
    },
    projectionAt: camera && ((frame) => composition.projectionAt(camera, frame)),
    patchesAt:
      Margins &&
      ((frame) =>
        style.label ? composition.patches(frame, current ?? {}) : (unlabelled ??= composition.patches(0, {}))),
    async close() {
      await stream.return();
    },
  };
}

async function sceneOfSource(source: TableSource, options: ParticleOptions): Promise<ParticleScene> {
  const [{ study }, { Composition }] = await Promise.all([
    import('../../particles/study.js'),
    import('../../particles/composition.js'),
  ]);
  const animation = userAnimation(options);
  const measure: DensityMeter = async (...points) =>
    (await import('./density.js')).densities(options.renderer ?? rendererOn(undefined), ...points);
  const studied = await study(source, animation ? { z: 'none', ...options } : options, measure, options.signal);
  const { survey, look, orbit, warnings, camera } = studied;
  if (animation && (survey.frames > 1 || camera))
    throw inputError('a WGSL step starts from a single frame of flat particles');
  let last: { size: Size; composition: Composition } | undefined;
  const compose = ({ width, height }: Size) => {
    if (last?.size.width !== width || last.size.height !== height) {
      last = { size: { width, height }, composition: new Composition(studied, requireSize({ width, height })) };
    }
    return last.composition;
  };
  return {
    name: source.name,
    frameCount: animation ? undefined : survey.frames > 1 ? survey.frames : (orbit ?? 1),
    script: circleScript({
      look,
      animation,
      expectedCount: survey.mostParticles,
      stepsAt: (frame) => frame + 1,
      open: (size) => particleReel(studied, compose(size)),
    }),
    warnings,
    choices: (size) => compose(size).choices(),
  };
}

/** @internal */
export async function openFiles(paths: string | readonly string[]): Promise<TableSource> {
  const [{ resolveInputs }, { fileSource }] = await Promise.all([
    import('../../formats/inputs.js'),
    import('../../formats/tables/source.js'),
  ]);
  return fileSource(await resolveInputs(paths));
}

/** Particles in arrays, by column name: one frame, or several. The arrays must not change while the scene is in use. */
export async function particleScene(
  frames: Columns | readonly Columns[],
  options: ParticleOptions = {},
): Promise<ParticleScene> {
  const { arraySource } = await import('../../formats/tables/arrays.js');
  return sceneOfSource(arraySource([frames].flat()), options);
}

/** Particles in a file, or in a series of files taken in natural order. `-` is stdin. */
export async function fileScene(
  paths: string | readonly string[],
  options: ParticleOptions = {},
): Promise<ParticleScene> {
  return sceneOfSource(await openFiles(paths), options);
}

/** Reads particle files through, and says how they were understood. */
export async function inspectParticles(
  paths: string | readonly string[],
  options: ColumnOptions = {},
): Promise<Inspection> {
  return (await import('../../particles/inspect.js')).inspectSource(await openFiles(paths), options);
}
