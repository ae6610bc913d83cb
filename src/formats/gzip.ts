/** A gzip stream's unpacked bytes by offset. Going forwards is cheap; going back starts again from the front. */
import { finished } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { inputError, messageOf } from '../core/errors.js';
import { sum } from '../core/math.js';

/** Deflate expands at most about a thousand times, so this bounds what one step can unpack. */
const PACKED_STEP_BYTES = { first: 2 ** 15, most: 2 ** 18 };
/** A frame's rows are read again soon after they were passed over, so the latest bytes are kept for a moment. */
const RECENT = { bytes: 2 ** 27, chunks: 512, ms: 1000 };
/** Real tables shrink to a third or a tenth. Past this much text, a far higher ratio is a bomb. */
const BOMB = { bytes: 2 ** 25, ratio: 200 };
const USUAL_RATIO = 20;
const MAX_CURSORS = 16;
const CHUNK_BYTES = 2 ** 20;

interface Cursor {
  readonly owner: Gzip;
  readonly chunks: AsyncGenerator<Buffer>;
  chunk: Buffer;
  start: number;
}

/** Places in any stream where reading has stopped, the most recent last. A series may have thousands of files. */
const cursors: Cursor[] = [];

const recent: Omit<Cursor, 'chunks'>[] = [];
let forgetting: NodeJS.Timeout | undefined;

function remember({ owner, chunk, start }: Cursor): void {
  recent.push({ owner, chunk, start });
  while (sum(recent.map((each) => each.chunk.length)) > RECENT.bytes || recent.length > RECENT.chunks) recent.shift();
  forgetting ??= setTimeout(() => recent.splice(0), RECENT.ms).unref();
  forgetting.refresh();
}

export class Gzip {
  /** Whether the stream stops before its end. This is known once everything has been read. */
  isCutShort = false;
  private farthest = { stored: 0, unpacked: 0 };
  private length = Infinity;

  constructor(private readonly stored: (offset: number, most: number) => Buffer) {}

  /**
   * Throws if the stream expands as a bomb does. Only readers of text call this, since binary data states its size in a
   * header.
   */
  requireModestRatio(): void {
    const { stored, unpacked } = this.farthest;
    if (unpacked > BOMB.bytes && unpacked > BOMB.ratio * stored)
      throw inputError(`its text unpacks to over ${BOMB.ratio} times its size; if that is intended, gunzip it first`);
  }

  /** Returns some of the unpacked bytes from `offset`, or none at the end of the stream. */
  async read(offset: number): Promise<Buffer> {
    if (offset >= this.length) return Buffer.alloc(0);
    const known = recent.findLast(
      ({ owner, start, chunk }) => owner === this && start <= offset && offset < start + chunk.length,
    );
    if (known) return known.chunk.subarray(offset - known.start);
    const behind = cursors.filter(({ owner, start }) => owner === this && start <= offset);
    const nearest = behind.sort((a, b) => a.start - b.start).at(-1);
    const cursor = nearest
      ? cursors.splice(cursors.indexOf(nearest), 1)[0]
      : { owner: this, chunks: this.unpack(), chunk: Buffer.alloc(0), start: 0 };
    while (cursor.start + cursor.chunk.length <= offset) {
      const next = await cursor.chunks.next();
      cursor.start += cursor.chunk.length;
      if (next.done) {
        this.length = cursor.start;
        return Buffer.alloc(0);
      }
      cursor.chunk = next.value;
      remember(cursor);
    }
    cursors.push(cursor);
    if (cursors.length > MAX_CURSORS) void cursors.shift()?.chunks.return(undefined);
    return cursor.chunk.subarray(offset - cursor.start);
  }

  /** Yields the unpacked chunks. The stream is fed by hand, since a piped gunzip that fails drops what came before the cut. */
  private async *unpack(): AsyncGenerator<Buffer> {
    const ready: Buffer[] = [];
    const gunzip = createGunzip({ chunkSize: CHUNK_BYTES }).on('data', (chunk: Buffer) => ready.push(chunk));
    const outcome = finished(gunzip).catch((error: unknown) => error);
    let stored = 0;
    let unpacked = 0;
    const unpackStep = () => {
      const isUsual = unpacked < USUAL_RATIO * stored;
      const step = this.stored(stored, PACKED_STEP_BYTES[isUsual ? 'most' : 'first']);
      return new Promise<number>((resolve) => {
        const done = () => {
          gunzip.off('close', done);
          resolve(step.length);
        };
        if (step.length === 0 || gunzip.destroyed) resolve(0);
        else gunzip.on('close', done).write(step, done);
      });
    };
    try {
      for (let next = unpackStep(), length; (length = await next) > 0;) {
        const chunks = ready.splice(0);
        stored += length;
        unpacked += sum(chunks.map((chunk) => chunk.length));
        if (stored > this.farthest.stored) this.farthest = { stored, unpacked };
        // Another thread unpacks the next step while these are used.
        next = unpackStep();
        yield* chunks;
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
