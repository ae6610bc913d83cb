/**
 * Draws until the picture matches the state: first a draft, and after a rest the full picture. It never changes the
 * state.
 */
import type { Size } from '../../core/image.js';
import type { Moment } from '../../scene/motion.js';
import type { Details, DrawAnswer, PictureRequest } from '../protocol.js';
import { askPicture, delay, Refused } from './connection.js';
import { part } from './elements.js';
import type { Store } from './store.js';

const REST_MS = 180;

export interface Shown {
  readonly request: PictureRequest;
  readonly answer: DrawAnswer;
}

export class Painter {
  shown: Shown | undefined;
  /** The details of the last picture that was no draft. */
  details: Details | undefined;
  /** The last request that failed. It has no message if the server did not answer. */
  private failure: { request: PictureRequest; message?: string } | undefined;
  private wanted: PictureRequest | undefined;
  private drawing: { stopper: AbortController; isDraft: boolean } | undefined;
  private readonly listeners = new Set<() => void>();
  private readonly tab = crypto.randomUUID();

  constructor(private readonly store: Store) {
    store.listen(() => this.follow());
  }

  /** Why the state cannot be drawn. */
  get refusal(): string | undefined {
    return this.failure?.request === this.wanted ? this.failure?.message : undefined;
  }

  get hasNoAnswer(): boolean {
    return this.failure !== undefined && this.failure.message === undefined;
  }

  /** Whether the picture shown is the state's, or drawing the state has failed. */
  get isCurrent(): boolean {
    return this.wanted !== undefined && [this.shown?.request, this.failure?.request].includes(this.wanted);
  }

  get isAtRest(): boolean {
    return this.isCurrent && (this.failure?.request === this.wanted || this.shown?.answer.details !== undefined);
  }

  get moment(): Moment {
    const { frame = 0, frames = 1, lastFrame = 0 } = this.shown?.answer ?? {};
    return { frame: Math.min(this.store.state.frame ?? frame, frames - 1), last: lastFrame };
  }

  listen(listener: () => void): void {
    this.listeners.add(listener);
  }

  until(condition: 'isCurrent' | 'isAtRest'): Promise<void> {
    return new Promise((resolve) => {
      const check = () => {
        if (this[condition] && this.listeners.delete(check)) resolve();
      };
      this.listeners.add(check);
      check();
    });
  }

  /** Sets the room that the page has for the picture. A scene's own size overrules it. */
  resize(size: Size): void {
    if (size.width !== this.wanted?.width || size.height !== this.wanted.height) this.want(size);
  }

  /** Draws the state again, giving up any request that is under way. */
  redraw(): void {
    this.drawing?.stopper.abort();
    if (this.wanted) this.want(this.wanted);
  }

  private follow(): void {
    const { scene, frame } = this.store.state;
    if (this.wanted && (scene !== this.wanted.scene || frame !== this.wanted.frame)) this.want(this.wanted);
    else this.tell();
  }

  private want({ width, height }: Size): void {
    const { scene, frame } = this.store.state;
    this.wanted = { tab: this.tab, scene, frame, width, height };
    if (this.drawing?.isDraft === false) this.drawing.stopper.abort();
    if (!this.drawing) void this.drawAll();
    this.tell();
  }

  private tell(): void {
    for (const listener of [...this.listeners]) listener();
  }

  private async drawAll(): Promise<void> {
    while (this.wanted && !this.isAtRest) {
      this.drawing = { stopper: new AbortController(), isDraft: !this.isCurrent };
      await this.draw(this.wanted, this.drawing.isDraft, this.drawing.stopper.signal);
      this.tell();
    }
    this.drawing = undefined;
  }

  private async draw(request: PictureRequest, isDraft: boolean, signal: AbortSignal): Promise<void> {
    try {
      if (!isDraft) await delay(REST_MS, signal);
      const { answer, png } = await askPicture('draw', { ...request, isDraft }, signal);
      const picture = await createImageBitmap(png, { colorSpaceConversion: 'none' });
      const canvas = Object.assign(part('picture', 'canvas'), { width: picture.width, height: picture.height });
      canvas.getContext('2d')?.drawImage(picture, 0, 0);
      picture.close();
      this.shown = { request, answer };
      this.details = answer.details ?? this.details;
      this.failure = undefined;
    } catch (error) {
      if (!signal.aborted) this.failure = { request, message: error instanceof Refused ? error.message : undefined };
    }
  }
}
