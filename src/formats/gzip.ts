/** A gzip stream's unpacked bytes by offset. Going forwards is cheap; going back starts again from the front. */
import { finished } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { inputError, messageOf } from '../core/errors.js';
import { sum } from '../core/math.js';

/** Deflate expands at most about a thousand times, so this bounds what one step can unpack. */
const PACKED_STEP_BYTES = 2 ** 15;
/** Real tables shrink to a third or a tenth. Past this much text, a far higher ratio is a bomb. */
const BOMB = { bytes: 2 ** 25, ratio: 200 };
const MAX_CURSORS = 16;

interface Cursor {
  readonly owner: Gzip;
  readonly chunks: AsyncGenerator<Buffer>;
  chunk: Buffer;
  start: number;
}

/** Places in any stream where reading has stopped, the most recent last. A series may have thousands of files. */
const cursors: Cursor[] = [];

export class Gzip {
  /** The stream stops before its own end. Known once everything has been read. */
  isCutShort = false;
  private farthest = { stored: 0, unpacked: 0 };
  private length = Infinity;

  constructor(private readonly stored: (offset: number, most: number) => Buffer) {}

  /** Text is refused for this, and binary data, whose size its header states, is not. */
  requireModestRatio(): void {
    const { stored, unpacked } = this.farthest;
    if (unpacked > BOMB.bytes && unpacked > BOMB.ratio * stored)
      throw inputError(`its text unpacks to over ${BOMB.ratio} times its size; if that is intended, gunzip it first`);
  }

  /** Empty at the end. */
  async read(offset: number): Promise<Buffer> {
    if (offset >= this.length) return Buffer.alloc(0);
    const behind = cursors.filter(({ owner, start }) => owner === this && start <= offset);
    const nearest = behind.sort((a, b) => a.start - b.start).at(-1);
    const cursor = nearest
      ? cursors.splice(cursors.indexOf(nearest), 1)[0]
      : { owner: this, chunks: this.unpack(), chunk: Buffer.alloc(0), start: 0 };
    while (cursor.start + cursor.chunk.length <= offset) {
      const next = await cursor.chunks.next();
      cursor.start += cursor.chunk.length;
      if (next.done) return this.read((this.length = cursor.start));
      cursor.chunk = next.value;
    }
    if (cursors.push(cursor) > MAX_CURSORS) void cursors.shift()?.chunks.return(undefined);
    return cursor.chunk.subarray(offset - cursor.start);
  }

  /** A piped gunzip drops what it holds when it fails, and here everything before a cut is wanted. */
  private async *unpack(): AsyncGenerator<Buffer> {
    const ready: Buffer[] = [];
    const gunzip = createGunzip({ chunkSize: 2 ** 18 }).on('data', (chunk: Buffer) => ready.push(chunk));
    const outcome = finished(gunzip).catch((error: unknown) => error);
    try {
      for (let [stored, unpacked] = [0, 0]; !gunzip.destroyed;) {
        const step = this.stored(stored, PACKED_STEP_BYTES);
        if (step.length === 0) break;
        await new Promise<void>((resolve) => {
          const done = () => {
            gunzip.off('close', done);
            resolve();
          };
          gunzip.on('close', done).write(step, done);
        });
        stored += step.length;
        unpacked += sum(ready.map(({ length }) => length));
        if (stored > this.farthest.stored) this.farthest = { stored, unpacked };
        yield* ready.splice(0);
      }
      gunzip.end();
      const error = (await outcome) as NodeJS.ErrnoException | undefined;
      this.isCutShort = error?.code === 'Z_BUF_ERROR';
      if (error && !this.isCutShort) throw inputError(`its gzip data is damaged (${messageOf(error)})`);
      yield* ready.splice(0);
    } finally {
      gunzip.destroy();
    }
  }
}
