/** The page's state, and its one request for a picture. What happens while that is under way is merged into the next. */
import {
  VIEW_CHANGES,
  type Changes,
  type DrawAnswer,
  type DrawRequest,
  type Move,
  type ViewerState,
} from '../protocol.js';

const REST_MS = 180;
const BUSY_MS = 250;
const ALIVE_MS = 2000;

/** The server said no, as against saying nothing. */
class Refused extends Error {}

export async function ask(route: string, body?: object, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(
    new URL(`../${route}`, import.meta.url),
    body && { method: 'POST', body: JSON.stringify(body), signal },
  );
  if (response.ok) return response;
  const { error } = (await response.json()) as { error: string };
  throw response.status === 403 ? new Error(error) : new Refused(error);
}

export async function askPicture(
  request: DrawRequest,
  signal?: AbortSignal,
): Promise<{ answer: DrawAnswer; png: Blob }> {
  const bytes = await (await ask('draw', request, signal)).arrayBuffer();
  const end = 4 + new DataView(bytes).getUint32(0);
  return {
    answer: JSON.parse(new TextDecoder().decode(bytes.slice(4, end))) as DrawAnswer,
    png: new Blob([new Uint8Array(bytes, end)], { type: 'image/png' }),
  };
}

function storedState(): ViewerState {
  try {
    const { changes = {}, frame } = JSON.parse(decodeURIComponent(location.hash.slice(1))) as Partial<ViewerState>;
    return { changes, frame };
  } catch {
    return { changes: {} };
  }
}

export interface Listener {
  shown(answer: DrawAnswer, picture: ImageBitmap, isDraft: boolean): void;
  /** `field` is the one whose change was refused, if it was a change. */
  refused(message: string, field: string | undefined): void;
  status(status: 'ready' | 'busy' | 'lost'): void;
}

export class Session {
  readonly tab = crypto.randomUUID();
  state = storedState();
  size = { width: 0, height: 0 };
  last: DrawAnswer | undefined;
  private pending: { move?: Move; edits?: Changes; field?: string; frame?: number; isDraft: boolean } | undefined;
  private drawing: Promise<void> | undefined;
  private resting = 0;
  /** Set while the picture is only being refined, which can be given up. */
  private refining: AbortController | undefined;
  private isLost = false;

  constructor(private readonly listener: Listener) {
    window.setInterval(() => void this.listen(), ALIVE_MS);
  }

  get isDrawing(): boolean {
    return this.drawing !== undefined;
  }

  redraw(isDraft = false): Promise<void> {
    return this.want({ isDraft });
  }

  move({ scale = 1, shift = [0, 0], turn = [0, 0] }: Partial<Move>): void {
    const before = this.pending?.move ?? { scale: 1, shift: [0, 0], turn: [0, 0] };
    const both = (of: (axis: number) => number) => [of(0), of(1)] as const;
    const move = {
      scale: before.scale * scale,
      shift: both((axis) => scale * before.shift[axis] + shift[axis]),
      turn: both((axis) => before.turn[axis] + turn[axis]),
    };
    void this.want({ move, isDraft: true });
  }

  edit(edits: Changes, field?: string): void {
    void this.want({ edits: { ...this.pending?.edits, ...edits }, field, isDraft: true });
  }

  resetView(): void {
    this.state = {
      ...this.state,
      changes: Object.fromEntries(
        Object.entries(this.state.changes).filter(([name]) => !VIEW_CHANGES.some((own) => own === name)),
      ),
    };
    void this.want({ move: undefined, isDraft: true });
  }

  seek(frame: number): Promise<void> {
    return this.want({ frame, isDraft: true });
  }

  private want(more: NonNullable<Session['pending']>): Promise<void> {
    this.pending = { ...this.pending, ...more };
    window.clearTimeout(this.resting);
    this.refining?.abort();
    return (this.drawing ??= this.drawAll().finally(() => (this.drawing = undefined)));
  }

  private async drawAll(): Promise<void> {
    for (let next; (next = this.pending);) {
      this.pending = undefined;
      const busy = window.setTimeout(() => this.listener.status('busy'), BUSY_MS);
      await this.drawOne(next).finally(() => window.clearTimeout(busy));
      this.listener.status(this.isLost ? 'lost' : 'ready');
    }
  }

  private async drawOne({ move, edits, field, frame, isDraft }: NonNullable<Session['pending']>): Promise<void> {
    const before = this.state;
    const { signal } =
      (this.refining = isDraft || (move ?? edits ?? frame) !== undefined ? undefined : new AbortController()) ?? {};
    try {
      const { answer, png } = await askPicture(
        {
          ...this.size,
          tab: this.tab,
          changes: { ...before.changes, ...edits },
          frame: frame ?? before.frame,
          move,
          isDraft,
        },
        signal,
      );
      const picture = await createImageBitmap(png, { colorSpaceConversion: 'none' });
      [this.last, this.isLost] = [answer, false];
      if (this.state === before) this.state = { changes: answer.changes, frame: answer.frame };
      this.listener.shown(answer, picture, isDraft);
      picture.close();
      if (!isDraft) this.store();
      else if (!this.pending) this.resting = window.setTimeout(() => (this.store(), void this.redraw()), REST_MS);
    } catch (error) {
      if (signal?.aborted) return;
      if (!(error instanceof Refused)) this.isLost = true;
      // An address may hold changes that this server does not take.
      else if (!this.last && Object.keys(before.changes).length > 0)
        [this.state, this.pending] = [{ changes: {} }, { isDraft: false }];
      else {
        this.listener.refused(error.message, field);
        // The picture that stays may still be a draft.
        if (edits) this.pending ??= { isDraft: false };
      }
    }
  }

  private store(): void {
    history.replaceState(null, '', `#${encodeURIComponent(JSON.stringify(this.state))}`);
  }

  private async listen(): Promise<void> {
    if (this.drawing) return;
    const wasLost = this.isLost;
    this.isLost = await ask('alive').then(
      () => false,
      () => true,
    );
    if (this.isLost) this.listener.status('lost');
    else if (wasLost) await this.redraw();
  }
}
