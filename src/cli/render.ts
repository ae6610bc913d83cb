/** The default command, which draws any scene; and `render isosurface`, which is that with other defaults. */
import { inputError } from '../core/errors.js';
import { closestName } from '../core/suggest.js';
import { timed } from '../core/timeline.js';
import { isWgsl } from '../options/scene.js';
import { outputType } from '../output/destination.js';
import { meshesOf, requireResultNames } from '../output/results.js';
import { runScene, type Extras } from '../output/run.js';
import type { Renderer } from '../render/renderer.js';
import type { Part } from '../resolve/check.js';
import { describeFlags, isSceneFile, partsIn } from '../resolve/flags.js';
import { resolveScene } from '../resolve/resolve.js';
import { SCENES } from '../scene/circles/built-in/catalog.js';
import type { Scene } from '../scene/scene.js';
import { Sources, type BuildHooks } from '../scene/sources.js';
import type { RenderFlags } from './commands.js';
import { narrated, runOptionsOf, printOutcome } from './draw.js';
import type { ExitStatus } from './exit.js';
import { headStart } from './head-start.js';
import { whileReading } from './progress.js';
import { withRenderer } from './renderer.js';
import { print } from './text.js';

/** Asks for any adapter, even a software driver, if the scene has a user's WGSL, which the CPU cannot run. */
export function withWgslRenderer<F extends RenderFlags>(flags: F, description: Part): F {
  const hasWgsl = partsIn(description).some(({ keys }) => keys.step !== undefined || isWgsl(keys.scene));
  return hasWgsl && flags.renderer !== 'cpu' ? { ...flags, renderer: 'gpu', hasUserCode: true } : flags;
}

export function sceneFor(description: Part, flags: RenderFlags, hooks: BuildHooks): Promise<Scene> {
  return whileReading(flags, (onRead) =>
    timed('run', 'read and resolve', () => resolveScene(description, new Sources({ ...hooks, onRead }))),
  );
}

function surfaceMeasures(scene: Scene, open: () => Promise<Renderer>, path?: string): Extras['saveResults'] {
  if (!scene.panels.some(({ layers }) => layers.some(({ layer }) => layer.isMeasured))) return undefined;
  return async (frame) =>
    (await import('./meshes.js')).measureSurfaces(await meshesOf(await open(), scene, frame), path);
}

async function draw(given: RenderFlags, isCourseStyle = false): Promise<ExitStatus> {
  // The outputs' names are checked first, so that a wrong one does not fail after a long read.
  outputType(given.out);
  await requireResultNames(given);
  const description = await describeFlags({ ...given, ...given.bench });
  const flags = withWgslRenderer(given, description);
  const { hooks, end, ...earlyWork } = headStart({ ...flags, ...description.keys });

  async function drawWith(open: () => Promise<Renderer>): Promise<ExitStatus> {
    const scene = await sceneFor(description, flags, { ...hooks, renderer: open });
    const saveResults = surfaceMeasures(scene, open, flags.mesh);
    const outcome = await narrated(flags, (listener) =>
      runScene(open, scene, runOptionsOf(flags), { ...listener, saveResults }),
    );
    const { mesh } = outcome.report;
    if (mesh && !flags.quiet) print((await import('./meshes.js')).describeSurfaces(mesh, flags.mesh));
    return printOutcome(outcome, flags, isCourseStyle);
  }

  return withRenderer(flags, (open) => drawWith(open).finally(end), earlyWork);
}

/** Runs the default command. `argument` is a scene that was named with no flag before it. */
export function render(
  argument: string | undefined,
  flags: RenderFlags,
  commands: readonly string[],
): Promise<ExitStatus> {
  const named = [argument, flags.scene, isSceneFile(argument ?? flags.scene) ? undefined : flags.input?.[0]].filter(
    (name) => name !== undefined,
  );
  if (named.length > 1) throw inputError(`two things to draw were given: ${named[0]} and ${named[1]}`);
  const scene = argument ?? flags.scene;
  const isFile = isSceneFile(scene) || isWgsl(scene);
  if (scene !== undefined && !isFile) {
    const closest = closestName(scene, [...SCENES.map(({ name }) => name), ...commands]);
    if (argument !== undefined && commands.includes(closest))
      throw inputError(`there is no command or scene called "${scene}". Did you mean ${closest}?`);
    if (!closest && /[./\\]/.test(scene)) throw inputError(`"${scene}" is not a scene; a file goes after --input`);
  }
  // The course's scripts name a built-in scene as the argument, or give -b or -f.
  const namesBuiltInScene = argument !== undefined && !isFile;
  const isCourseStyle = namesBuiltInScene || flags.bench !== undefined || flags.file !== undefined;
  return draw({ ...flags, scene }, isCourseStyle);
}

/** Runs `render isosurface`, whose frames orbit the surface. */
export function isosurface(flags: RenderFlags): Promise<ExitStatus> {
  const { start = 0, frames = 1, stride = 1, input, scene, layers, iso } = flags;
  if ((input ?? scene ?? layers) === undefined)
    throw inputError('say what to mesh, such as --input head.nii.gz or --scene gyroid');
  if (start < 0) throw inputError('these frames have no last one to count back from: give --start from 0 up');
  // An isosurface is drawn as a solid, so either word names its style.
  if (flags.style !== undefined && flags.style !== 'isosurface' && flags.style !== 'solid')
    throw inputError('this command draws isosurfaces: for another --style, leave out the word isosurface');
  const hasFrames = start + frames * stride > 1;
  if (!hasFrames && typeof iso === 'object' && !Array.isArray(iso))
    throw inputError('a sweep of the isovalue needs --frames');
  return draw({ ...(hasFrames && { orbit: true, frames }), ...flags, style: 'isosurface' });
}
