/** Keeps a scene open between draws of any frame from any view, so that each costs only its kernels. */
import type { Gpu } from '../gpu/device.js';
import { isTransparent } from '../scene/background.js';
import type { Scene } from '../scene/scene.js';
import { draftOf } from '../scene/solids/layer.js';
import type { View } from '../scene/view.js';
import { CpuScene } from './cpu-scene.js';
import { GpuScene } from './gpu-scene.js';
import { encodeFrame } from './png/zlib-encoder.js';

interface Opened {
  readonly key: readonly unknown[];
  readonly drawer: GpuScene | CpuScene;
  frame: number;
  view?: View;
}

/** One draw at a time. */
export class LiveRenderer {
  private opened: Opened | undefined;

  constructor(private readonly gpu: Gpu | undefined) {}

  /** A PNG. A draft of solids has fewer rays. */
  async draw(scene: Scene, frame: number, view: View, isDraft: boolean, signal?: AbortSignal): Promise<Uint8Array> {
    const [first, ...rest] = scene.layers;
    const draft = isDraft && first.kind === 'solids' ? { ...first, sampling: draftOf(first.sampling) } : undefined;
    const key = [scene, view.size.width, view.size.height, draft !== undefined];
    // An animation only runs forwards.
    const isPast = 'animation' in first && first.animation !== undefined && frame < (this.opened?.frame ?? 0);
    if (isPast || !this.opened?.key.every((part, i) => part === key[i])) await this.close();
    const own = draft ? { ...scene, layers: [draft, ...rest] } : scene;
    const opened = (this.opened ??= {
      key,
      frame,
      drawer: await (this.gpu ? GpuScene.open(this.gpu, own, view.size, { png: true }) : CpuScene.open(own)),
    });
    // Layers keep their work for as long as the view is the same object.
    const plain = (of?: View) => JSON.stringify({ ...of, margins: undefined });
    const same = opened.view && plain(opened.view) === plain(view) ? opened.view : view;
    [opened.frame, opened.view] = [frame, same];
    // Disposing of a scene on the CPU stops its threads' work.
    const stop = () => opened.drawer instanceof CpuScene && void this.close();
    signal?.addEventListener('abort', stop);
    try {
      signal?.throwIfAborted();
      if (opened.drawer instanceof GpuScene)
        return (await (await opened.drawer.start(frame, same, signal)).finished).png as Uint8Array;
      return encodeFrame.run((await opened.drawer.draw(frame, same)).image, isTransparent(scene.background), 'fast');
    } catch (error) {
      await this.close();
      throw error;
    } finally {
      signal?.removeEventListener('abort', stop);
    }
  }

  /** The data stays with the GPU, for whatever draws it next. */
  async close(): Promise<void> {
    const { opened } = this;
    this.opened = undefined;
    await opened?.drawer.dispose();
  }
}
