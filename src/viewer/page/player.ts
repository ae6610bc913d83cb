/** Plays, steps and scrubs through frames. */
import type { DrawAnswer } from '../protocol.js';
import { part } from './elements.js';
import type { Session } from './session.js';

export class Player {
  private readonly slider = part('frame', 'input');
  /** Stands for one spell of playing. */
  private spell: symbol | undefined;

  constructor(
    private readonly session: Session,
    private readonly fps: number,
  ) {
    const actions: Record<string, [key: string, act: () => void]> = {
      back: [',', () => this.step(-1)],
      next: ['.', () => this.step(1)],
      play: [' ', () => (this.spell ? this.pause() : void this.play())],
    };
    for (const [id, [key, act]] of Object.entries(actions)) {
      part(id).addEventListener('click', act);
      part('stage').addEventListener('keydown', (event) => {
        if (event.key !== key || this.count < 2) return;
        event.preventDefault();
        act();
      });
    }
    this.slider.addEventListener('input', () => this.step(0));
  }

  private get count(): number {
    return this.session.last?.frames ?? 1;
  }

  show({ frame, frames }: DrawAnswer, isDraft: boolean): void {
    part('player').hidden = frames < 2;
    this.slider.max = String(frames - 1);
    if (!isDraft && !this.spell) this.slider.value = String(frame);
    part('place').textContent = `frame ${frame} of 0–${frames - 1}`;
  }

  pause(): void {
    this.spell = undefined;
    part('play').textContent = 'Play';
  }

  private advance(by: number): Promise<void> {
    this.slider.value = String((Number(this.slider.value) + by + this.count) % this.count);
    return this.session.seek(Number(this.slider.value));
  }

  private step(by: number): void {
    this.pause();
    void this.advance(by);
  }

  private async play(): Promise<void> {
    const spell = (this.spell = Symbol());
    part('play').textContent = 'Pause';
    while (this.spell === spell)
      await Promise.all([this.advance(1), new Promise((resolve) => window.setTimeout(resolve, 1000 / this.fps))]);
  }
}
