/** Answers a page's requests for pictures and pixels. Call one method at a time. */
import type { Size } from '../core/image.js';
import { ceilDiv, clamp, nextPowerOfTwo } from '../core/math.js';
import { OUTPUT_OPTIONS } from '../options/output.js';
import { VIEW_OPTIONS } from '../options/view.js';
import { LiveRenderer } from '../render/live.js';
import { passesOf } from '../render/pass-views.js';
import { canPick, pickPixel, type PickedPixel } from '../render/pick.js';
import type { Renderer } from '../render/renderer.js';
import { withColorScales } from '../render/settle.js';
import { choicesOf, warningsOf } from '../resolve/choices.js';
import { prepareLayout, type Layout } from '../scene/layout.js';
import { layersOf, type Scene } from '../scene/scene.js';
import { commandLine } from './command.js';
import { dragOf, movedView } from './moves.js';
import {
  VIEW_CHANGES,
  type About,
  type DrawAnswer,
  type DrawRequest,
  type PictureRequest,
  type PixelRequest,
} from './protocol.js';
import { changedFlags, controlsOf, type Flags, type Subject } from './subject.js';

const SCENES_KEPT = 3;
/** A draft is made smaller until it should take no longer than this. */
const DRAFT_MS = 50;
const SMALLEST_DRAFT = 128;
/** What a draft is taken to cost with no GPU, until one has been timed. */
const SLOW_DRAFT_MS = 800;
const ENDLESS_FRAMES = 600;
const ROWS_PICKED = 20;

interface Kept {
  readonly scene: Scene;
  /** What a draft of its full size takes. */
  draftMs: number;
  scales?: Layout['scales'];
}

export class Pictures {
  private readonly kept = new Map<string, Kept>();
  private readonly live: LiveRenderer;

  constructor(
    private readonly subject: Subject,
    private readonly renderer: Renderer,
  ) {
    this.live = new LiveRenderer(renderer.gpu);
  }

  async about(): Promise<About> {
    const {
      kept: { scene },
      frames,
    } = await this.resolve({ changes: {}, width: 4096, height: 4096 });
    return {
      title: scene.name,
      adapter: this.renderer.adapter.name,
      controls: controlsOf(this.subject, layersOf(scene)[0].columns ?? []),
      canPick: canPick(scene) && !layersOf(scene)[0].isMeasured,
      frames,
      fps: (this.subject.flags.fps as number | undefined) ?? OUTPUT_OPTIONS.fps.default,
      size: scene.options.size,
    };
  }

  async draw(request: DrawRequest, signal?: AbortSignal): Promise<{ answer: DrawAnswer; png: Uint8Array }> {
    const { move, isDraft = false, width, height } = request;
    let { changes } = request;
    if (move) {
      const { kept, layout, frame } = await this.resolve(request);
      changes = { ...changes, ...movedView(kept.scene, layout.views[0], frame, move) };
    }
    const { kept, flags, frame, frames, layout: whole, layOut } = await this.resolve({ ...request, changes });
    const { scene } = kept;
    const began = performance.now();
    const most = Math.max(1, Math.floor(Math.min(width, height) / SMALLEST_DRAFT));
    const shrink = isDraft ? clamp(nextPowerOfTwo(Math.sqrt(kept.draftMs / DRAFT_MS)), 1, most) : 1;
    const layout =
      shrink > 1
        ? await Promise.resolve({ width: ceilDiv(width, shrink), height: ceilDiv(height, shrink) })
            .then(layOut)
            .catch(() => whole)
        : whole;
    if (passesOf(scene).some(({ pass }) => pass.values) && !(isDraft && kept.scales && !move)) {
      // The open scene must give up its rows for them to be measured. While the view moves, one frame stands for all.
      await this.live.close();
      kept.scales = (
        await withColorScales(this.renderer.gpu, scene, layout, signal, isDraft ? [frame] : undefined)
      ).scales;
    }
    const png = await this.live.draw(scene, frame, { ...layout, scales: kept.scales }, isDraft, signal);
    const milliseconds = performance.now() - began;
    // One slow draw, such as the first at a size, should not shrink the rest.
    if (isDraft) kept.draftMs = Math.min(milliseconds * shrink ** 2, 2 * Math.max(kept.draftMs, DRAFT_MS / 2));
    const command = commandLine(this.subject, {
      ...flags,
      orbit: scene.panels[0].orbit,
      ...{ start: frame, stride: undefined, frames: frames > 1 ? 1 : undefined, size: whole.size, out: 'picture.png' },
      renderer: this.renderer.kind === 'cpu' || this.renderer.adapter.software ? this.renderer.kind : undefined,
    });
    const words = {
      warnings: isDraft ? [] : warningsOf(scene, whole),
      choices: isDraft ? {} : choicesOf(scene, whole),
    };
    return {
      answer: { changes, frame, frames, command, milliseconds, drag: dragOf(scene, layout.views[0]), ...words },
      png,
    };
  }

  async pick(request: PixelRequest): Promise<PickedPixel> {
    const { kept, frame, layout } = await this.resolve(request);
    return pickPixel(this.renderer.gpu, kept.scene, { frame, layout, at: request.at, limit: ROWS_PICKED });
  }

  close(): Promise<void> {
    return this.live.close();
  }

  private async resolve({ changes, frame: asked, width, height }: PictureRequest) {
    const flags = changedFlags(this.subject, changes);
    const kept = await this.sceneFor(flags);
    const { scene } = kept;
    const { frames: wanted = 1, start = 0 } = scene.options;
    const isAnimated = passesOf(scene).some(({ pass }) => pass.isAnimated !== false);
    const frames = scene.frameCount ?? (isAnimated ? Math.max(ENDLESS_FRAMES, start + wanted) : 1);
    const frame = clamp(asked ?? (start < 0 ? frames + start : start), 0, frames - 1);
    // A change may take one of the scene's own keys away.
    const view = Object.fromEntries(
      Object.keys(changes).flatMap((name) => (name in VIEW_OPTIONS ? [[name, flags[name]]] : [])),
    );
    this.renderer.gpu?.resident.keepOnly(passesOf(scene).map(({ pass }) => pass.owner));
    const layOut: (size: Size) => Layout = await prepareLayout(scene, {
      view,
      start: frame,
      backend: () => Promise.resolve(this.renderer),
    });
    return { kept, flags, frame, frames, layOut, layout: layOut({ width, height }) };
  }

  private async sceneFor(flags: Flags): Promise<Kept> {
    const { subject, kept } = this;
    const look: Flags = { ...flags, ...Object.fromEntries(VIEW_CHANGES.map((name) => [name, subject.flags[name]])) };
    // With a focus, a scene is fitted to all its frames even where a view is given.
    const own =
      look.view !== undefined && flags.focus !== undefined ? { ...look, focus: look.focus ?? [0, 0, 0] } : look;
    const key = JSON.stringify([
      Object.entries(own)
        .filter(([, value]) => value !== undefined)
        .sort(),
    ]);
    const known = kept.get(key);
    const found = known ?? {
      scene: await subject.build(own),
      draftMs: this.renderer.adapter.software ? SLOW_DRAFT_MS : 0,
    };
    kept.delete(key);
    kept.set(key, found);
    for (const old of [...kept.keys()].slice(0, -SCENES_KEPT)) kept.delete(old);
    return found;
  }
}
