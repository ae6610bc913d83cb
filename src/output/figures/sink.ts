import { dirname } from 'node:path';
import { crop, type Area } from '../../core/image.js';
import { spans } from '../../core/math.js';
import { makeFolder, writeWhole } from '../../formats/files.js';
import { encodeFrame } from '../../render/png/zlib-encoder.js';
import type { Background } from '../../scene/background.js';
import type { Sink } from '../sink.js';

/** XML parsers refuse an attribute of over 10 MB. */
const MOST_SVG_PICTURE_BYTES = 4e6;

/**
 * Cuts a plot into strips that fit an attribute. Opaque strips overlap by a row, so that no seam shows between them.
 */
function stripsOf(area: Area, bytes: number, isOpaque: boolean): Area[] {
  if (bytes <= MOST_SVG_PICTURE_BYTES) return [area];
  const { x, y, width, height } = area;
  const rows = Math.max(1, Math.floor(MOST_SVG_PICTURE_BYTES / (4 * width)));
  return spans(height, rows).map(({ first, count }) => ({
    x,
    y: y + first,
    width,
    height: Math.min(count + Number(isOpaque), height - first),
  }));
}

/** Opens a sink that writes one frame as a figure `inches` wide. */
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
    async write({ width, height, data, figure = { areas: [{ x: 0, y: 0, width, height }], marks: [], names: [] } }) {
      const encoded = (area: Area) => ({
        ...area,
        png: encodeFrame.run(crop({ width, height, pixels: data }, area), background[3] < 1, 'best'),
      });
      const pictures = figure.areas
        .map(encoded)
        .flatMap((whole) =>
          type === 'svg'
            ? stripsOf(whole, whole.png.length, background[3] === 1).map((strip) =>
                strip === whole ? whole : encoded(strip),
              )
            : whole,
        );
      const points = { width: 72 * inches, height: (72 * inches * height) / width };
      await writeWhole(path, await encode({ ...figure, width, height, points, pictures, background }));
    },
  };
}
