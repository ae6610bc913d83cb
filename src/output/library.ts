/** The library's way to write whatever the command can. */
import { inputError } from '../core/errors.js';
import type { Backend } from '../gpu/backend.js';
import { checkOptions } from '../options/check.js';
import { DRAW_OPTIONS, type FrameOptions } from '../options/frames.js';
import { OUTPUT_OPTIONS, RESULT_OPTIONS, type OutputOptions } from '../options/output.js';
import type { Scene } from '../scene/scene.js';
import type { Report } from './report.js';

export type WriteSceneOptions = Omit<OutputOptions & FrameOptions, 'out' | 'format'>;

/**
 * Writes a scene to `out`, which is a folder, a picture, a figure or a movie, as for --out. A failed check is in the
 * report.
 */
export async function writeScene(
  renderer: Backend,
  scene: Scene,
  out: string,
  given: WriteSceneOptions = {},
): Promise<Report> {
  const { format, ...options } = checkOptions(
    { ...DRAW_OPTIONS, ...OUTPUT_OPTIONS, ...RESULT_OPTIONS },
    { ...given, out },
  );
  if (format !== undefined) throw inputError('the name of the output decides its format');
  const [{ runScene }, { requireResultNames }] = await Promise.all([import('./run.js'), import('./results.js')]);
  await requireResultNames(options);
  // A scene that has no files cannot be told from another, so its frames are compared again when a run is resumed.
  const isKnown = 'fingerprint' in Object(scene) || options.shard !== undefined;
  return (await runScene(() => Promise.resolve(renderer), scene, options, { identity: isKnown || crypto.randomUUID() }))
    .report;
}
