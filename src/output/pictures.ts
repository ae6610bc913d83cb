import { dirname, join } from 'node:path';
import { makeFolder, writeWhole } from '../formats/files.js';
import { encodePpm } from '../formats/pictures/ppm.js';
import { withResolution } from '../render/png/container.js';
import { recycleFile } from '../render/png/spare-files.js';
import type { Sink } from './sink.js';
import { stampOf, withStamp } from './stamp.js';

/** Twice the number of Node's file threads, since a write also waits for the main thread between its calls. */
const WRITES_AT_ONCE = 8;

export function frameNumber(index: number): string {
  return String(index).padStart(4, '0');
}

export function framePath(folder: string, index: number): string {
  return join(folder, `frame_${frameNumber(index)}.png`);
}

/** Opens a sink that writes a stamped PNG file for each frame. */
export async function folderSink(folder: string, run: string): Promise<Sink> {
  await makeFolder(folder);
  return {
    format: 'png',
    concurrency: WRITES_AT_ONCE,
    async write({ index, data }) {
      await writeWhole(framePath(folder, index), withStamp(data, stampOf(run, index)));
      recycleFile(data);
    },
  };
}

/** Opens a sink that writes a PNG or PPM file for each frame, all in one folder. A PNG file can state its size on paper. */
export async function pictureSink(
  type: 'png' | 'ppm',
  pathOf: (index: number) => string,
  pixelsPerInch?: number,
): Promise<Sink> {
  await makeFolder(dirname(pathOf(0)));
  return {
    format: type === 'png' ? 'png' : 'rgba',
    concurrency: WRITES_AT_ONCE,
    async write({ index, width, height, data }) {
      const file = type === 'png' ? data : encodePpm({ width, height, pixels: data });
      await writeWhole(pathOf(index), pixelsPerInch ? withResolution(file, pixelsPerInch) : file);
      recycleFile(data);
    },
  };
}
