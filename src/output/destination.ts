/** Turns --out and -f into somewhere to write. */
import { dirname, extname, join, parse } from 'node:path';
import { inputError } from '../core/errors.js';
import type { Size } from '../core/image.js';
import { requireWritableFile, requireWritableFolder } from '../formats/guards.js';
import { writeOut } from '../formats/stdout.js';
import { withDefaults } from '../options/option.js';
import { OUTPUT_OPTIONS, type OutputOptions } from '../options/output.js';
import { inchesOf, PICTURE_OPTIONS, type SceneOptions } from '../options/scene.js';
import { isTransparent, WHITE_BACKGROUND, type Background } from '../scene/background.js';
import { requireOwn } from './default-reports.js';
import { folderSink, frameNumber, pictureSink } from './pictures.js';
import { shardPath } from './shard.js';
import type { Sink } from './sink.js';

export interface Destination {
  readonly name: string;
  /** The folder, if the frames go into one as PNG files. */
  readonly folder?: string;
  /** Whether the format is a vector one, which draws the overlay itself. */
  readonly isVector?: boolean;
  readonly reportPath: string | undefined;
  readonly pagePath: string | undefined;
  /** The page's default path, at which an earlier run may have left one. */
  readonly usualPagePath: string;
  readonly evidenceFolder: string;
  /** Opens the sink. `run` is the digest that frames in a folder are stamped with. */
  readonly open: (run: string) => Promise<Sink>;
}

export interface DestinationOptions extends OutputOptions, Pick<SceneOptions, 'printSize' | 'dpi'> {
  /** The course's prefix for PPM files. */
  readonly file?: string;
  /** A command's own files, of which each shard writes one. */
  readonly tables?: readonly (string | undefined)[];
}

const MAX_GIF_FPS = 50;

/** Names that a user surely means as a file, though Flurry cannot write one. */
const OTHER_FILES =
  /^\.(jpe?g|webp|avif|tiff?|bmp|ppm|exr|eps|mov|avi|mkv|m4v|mpe?g|html?|ply|stl|obj|glb|csv|npy|json)$/;

/** Returns the format that --out names, or '' for a folder. Throws for a kind of file that Flurry cannot write. */
export function outputType(out = ''): string {
  const extension = /[\\/]$/.test(out) ? '' : extname(out).toLowerCase();
  if (OTHER_FILES.test(extension)) {
    throw inputError(
      `cannot write ${extension} files: --out takes a folder, or NAME.png, .svg, .pdf, .apng, .mp4, .webm or .gif`,
    );
  }
  return /^\.(a?png|svg|pdf|mp4|webm|gif)$/.test(extension) ? extension.slice(1) : '';
}

function destinationOf(flags: DestinationOptions, size: Size, frames: number, background: Background): Destination {
  const { file, printSize, dpi = PICTURE_OPTIONS.dpi.default } = flags;
  const isClear = isTransparent(background);
  const { out, report, html, fps } = withDefaults(OUTPUT_OPTIONS, flags);
  const beside = (stem: string) => ({
    reportPath: report,
    pagePath: html === true ? `${stem}.html` : html || undefined,
    usualPagePath: `${stem}.html`,
    evidenceFolder: `${stem}_check`,
  });
  if (file !== undefined) {
    const open = () => pictureSink('ppm', (index) => `${file}_${frameNumber(index)}.ppm`);
    return { name: `${file}_*.ppm`, ...beside(file), open };
  }
  if (out === '') throw inputError('--out is empty');
  const type = out === '-' ? 'png' : outputType(out);
  const single = { name: out, ...beside(join(dirname(out), parse(out).name)) };
  const movie = { ...size, frames, fps: type === 'gif' ? Math.min(fps, MAX_GIF_FPS) : fps };
  if (frames > 1 && /^(png|svg|pdf)$/.test(type))
    throw inputError(`${out} holds one frame, not ${frames}: give a folder or a movie, or --frames 1`);
  if (type === 'svg' || type === 'pdf') {
    const inches = printSize === undefined ? size.width / dpi : inchesOf(printSize).width;
    return {
      ...single,
      isVector: true,
      open: async () => (await import('./figures/sink.js')).figureSink(type, out, inches, background),
    };
  }
  if (type === 'png') {
    const pixelsPerInch = printSize === undefined ? undefined : size.width / inchesOf(printSize).width;
    if (out !== '-') return { ...single, open: () => pictureSink('png', () => out, pixelsPerInch) };
    if (process.stdout.isTTY) throw inputError('--out - writes a PNG to stdout, which is a terminal: redirect it');
    const sink: Sink = { format: 'png', concurrency: 1, write: ({ data }) => Promise.resolve(data).then(writeOut) };
    return { name: 'stdout', ...beside('stdout'), open: () => Promise.resolve(sink) };
  }
  if (type === 'apng') return { ...single, open: async () => (await import('./apng.js')).apngSink(out, movie) };
  if (type === 'mp4' && isClear)
    throw inputError('MP4 cannot be transparent: use .webm, .apng or .gif, or a solid background');
  if (type === 'mp4' || type === 'webm' || type === 'gif') {
    return {
      ...single,
      open: async () => (await import('./video.js')).videoSink(out, type, movie, isClear),
    };
  }
  return {
    name: join(out, '/'),
    folder: out,
    reportPath: report ?? join(out, 'report.json'),
    pagePath: html === true ? join(out, 'index.html') : html || undefined,
    usualPagePath: join(out, 'index.html'),
    evidenceFolder: join(out, 'check'),
    open: (run) => folderSink(out, run),
  };
}

function requireDistinctFiles(paths: readonly (string | undefined)[]): void {
  const taken = new Set<string>();
  for (const path of paths.filter((name) => name !== undefined)) {
    const target = requireWritableFile(path);
    if (taken.has(target)) throw inputError(`two outputs are both called ${path}`);
    taken.add(target);
  }
}

/** Chooses where a run's files go, and throws if they cannot go there. Nothing is written until `open` is called. */
export function chooseDestination(
  flags: DestinationOptions,
  size: Size,
  frames: number,
  background = WHITE_BACKGROUND,
): Destination {
  const { shard, resume, mesh, grid, saveScene } = flags;
  const destination = destinationOf(flags, size, frames, background);
  if ((shard ?? resume) && destination.folder === undefined)
    throw inputError(`${shard ? '--shard' : '--resume'} needs --out to be a folder`);
  const [reportPath, pagePath, ...tables] = [destination.reportPath, destination.pagePath, ...(flags.tables ?? [])].map(
    (path) => shardPath(path, shard),
  );
  if (destination.folder !== undefined) requireWritableFolder(destination.folder);
  if (reportPath !== undefined && flags.report === undefined) requireOwn(reportPath, '--report');
  if (pagePath !== undefined && flags.html === true) requireOwn(pagePath, '--html');
  requireDistinctFiles([
    destination.folder === undefined && flags.out !== '-' ? destination.name : undefined,
    reportPath,
    pagePath,
    mesh,
    grid,
    saveScene,
    ...tables,
  ]);
  return { ...destination, reportPath, pagePath };
}
