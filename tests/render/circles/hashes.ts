import { createHash } from 'node:crypto';
import { builtInScene, listScenes } from '../../../src/index.js';
import { drawImage } from '../../support/pictures.js';

export const HASHES_FILE = new URL('../../../fixtures/frame-hashes.json', import.meta.url);

/** Not square, and not a multiple of a tile. */
export const SMALL_FRAME = { width: 333, height: 250, start: 45 };

export const SCENE_NAMES = listScenes().map(({ name }) => name);

export async function frameHash(gpu, name, options) {
  const { pixels } = await drawImage(gpu, builtInScene(name), options);
  return createHash('sha256').update(pixels).digest('hex');
}
