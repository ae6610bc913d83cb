import type { IsosurfaceOptions } from '../../options/isosurface.js';
import type { Tracks } from '../../scene/motion.js';
import type { Sources } from '../../scene/sources.js';
import { finished, type Draft } from '../style.js';
import { openVolume } from '../volumes.js';
import { isosurfaceLayer } from './layer.js';

export async function open(options: IsosurfaceOptions, sources: Sources, tracks: Tracks): Promise<Draft> {
  const began = performance.now();
  const { name, volume } = await openVolume(options, sources);
  return finished({ ...isosurfaceLayer(volume, options, tracks), name, times: { read: performance.now() - began } });
}
