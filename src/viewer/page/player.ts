/** The timeline: it plays, steps and scrubs through frames, and sets keyframes of the view. */
import { keyframeIndex } from '../../scene/motion.js';
import { delay } from './connection.js';
import { isKeyed, valueIn, withKeyframe, withPanel, withTimeline } from './edits.js';
import { element, part } from './elements.js';
import { pinnedView } from './moves.js';
import type { Painter } from './painter.js';
import type { Store } from './store.js';

const KEYED_VIEW = ['view', 'camera', 'focus'];

export class Player {
  private readonly slider = part('frame', 'input');
  /** A token for the current run of playing, or undefined while paused. */
  private playing: symbol | undefined;
  private marked = '';

  constructor(
    private readonly store: Store,
    private readonly painter: Painter,
    private readonly fps: number,
  ) {
    const actions: Record<string, [key: string, act: () => void]> = {
      back: [',', () => this.stopAt(painter.moment.frame - 1)],
      next: ['.', () => this.stopAt(painter.moment.frame + 1)],
      play: [' ', () => (this.playing ? this.pause() : void this.play())],
      keyframe: ['k', () => void this.toggleKeyframe()],
    };
    for (const [id, [key, act]] of Object.entries(actions)) {
      part(id).addEventListener('click', act);
      part('stage').addEventListener('keydown', (event) => {
        if (event.key !== key || event.ctrlKey || event.metaKey || part(id, 'button').disabled) return;
        event.preventDefault();
        act();
      });
    }
    this.slider.addEventListener('input', () => this.stopAt(this.slider.valueAsNumber));
    painter.listen(() => this.show());
  }

  private get count(): number {
    return this.painter.shown?.answer.frames ?? 1;
  }

  private get hasKeyframe(): boolean {
    const { scene, place } = this.store.state;
    const panel = scene.panels[place.panel];
    return KEYED_VIEW.some((key) => isKeyed(panel, key) && valueIn(panel, key, this.painter.moment) !== undefined);
  }

  private show(): void {
    const { count, painter } = this;
    const { moment } = painter;
    const { scene, place } = this.store.state;
    if (painter.refusal !== undefined || painter.hasNoAnswer) this.pause();
    for (const id of ['back', 'play', 'next']) part(id, 'button').disabled = count < 2;
    Object.assign(this.slider, { disabled: count < 2, max: count - 1, value: moment.frame });
    part('place').textContent = count < 2 ? '' : `frame ${moment.frame} of 0–${count - 1}`;
    part('keyframe').ariaPressed = String(this.hasKeyframe);
    const panel = scene.panels[place.panel];
    const frames = [panel, ...panel.layers].flatMap(({ keyframes = [] }) =>
      keyframes.map((keyframe) => keyframeIndex(keyframe, moment)),
    );
    const marked = JSON.stringify([frames, count]);
    if (marked !== this.marked)
      part('marks').replaceChildren(...[...new Set(frames)].map((frame) => this.markAt(frame)));
    this.marked = marked;
  }

  private markAt(frame: number): HTMLElement {
    const mark = element('button', { className: 'key', ariaLabel: `Go to the keyframe at ${frame}` }, '◆');
    mark.style.left = `${(100 * frame) / Math.max(1, this.count - 1)}%`;
    mark.addEventListener('click', () => this.stopAt(frame));
    return mark;
  }

  /**
   * Sets or removes a keyframe. Only the server knows the view between keyframes, so this waits for the frame's
   * picture.
   */
  private async toggleKeyframe(): Promise<void> {
    await this.painter.until('isCurrent');
    const { scene, place } = this.store.state;
    const { moment, shown } = this.painter;
    const viewport = shown?.answer.viewports.find(({ panel }) => panel === place.panel);
    if (!viewport) return;
    const { view, camera, focus, ...still } = pinnedView(scene.panels[place.panel], viewport, moment);
    const keys = this.hasKeyframe ? { view: undefined, camera: undefined, focus: undefined } : { view, camera, focus };
    const keyed = withPanel(scene, place.panel, (panel) =>
      withKeyframe({ ...panel, ...still, focus: undefined }, keys, moment),
    );
    this.store.edit({ scene: withTimeline(keyed, moment) });
  }

  private pause(): void {
    this.playing = undefined;
    part('play').textContent = 'Play';
  }

  private seek(frame: number): void {
    this.store.edit({ frame: (frame + this.count) % this.count });
  }

  private stopAt(frame: number): void {
    this.pause();
    this.seek(frame);
  }

  private async play(): Promise<void> {
    const token = Symbol();
    this.playing = token;
    part('play').textContent = 'Pause';
    while (this.playing === token) {
      this.seek(this.painter.moment.frame + 1);
      await Promise.all([this.painter.until('isCurrent'), delay(1000 / this.fps)]);
    }
  }
}
