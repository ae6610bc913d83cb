/** The default command: a built-in scene, a user's particles, or a user's WGSL. */
import { basename, dirname } from 'node:path';
import { inputError } from '../core/errors.js';
import type { Size } from '../core/image.js';
import { closestName } from '../core/suggest.js';
import { makeFolder, readText, writeWhole } from '../formats/files.js';
import type { ParticleScene, Renderer, Scene } from '../index.js';
import { PARTICLE_FLAGS, SOURCE_FLAGS, TABLE_FLAGS, type RenderFlags } from '../options/commands.js';
import { flagOf, pickOptions, type Options } from '../options/option.js';
import { APPEARANCE_OPTIONS, CUSTOM_SCENE_OPTIONS, PARTICLE_OPTIONS } from '../options/particles.js';
import { builtInScene, listScenes } from '../scene/circles/built-in-scene.js';
import type { BuildHooks } from '../scene/particles/build.js';
import { outputType, withPrintSize } from './destination.js';
import { drawScene, framesSpanned, planFrames, type Extras } from './draw.js';
import type { ExitStatus } from './exit.js';
import { headStart } from './head-start.js';
import { whileReading } from './progress.js';
import { withRenderer } from './renderer.js';

export interface Usage {
  readonly commands: readonly string[];
  /** The options whose flags were typed. */
  readonly typed: readonly string[];
}

/** The first typed flag that is for --input, of those not `allowed`. */
function strayFlag({ typed }: Usage, allowed: Options = {}): string | undefined {
  const forInput: Options = { ...TABLE_FLAGS, ...PARTICLE_FLAGS };
  const name = typed.find((option) => option in forInput && !(option in allowed));
  return name && flagOf(name, forInput[name]);
}

function namedScene(name: string, isArgument: boolean, { seed }: RenderFlags, usage: Usage): Scene {
  const { commands } = usage;
  const closest = closestName(name, [...listScenes().map((known) => known.name), ...commands]);
  if (isArgument && commands.includes(closest)) {
    throw inputError(`there is no command or scene called "${name}". Did you mean ${closest}?`);
  }
  if (!closest && /[./\\]/.test(name)) throw inputError(`"${name}" is not a scene; a file goes after --input`);
  const scene = builtInScene(name, { seed });
  const stray = strayFlag(usage);
  if (stray) throw inputError(`${stray} is for --input, and a built-in scene has its own look`);
  return scene;
}

export async function chooseScene(
  argument: string | undefined,
  flags: RenderFlags,
  usage: Usage,
  hooks: BuildHooks,
): Promise<Scene | ParticleScene> {
  const { scene, input, count, frames, start = 0 } = flags;
  const named = [argument, scene, input?.[0]].filter((name) => name !== undefined);
  if (named.length > 1) throw inputError(`two things to draw were given: ${named[0]} and ${named[1]}`);
  if (named.length === 0) throw inputError('say what to draw, such as --scene snowflakes or --input points.csv');
  const stepPath = input ? flags.step : /\.wgsl$/i.test(named[0]) ? named[0] : undefined;
  if (count !== undefined && (input || !stepPath)) throw inputError('--count is for --scene FILE.wgsl');
  const step = stepPath === undefined ? {} : { step: await readText(stepPath), stepName: stepPath };
  if (input) {
    const { sceneOfSource } = await import('../scene/particles/particle-scene.js');
    const orbit = flags.orbit === true && frames && start >= 0 ? framesSpanned(flags) : flags.orbit;
    const options = { ...pickOptions(PARTICLE_OPTIONS, flags), ...step, renderer: undefined, orbit };
    return whileReading(flags, (onRead) => sceneOfSource(input, options, { ...hooks, onRead }));
  }
  if (stepPath === undefined) return namedScene(named[0], argument !== undefined, flags, usage);
  const stray = strayFlag(usage, APPEARANCE_OPTIONS);
  if (stray) throw inputError(`${stray} is for --input`);
  const { customScene } = await import('../scene/circles/custom-scene.js');
  return {
    ...customScene({
      ...pickOptions(CUSTOM_SCENE_OPTIONS, flags),
      ...step,
      count: count ?? SOURCE_FLAGS.count.default,
    }),
    name: basename(stepPath),
  };
}

