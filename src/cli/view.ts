import { once } from 'node:events';
import { resolve } from 'node:path';
import { FIELDS, findScalarField } from '../compute/isosurface/fields.js';
import { gridOf, isovalueFor } from '../compute/isosurface/volume-grid.js';
import { inputError } from '../core/errors.js';
import { valueRange } from '../data/volume.js';
import { resolveInputs } from '../formats/inputs.js';
import { startThreadsFor } from '../formats/large.js';
import type { VolumeFile } from '../formats/volumes/samples.js';
import { looksLikeVolume } from '../formats/volumes/volume.js';
import {
  FRAME_FLAGS,
  ISOSURFACE_FLAGS,
  OUTPUT_FLAGS,
  PARTICLE_FLAGS,
  SOURCE_FLAGS,
  TABLE_FLAGS,
  VIEWED_VOLUME_FLAGS,
  type IsosurfaceFlags,
  type ViewerFlags,
} from '../options/commands.js';
import { flagOf, type Options } from '../options/option.js';
import { TEXT } from '../options/types.js';
import type { Renderer } from '../render/renderer.js';
import { serveViewer } from '../viewer/server.js';
import { PARTICLE_CONTROLS, VOLUME_CONTROLS, type Subject } from '../viewer/subject.js';
import { hasBrowser, openBrowser, tunnelAdvice } from './browser.js';
import { chooseScene, withWgslRenderer } from './circles.js';
import { withPrintSize } from './destination.js';
import { framesSpanned } from './draw.js';
import { EXIT, type ExitStatus } from './exit.js';
import { withRenderer } from './renderer.js';
import { notice, print } from './text.js';
import { chooseVolume, volumeScene } from './volume-scene.js';

const ANIMATED_VOLUME_FRAMES = 240;

/** So that the copied command works in any folder. */
function withWholePaths(flags: ViewerFlags): ViewerFlags {
  const whole = (path: string) => (path === '-' ? path : resolve(path));
  const { input, topology, step, scene, with: meshes } = flags;
  return {
    ...flags,
    input: input?.map(whole),
    topology: topology && whole(topology as string),
    step: step && whole(step),
    scene: scene && /\.wgsl$/i.test(scene) ? whole(scene) : scene,
    with: meshes && [meshes].flat().map(whole),
  };
}

async function isVolume(flags: ViewerFlags, typed: readonly string[]): Promise<boolean> {
  const { scene, input, x, concat, format } = flags;
  if (typed.some((name) => name in VIEWED_VOLUME_FLAGS) || FIELDS.some(({ name }) => name === scene?.toLowerCase()))
    return true;
  return (
    input?.length === 1 &&
    x === undefined &&
    !concat &&
    looksLikeVolume(await resolveInputs(input, { takesFolder: true }), format)
  );
}

async function volumeSubject(given: ViewerFlags, typed: readonly string[], renderer: Renderer): Promise<Subject> {
  const options: Options = { ...ISOSURFACE_FLAGS, ...FRAME_FLAGS, out: OUTPUT_FLAGS.out };
  const stray = typed.find((name) => name in { ...TABLE_FLAGS, ...PARTICLE_FLAGS } && !(name in options));
  if (stray) throw inputError(`${flagOf(stray, { type: TEXT })} is for particles, and this is a volume`);
  const own = { ...given, input: given.input?.[0], orbit: false } as IsosurfaceFlags;
  if (Array.isArray(own.iso)) throw inputError('the viewer has a slider for the isovalue, and takes no sweep');
  const volume = await chooseVolume(own);
  const field = 'builtIn' in volume ? findScalarField(volume.builtIn) : undefined;
  let last: Awaited<ReturnType<typeof volumeScene>> | undefined;
  return {
    words: ['render', 'isosurface'],
    options,
    flags: { ...own, iso: own.labels ? undefined : (own.iso ?? isovalueFor(gridOf(volume), undefined)) },
    groups: {
      ...VOLUME_CONTROLS,
      Surface: VOLUME_CONTROLS.Surface.map((name) => (name === 'iso' && own.labels ? 'labels' : name)),
    },
    ranges: { iso: field?.range ?? valueRange((volume as VolumeFile).samples) },
    frames: field?.isAnimated ? ANIMATED_VOLUME_FRAMES : 1,
    hasDrafts: true,
    keyOf: (frame) => field?.isAnimated && frame,
    async build(flags, frame, isDraft) {
      last = await volumeScene(
        volume,
        { ...flags, start: field?.isAnimated ? frame : 0, frames: 1 },
        renderer,
        isDraft ? last?.mesh : undefined,
      );
      return last.scene;
    },
  };
}

function particleSubject(flags: ViewerFlags, typed: readonly string[], renderer: Renderer): Subject {
  const orbit = flags.orbit === true && flags.frames && (flags.start ?? 0) >= 0 ? framesSpanned(flags) : flags.orbit;
  return {
    words: ['render'],
    options: { ...SOURCE_FLAGS, ...TABLE_FLAGS, ...PARTICLE_FLAGS, ...FRAME_FLAGS, out: OUTPUT_FLAGS.out },
    flags: { ...flags, orbit },
    groups: flags.input ? PARTICLE_CONTROLS : {},
    build: (own) => chooseScene(undefined, own, { commands: [], typed }, { renderer: () => Promise.resolve(renderer) }),
  };
}

export async function view(given: ViewerFlags, typed: readonly string[]): Promise<ExitStatus> {
  const flags = withWgslRenderer(withWholePaths(withPrintSize({ ...given, check: undefined })));
  startThreadsFor(flags.input ?? []);
  return withRenderer(flags, async (open) => {
    const renderer = await open();
    const subject = (await isVolume(flags, typed))
      ? await volumeSubject(flags, typed, renderer)
      : particleSubject(flags, typed, renderer);
    const server = await serveViewer(subject, renderer, flags.port ?? 0);
    const signals = ['SIGINT', 'SIGTERM'] as const;
    for (const signal of signals) process.removeAllListeners(signal);
    const stopping = Promise.race(signals.map((signal) => once(process, signal)));
    print(server.url.href);
    if (!hasBrowser()) notice(tunnelAdvice(server.url));
    else if (flags.open !== false) openBrowser(server.url, () => notice(tunnelAdvice(server.url)));
    notice('Ctrl-C ends it.');
    await stopping;
    await server.close();
    return EXIT.done;
  });
}
