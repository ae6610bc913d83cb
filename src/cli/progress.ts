import type { FileOptions } from '../formats/trajectory.js';

const BAR_WIDTH = 24;
const REDRAW_MS = 100;
const LOG_MS = 10_000;

/** A bar on a terminal. Elsewhere, one line every ten seconds, so that a short run prints nothing. */
export class Progress {
  private readonly began = performance.now();
  private shownAt = this.began;
  private done = 0;

  constructor(
    private total: number,
    private readonly things = 'frames',
    private readonly stream: Pick<NodeJS.WriteStream, 'isTTY' | 'write'> = process.stderr,
  ) {}

  advance(): void {
    this.reach(this.done + 1);
  }

  reach(done: number, total = this.total): void {
    [this.done, this.total] = [done, total];
    const now = performance.now();
    if (done === this.total || now - this.shownAt < (this.stream.isTTY ? REDRAW_MS : LOG_MS)) return;
    this.shownAt = now;
    const secondsLeft = Math.ceil(((now - this.began) / 1000) * (this.total / this.done - 1));
    const rate = Number(((1000 * done) / (now - this.began)).toPrecision(2));
    const status = `${done}/${total} ${this.things}, ${rate} a second, ${secondsLeft} s left`;
    const bar = '█'.repeat(Math.round((BAR_WIDTH * this.done) / this.total)).padEnd(BAR_WIDTH, '░');
    this.stream.write(this.stream.isTTY ? `\r${bar} ${status}\x1b[K` : `${status}\n`);
  }

  end(): void {
    if (this.stream.isTTY) this.stream.write('\r\x1b[K');
  }
}

/** Runs `read`, and shows the megabytes that it reports. */
export async function whileReading<T>(
  { quiet }: { quiet?: boolean },
  read: (onRead?: FileOptions['onRead']) => Promise<T>,
): Promise<T> {
  let progress = quiet ? undefined : new Progress(1, 'MB');
  try {
    return await read((done, total) =>
      progress?.reach(Math.ceil(done / 1e6), Math.ceil(Math.max(done, total) / 1e6) + 1),
    );
  } finally {
    progress?.end();
    progress = undefined;
  }
}
