import { dirname } from 'node:path';
import { crop } from '../../core/image.js';
import { makeFolder, writeWhole } from '../../formats/files.js';
import { encodeFrame } from '../../render/png/zlib-encoder.js';
import type { Background } from '../../scene/background.js';
import type { Sink } from '../sink.js';

/** `inches` is the figure's width. */
export async function figureSink(
  type: 'svg' | 'pdf',
  path: string,
  inches: number,
  { bottom: background }: Background,
): Promise<Sink> {
  const [{ encode }] = await Promise.all([
    type === 'svg' ? import('./svg.js') : import('./pdf.js'),
    makeFolder(dirname(path)),
  ]);
  return {
    format: 'rgba',
    concurrency: 1,
    async write({ width, height, data, figure = { area: { x: 0, y: 0, width, height }, marks: [], names: [] } }) {
      const png = encodeFrame.run(crop({ width, height, pixels: data }, figure.area), background[3] < 1, 'best');
      const points = { width: 72 * inches, height: (72 * inches * height) / width };
      await writeWhole(path, await encode({ ...figure, width, height, points, png, background }));
    },
  };
}