async function surfaceWriter(
  scene: Scene | ParticleScene,
  flags: RenderFlags,
  open: () => Promise<Renderer>,
): Promise<Extras['saveResults']> {
  const { mesh: path, shard } = flags;
  if (path === undefined) return undefined;
  if (!('particles' in scene) || scene.particles.solidStyle !== 'surface')
    throw inputError('--mesh saves the surface of --style surface');
  const [{ meshWriter, writeMesh }, { particleSurface }] = await Promise.all([
    import('../formats/meshes/write.js'),
    import('../scene/solids/of-particles.js'),
  ]);
  meshWriter(path);
  const { start } = planFrames(scene, flags).range;
  return (shard?.index ?? 1) === 1
    ? async () => writeMesh(path, await particleSurface(scene.particles, start, await open()))
    : undefined;
}

function gridWriter(scene: Scene, flags: RenderFlags, open: () => Promise<Renderer>): Extras['saveResults'] {
  const { grid: path, shard } = flags;
  if (path === undefined) return undefined;
  if (scene.layers[0].kind !== 'aggregate') throw inputError('--grid saves the values of --aggregate or --smoothing');
  const { options } = planFrames(scene, flags);
  return async () => {
    if ((shard?.index ?? 1) !== 1) return;
    const { width, height, values } = await (await open()).grid(scene, options);
    await makeFolder(dirname(path));
    await writeWhole(path, [(await import('../formats/npy.js')).npyHeader("'<f8'", [height, width]), values]);
  };
}

function describeParticles(scene: ParticleScene, size: Size): Partial<Extras> {
  const [results, layer] = [{ choices: scene.choices(size), warnings: scene.warningsAt(size) }, scene.particles];
  const { isPartial } = layer.summary;
  return { results, times: scene.times, finalWarnings: isPartial ? () => scene.warningsAt(size) : undefined };
}

/** A user's WGSL has no CPU version, so a software driver is better than nothing. */
export function withWgslRenderer<F extends RenderFlags>(flags: F, argument?: string): F {
  const hasWgsl = flags.input ? flags.step !== undefined : /\.wgsl$/i.test(argument ?? flags.scene ?? '');
  return hasWgsl && flags.renderer !== 'cpu' ? { ...flags, renderer: 'gpu' } : flags;
}

export async function drawCircles(argument: string | undefined, given: RenderFlags, usage: Usage): Promise<ExitStatus> {
  const flags = withPrintSize(given);
  // These fail now, and not after a long read.
  outputType(flags.out);
  if (!/\.npy$/i.test(flags.grid ?? '.npy')) throw inputError('--grid writes NAME.npy');
  const isCourseStyle = (argument ?? flags.bench ?? flags.file) !== undefined;
  const settled = withWgslRenderer(flags, argument);
  const { hooks, onOpen } = headStart(flags);

  async function draw(open: () => Promise<Renderer>): Promise<ExitStatus> {
    const scene = await chooseScene(argument, flags, usage, { ...hooks, renderer: open });
    const [layer] = scene.layers;
    const step = 'animation' in layer ? layer.animation?.wgsl : undefined;
    const about = 'choices' in scene ? describeParticles(scene, planFrames(scene, flags).size) : {};
    const saveResults = (await surfaceWriter(scene, flags, open)) ?? gridWriter(scene, flags, open);
    return drawScene(scene, settled, {
      saveResults,
      ...about,
      open,
      isCourseStyle,
      wgsl: typeof step === 'object' ? step.code : undefined,
    });
  }

  return withRenderer(settled, draw, onOpen);
}
