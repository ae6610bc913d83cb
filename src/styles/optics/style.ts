/** An optical scene's solids, sources and detectors. */
import { readText } from '../../formats/files.js';
import { PAINT_OPTIONS } from '../../options/particles.js';
import type { Style } from '../style.js';

/** A table's JSON is a list or has columns, and an optical scene's has these keys. */
async function isOpticalScene(input: unknown): Promise<boolean> {
  const [path] = [input].flat();
  if (typeof path !== 'string' || !/\.json$/i.test(path)) return false;
  const text = await readText(path).catch(() => '');
  return text.trimStart().startsWith('{') && ['solids', 'sources'].every((key) => text.includes(`"${key}"`));
}

export const OPTICS: Style = {
  names: ['optics'],
  heading: 'Optical scenes',
  options: { alpha: PAINT_OPTIONS.alpha },
  claim: async ({ style, input }) =>
    (style ?? ((await isOpticalScene(input)) && 'optics')) === 'optics' ? [{}] : undefined,
  load: () => import('./open.js'),
};
