import { dirname } from 'node:path';
import { lightMap } from '../compute/photons/light-map.js';
import type { OpticalScene } from '../compute/photons/optical-scene.js';
import { inputError } from '../core/errors.js';
import { Range } from '../core/range.js';
import type { Vector } from '../core/vector.js';
import { counted, shortNumber } from '../core/words.js';
import { makeFolder, writeWhole } from '../formats/files.js';
import { requireWritableFile } from '../formats/guards.js';
import { npyHeader } from '../formats/npy.js';
import { pickOptions } from '../options/option.js';
import { LIGHT_MAP_OPTIONS } from '../options/photons.js';
import type { PhotonFlags } from './commands.js';
import { EXIT, type ExitStatus } from './exit.js';
import { Progress } from './progress.js';
import { withRenderer } from './renderer.js';
import { notice, print } from './text.js';

/** What each of a light map's arrays adds to the name of its file, before .npy. */
const ENDINGS = {
  efficiency: '',
  error: '.error',
  channelEfficiency: '.channels',
  channelError: '.channels.error',
} as const;

export async function writeLightMap(path: string, scene: OpticalScene, flags: PhotonFlags): Promise<ExitStatus> {
  if (!/\.npy$/i.test(path)) throw inputError('--light-map writes NAME.npy');
  const files = Object.entries(ENDINGS)
    .slice(0, scene.world.channelCount > 0 ? 4 : 2)
    .map(([part, ending]) => [part as keyof typeof ENDINGS, path.replace(/\.npy$/i, `${ending}$&`)] as const);
  for (const [, file] of files) requireWritableFile(file);
  for (const warning of scene.warnings) notice(`warning: ${warning}`);
  const progress = flags.quiet ? undefined : new Progress(1, 'photons');
  const map = await withRenderer(flags, async (open) =>
    lightMap(await open(), scene, {
      ...pickOptions(LIGHT_MAP_OPTIONS, flags),
      onProgress: (done, all) => progress?.reach(done, all),
    }),
  ).finally(() => progress?.end());
  await makeFolder(dirname(path));
  for (const [part, file] of files)
    await writeWhole(file, [
      npyHeader("'<f4'", [...(part.startsWith('channel') ? [map.channels] : []), ...map.size.toReversed()]),
      map[part],
    ]);
  const { min, max } = new Range().add(map.efficiency);
  const spell = (values: Vector) => values.map((value) => shortNumber(value)).join();
  if (!flags.quiet)
    print(
      `${map.size.join('×')} places at --origin ${spell(map.origin)} --spacing ${spell(map.spacing)}, in mm\n${counted(map.photons, 'photon')} from each, of ${map.light}\nefficiency from ${shortNumber(min)} to ${shortNumber(max)} → ${files.map(([, file]) => file).join(', ')}`,
    );
  return EXIT.done;
}
