/** MP4, WebM and GIF, by piping raw frames to ffmpeg. */
import { execFile, spawn } from 'node:child_process';
import { dirname, resolve } from 'node:path';
import { promisify } from 'node:util';
import { awaitedLater, messageOf, systemError } from '../core/errors.js';
import { makeFolder, PendingFile } from '../formats/files.js';
import type { Movie, Sink } from './sink.js';

export type VideoType = 'mp4' | 'webm' | 'gif';

const ENCODERS = { mp4: 'libx264', webm: 'libvpx-vp9', gif: 'gif' };
const MAX_ERROR_LENGTH = 2000;

/** Players assume BT.709, and ffmpeg would otherwise convert with BT.601 and shift every colour. */
const TO_709 =
  'scale=flags=bicubic+accurate_rnd+bitexact:out_color_matrix=bt709:out_range=tv,setparams=color_primaries=bt709:color_trc=iec61966-2-1';
/** The colour tags as flags. Older versions of ffmpeg take them from here, and newer ones from the filter. */
const TAGS_709 = '-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1';

/**
 * Flags that make the same frames give the same file: no random ids or version strings, and no dependence on the cores.
 */
const REPEATABLE = '-fflags +bitexact -flags:v +bitexact -threads 16';

function encoding(type: VideoType, { width, height }: Movie, isTransparent: boolean): string {
  if (type === 'webm') {
    return `-vf ${TO_709} -pix_fmt ${isTransparent ? 'yuva420p' : 'yuv420p'} ${TAGS_709} -crf 24 -b:v 0 -row-mt 1 -cpu-used 4`;
  }
  if (type === 'gif') {
    // Each frame gets a palette, since one for the whole movie would hold every frame in memory until the end.
    return '-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4 -loop 0';
  }
  // H.264 in 4:2:0 needs even sides, so an odd one repeats its last pixels.
  const even = `pad=${width + (width % 2)}:${height + (height % 2)},fillborders=right=${width % 2}:bottom=${height % 2}:mode=smear`;
  return `-vf ${even},${TO_709} -pix_fmt yuv420p ${TAGS_709} -crf 18 -preset fast -x264-params cpu-independent=1 -movflags +faststart`;
}

async function requireEncoder(type: VideoType): Promise<void> {
  const instead = 'NAME.apng needs no other program';
  const { stdout } = await promisify(execFile)('ffmpeg', ['-hide_banner', '-encoders']).catch((error: unknown) => {
    const isAbsent = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw systemError(
      isAbsent
        ? `.${type} files need ffmpeg on the PATH (apt install ffmpeg); ${instead}`
        : `ffmpeg does not run: ${messageOf(error).trim()}`,
    );
  });
  if (!stdout.includes(` ${ENCODERS[type]} `))
    throw systemError(`this ffmpeg has no ${ENCODERS[type]} encoder; ${instead}`);
}

export async function videoSink(path: string, type: VideoType, movie: Movie, isTransparent: boolean): Promise<Sink> {
  await requireEncoder(type);
  await makeFolder(dirname(path));
  const file = new PendingFile(path);
  await (await file.open()).close();
  const input = `-hide_banner -loglevel error -y -f rawvideo -pix_fmt rgba -s ${movie.width}x${movie.height} -r ${movie.fps} -i pipe:0`;
  const options =
    `${input} -c:v ${ENCODERS[type]} ${encoding(type, movie, isTransparent)} ${REPEATABLE} -f ${type}`.split(' ');
  // The prefix keeps any name from being taken for an option or a protocol.
  const ffmpeg = spawn('ffmpeg', [...options, `file:${resolve(file.temporary)}`], {
    stdio: ['pipe', 'ignore', 'pipe'],
  });
  const stop = () => ffmpeg.kill('SIGKILL');
  process.prependListener('exit', stop);

  let complaints = '';
  ffmpeg.stderr.on('data', (text: Buffer) => (complaints = (complaints + text.toString()).slice(-MAX_ERROR_LENGTH)));
  // A broken pipe only says that ffmpeg has gone; its exit says why.
  ffmpeg.stdin.on('error', () => undefined);
  const ended = awaitedLater(
    new Promise<void>((succeed, fail) => {
      ffmpeg.on('error', (error) => fail(systemError(`cannot run ffmpeg: ${error.message}`)));
      ffmpeg.on('close', (status, signal) => {
        process.off('exit', stop);
        // ffmpeg can report a full disk and still exit with 0.
        if (status === 0 && ffmpeg.stdin.writableFinished && !/error|no space/i.test(complaints)) succeed();
        else
          fail(
            systemError(
              `ffmpeg failed (${signal ?? `exit status ${status}`})${complaints && `:\n${complaints.trim()}`}`,
            ),
          );
      });
    }),
  );

  return {
    format: 'rgba',
    concurrency: 2,
    async write({ data }) {
      if (await new Promise((done) => ffmpeg.stdin.write(data, done))) await ended;
    },
    async finish() {
      ffmpeg.stdin.end();
      await ended;
      await file.commit();
    },
    async abandon() {
      stop();
      await ended.catch(() => undefined);
      await file.discard();
    },
  };
}
