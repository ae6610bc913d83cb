/** Keeps a scene open between draws of any frame from any view, so that each costs only its kernels. */
import { POOL } from '../core/parallel.js';
import type { Gpu } from '../gpu/device.js';
import { isTransparent } from '../scene/background.js';
import type { Layout } from '../scene/layout.js';
import { isStacked, type Scene } from '../scene/scene.js';
import { CpuScene } from './cpu-scene.js';
import { GpuScene } from './gpu-scene.js';
import { listPasses } from './pass-views.js';
import { encodeFrame } from './png/zlib-encoder.js';

interface Opened {
  readonly scene: Scene;
  readonly key: string;
  readonly drawer: GpuScene | CpuScene;
  frame: number;
  layout?: Layout;
}

function draftOf(scene: Scene): Scene {
  const panels = scene.panels.map((panel) => ({
    ...panel,
    passes: panel.passes.map(({ pass, layers }) => ({ layers, pass: pass.draft?.() ?? pass })),
  }));
  return { ...scene, panels };
}

const viewsIn = (layout?: Layout) => JSON.stringify([layout?.views, [...(layout?.scales ?? [])]]);

/** A renderer for the viewer. Each draw must finish before the next starts. */
export class LiveRenderer {
  private opened: Opened | undefined;

  constructor(private readonly gpu: Gpu | undefined) {}

  /** Draws a frame as a PNG. A draft of solids has fewer rays. */
  async draw(scene: Scene, frame: number, layout: Layout, isDraft: boolean, signal?: AbortSignal): Promise<Uint8Array> {
    const passes = listPasses(scene).map(({ pass }) => pass);
    const isRough = isDraft && passes.some((pass) => 'draft' in pass);
    const key = JSON.stringify([layout.size, isRough, isStacked(scene) && layout.views.map(({ area }) => area)]);
    const isPast = passes.some(({ isAnimated }) => isAnimated) && frame < (this.opened?.frame ?? 0);
    if (isPast || this.opened?.scene !== scene || this.opened.key !== key) await this.close();
    const drawnScene = isRough ? draftOf(scene) : scene;
    const opened = (this.opened ??= {
      scene,
      key,
      frame,
      drawer: await (this.gpu ? GpuScene.open(this.gpu, drawnScene, layout, { png: true }) : CpuScene.open(drawnScene)),
    });
    // Passes keep their work for as long as the view is the same object.
    const stableLayout =
      opened.layout && viewsIn(opened.layout) === viewsIn(layout) && !layout.isMoving ? opened.layout : layout;
    POOL.isStreaming = true;
    opened.frame = frame;
    opened.layout = stableLayout;
    // Disposing of a scene on the CPU stops its threads' work.
    const stop = () => {
      if (opened.drawer instanceof CpuScene) void this.close();
    };
    signal?.addEventListener('abort', stop);
    try {
      signal?.throwIfAborted();
      if (opened.drawer instanceof GpuScene)
        return (await (await opened.drawer.start(frame, stableLayout, signal)).finished).png as Uint8Array;
      return encodeFrame.run(
        (await opened.drawer.draw(frame, stableLayout)).image,
        isTransparent(scene.background),
        'fast',
      );
    } catch (error) {
      await this.close();
      throw error;
    } finally {
      signal?.removeEventListener('abort', stop);
    }
  }

  /** Closes the scene. Its data stays on the GPU, for whatever draws it next. */
  async close(): Promise<void> {
    const { opened } = this;
    this.opened = undefined;
    await opened?.drawer.dispose();
  }
}
