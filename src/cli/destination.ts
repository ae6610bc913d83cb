/** Turns --out and -f into somewhere to write. */
import { dirname, extname, join, parse, resolve } from 'node:path';
import { inputError } from '../core/errors.js';
import type { Size } from '../core/image.js';
import { outputTarget } from '../formats/files.js';
import { frameNumber, framePath, pictureSink } from '../pipelines/output/pictures.js';
import type { Sink } from '../pipelines/output/sink.js';
import { shardPath, type Shard } from './shard.js';

export interface DestinationFlags {
  out?: string;
  file?: string;
  report?: string;
  html?: string | true;
  fps?: number;
  shard?: Shard;
  resume?: boolean;
  /** The commands' own files. */
  mesh?: string;
  hits?: string;
  channels?: string;
}

export interface Destination {
  readonly name: string;
  /** Set when the frames go into a folder as PNG files. */
  readonly folder?: string;
  readonly reportPath: string | undefined;
  readonly pagePath: string | undefined;
  readonly evidenceFolder: string;
  readonly open: () => Promise<Sink>;
}

export const DEFAULT_FPS = 30;

/** Names that a user surely means as a file, though Flurry cannot write one. */
const OTHER_FILES = /^\.(jpe?g|webp|avif|tiff?|bmp|ppm|exr|svg|pdf|mov|avi|mkv|m4v|mpe?g|html?)$/;

/** Empty for a folder. */
export function outputType(out = ''): string {
  const extension = /[\\/]$/.test(out) ? '' : extname(out).toLowerCase();
  if (OTHER_FILES.test(extension)) {
    throw inputError(`cannot write ${extension} files: --out takes a folder, or NAME.png, .apng, .mp4, .webm or .gif`);
  }
  return /^\.(a?png|mp4|webm|gif)$/.test(extension) ? extension.slice(1) : '';
}

function destinationOf(flags: DestinationFlags, size: Size, frames: number, isTransparent: boolean): Destination {
  const { out = 'out', file, report, html, fps = DEFAULT_FPS } = flags;
  const beside = (stem: string) => ({
    reportPath: report,
    pagePath: html === true ? `${stem}.html` : html,
    evidenceFolder: `${stem}_check`,
  });
  if (file !== undefined) {
    const open = () => pictureSink('ppm', (index) => `${file}_${frameNumber(index)}.ppm`);
    return { name: `${file}_*.ppm`, ...beside(file), open };
  }
  if (out === '') throw inputError('--out is empty');
  const type = outputType(out);
  const single = { name: out, ...beside(join(dirname(out), parse(out).name)) };
  const movie = { ...size, frames, fps };
  if (type === 'png') {
    if (frames > 1) throw inputError(`${out} holds one frame, not ${frames}: give a folder or a movie, or --frames 1`);
    return { ...single, open: () => pictureSink('png', () => out) };
  }
  if (type === 'apng')
    return { ...single, open: async () => (await import('../pipelines/output/apng.js')).apngSink(out, movie) };
  if (type === 'mp4' && isTransparent)
    throw inputError('MP4 cannot be transparent: use .webm, .apng or .gif, or a solid background');
  if (type === 'mp4' || type === 'webm' || type === 'gif') {
    return {
      ...single,
      open: async () => (await import('../pipelines/output/video.js')).videoSink(out, type, movie, isTransparent),
    };
  }
  return {
    name: join(out, '/'),
    folder: out,
    reportPath: report ?? join(out, 'report.json'),
    pagePath: html === true ? join(out, 'index.html') : html,
    evidenceFolder: join(out, 'check'),
    open: () => pictureSink('png', (index) => framePath(out, index)),
  };
}

function requireDistinctFiles(paths: readonly (string | undefined)[]): void {
  const taken = new Set<string>();
  for (const path of paths.filter((name) => name !== undefined)) {
    if (path === '') throw inputError("an output's name is empty");
    const target = resolve(outputTarget(path));
    if (taken.has(target)) throw inputError(`two outputs are both called ${path}`);
    taken.add(target);
  }
}

/** Touches nothing on disk until `open`. */
export function chooseDestination(
  flags: DestinationFlags,
  size: Size,
  frames: number,
  isTransparent: boolean,
): Destination {
  const { shard, resume, mesh, hits, channels } = flags;
  const destination = destinationOf(flags, size, frames, isTransparent);
  if ((shard ?? resume) && destination.folder === undefined)
    throw inputError(`${shard ? '--shard' : '--resume'} needs --out to be a folder`);
  const [reportPath, pagePath, ...tables] = [destination.reportPath, destination.pagePath, hits, channels].map((path) =>
    shardPath(path, shard),
  );
  requireDistinctFiles([
    destination.folder === undefined ? destination.name : undefined,
    reportPath,
    pagePath,
    mesh,
    ...tables,
  ]);
  return { ...destination, reportPath, pagePath };
}
