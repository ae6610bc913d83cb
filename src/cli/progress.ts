import type { FileOptions } from '../formats/trajectory.js';
import { noticeStream } from './text.js';

const BAR_WIDTH = 24;
const REDRAW_MS = 100;
const LOG_MS = 10_000;
/** The pace is measured over about this many of the latest milliseconds, since a run may speed up or slow down. */
const PACE_WINDOW_MS = 20_000;
/** Frames in flight arrive together, so a shorter stretch than this says nothing of the pace. */
const LEAST_PACE_MS = 500;

interface Mark {
  readonly at: number;
  readonly done: number;
}

/**
 * Shows progress as a bar on a terminal. Elsewhere it prints a line every ten seconds, so a short run prints nothing.
 */
export class Progress {
  private shownAt: number;
  private done = 0;
  /**
   * Recent counts with their times. They begin with the first thing done, so that starting up is no part of the pace.
   */
  private readonly marks: Mark[] = [];

  constructor(
    private total: number,
    private readonly things = 'frames',
    private readonly stream: Pick<NodeJS.WriteStream, 'isTTY' | 'write'> = noticeStream(),
    private readonly clock = () => performance.now(),
  ) {
    this.shownAt = clock();
  }

  advance(): void {
    this.reach(this.done + 1);
  }

  reach(done: number, total = this.total): void {
    this.done = done;
    this.total = total;
    const now = this.clock();
    const { marks } = this;
    if (now - (marks.at(-1)?.at ?? -Infinity) >= REDRAW_MS) marks.push({ at: now, done });
    while (marks.length > 2 && now - marks[1].at > PACE_WINDOW_MS) marks.shift();
    if (done === total || now - this.shownAt < (this.stream.isTTY ? REDRAW_MS : LOG_MS)) return;
    this.shownAt = now;
    const status = `${done}/${total} ${this.things}${this.estimate(now)}`;
    const bar = '█'.repeat(Math.round((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
    this.stream.write(this.stream.isTTY ? `\r${bar} ${status}\x1b[K` : `${status}\n`);
  }

  end(): void {
    if (this.stream.isTTY) this.stream.write('\r\x1b[K');
  }

  private estimate(now: number): string {
    const [since] = this.marks;
    if (now - since.at < LEAST_PACE_MS || this.done === since.done) return '';
    const perSecond = (1000 * (this.done - since.done)) / (now - since.at);
    return `, ${Number(perSecond.toPrecision(2))} a second, about ${Math.ceil((this.total - this.done) / perSecond)} s left`;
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
