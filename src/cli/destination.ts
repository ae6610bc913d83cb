/** Turns --out and -f into somewhere to write. */
import { dirname, extname, join, parse } from 'node:path';
import { inputError } from '../core/errors.js';
import { frameNumber, framePath, pictureSink } from '../pipelines/output/pictures.js';
import type { Sink } from '../pipelines/output/sink.js';

export interface DestinationFlags {
  out?: string;
  file?: string;
  report?: string;
}

export interface Destination {
  readonly name: string;
  readonly reportPath: string | undefined;
  readonly evidenceFolder: string;
  readonly open: () => Promise<Sink>;
}

/** Names that a user surely means as a file, though Flurry cannot write one. */
const OTHER_PICTURES = /^\.(jpe?g|webp|avif|tiff?|bmp|ppm|exr|svg|pdf|mov|avi|mkv)$/;

/** Touches nothing on disk until `open`. */
export function chooseDestination({ out = 'out', file, report }: DestinationFlags, frames: number): Destination {
  if (file !== undefined) {
    const open = () => pictureSink('ppm', (index) => `${file}_${frameNumber(index)}.ppm`);
    return { name: `${file}_*.ppm`, reportPath: report, evidenceFolder: `${file}_check`, open };
  }
  if (out === '') throw inputError('--out is empty');
  const extension = /[\\/]$/.test(out) ? '' : extname(out).toLowerCase();
  const single = { name: out, reportPath: report, evidenceFolder: join(dirname(out), `${parse(out).name}_check`) };
  if (extension === '.png') {
    if (frames > 1) throw inputError(`${out} holds one frame, not ${frames}: give a folder, or --frames 1`);
    return { ...single, open: () => pictureSink('png', () => out) };
  }
  if (OTHER_PICTURES.test(extension))
    throw inputError(`cannot write ${extension} files: --out takes a folder or NAME.png`);
  return {
    name: join(out, '/'),
    reportPath: report ?? join(out, 'report.json'),
    evidenceFolder: join(out, 'check'),
    open: () => pictureSink('png', (index) => framePath(out, index)),
  };
}
