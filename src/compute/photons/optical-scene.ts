import { basename, dirname, resolve } from 'node:path';
import { FlurryError, inputError, messageOf } from '../../core/errors.js';
import { Range } from '../../core/range.js';
import { didYouMean } from '../../core/suggest.js';
import { readText } from '../../formats/files.js';
import { doubtsAbout } from './doubts.js';
import { parseScene, blamingPath } from './parse.js';
import { OPTICAL_SCENES } from './scenes.js';
import { isDrawn, type OpticalSceneFile } from './schema.js';
import { SourceTable } from './source-table.js';
import { buildWorld, type World } from './world.js';

/** A checked scene with its meshes loaded. It can be run any number of times, on any renderer. */
export interface OpticalScene {
  readonly name: string;
  readonly triangles: number;
  /** Warnings of what is probably a mistake in the scene. */
  readonly warnings: readonly string[];
  /** @internal */
  readonly world: World;
  /** @internal The scene's tables of photons and of steps. */
  readonly tables: readonly SourceTable[];
}

/** Loads a scene from the contents of a scene file. The files that it names are found from `folder`. */
export async function opticalScene(file: OpticalSceneFile, { folder = '.' } = {}): Promise<OpticalScene> {
  return loadScene(file, folder, 'photons');
}

/** Loads a scene, which is called `name` if it has no name of its own. */
async function loadScene(file: OpticalSceneFile, folder: string, name: string): Promise<OpticalScene> {
  const warnings: string[] = [];
  const scene = parseScene(file);
  const tables = [] as SourceTable[];
  for (const [i, source] of scene.sources.entries())
    if (!isDrawn(source))
      tables.push(
        await blamingPath(
          ['sources', i, 'file'],
          SourceTable.open(source, i, resolve(folder, source.file), (warning) => warnings.push(warning)),
        ),
      );
  const world = await buildWorld(
    scene,
    folder,
    tables.reduce((all, { times }) => all.join(times), new Range()),
  );
  let doubts: string[] | undefined;
  return {
    name: world.scene.name ?? name,
    triangles: world.solids.length,
    // The checks run on demand, so that a command can first set its threads to work.
    get warnings() {
      return [...warnings, ...(doubts ??= doubtsAbout(world))];
    },
    world,
    tables,
  };
}

/** @internal */
export function builtInSceneFile(name: string): OpticalSceneFile {
  const scene = OPTICAL_SCENES.find((known) => known.name.replace('-', '') === name.toLowerCase().replace(/[-_]/g, ''));
  if (scene) return { name: scene.name, ...scene.file() };
  const names = OPTICAL_SCENES.map((known) => known.name);
  throw inputError(
    `there is no optical scene called "${name}".${didYouMean(name, names)} They are: ${names.join(', ')}.`,
  );
}

/** Loads a built-in scene: prism, caustic, integrating-sphere or detector. */
export async function builtInOpticalScene(name: string): Promise<OpticalScene> {
  return opticalScene(builtInSceneFile(name));
}

export async function readOpticalScene(path: string): Promise<OpticalScene> {
  const text = await readText(path);
  try {
    return await loadScene(JSON.parse(text) as OpticalSceneFile, dirname(path), basename(path));
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof FlurryError)) throw error;
    const asLine = (_: string, position: string) => `at line ${text.slice(0, Number(position)).split('\n').length}`;
    throw inputError(
      messageOf(error)
        .replace(/at position (\d+).*/, asLine)
        .replace(/^/gm, () => `${path}: `),
      error,
    );
  }
}
