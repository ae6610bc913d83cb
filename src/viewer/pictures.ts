/** Answers a page's requests for pictures and pixels. Call one method at a time. */
import type { Size } from '../core/image.js';
import { ceilDiv, clamp, nextPowerOfTwo } from '../core/math.js';
import { FRAME_FLAGS, OUTPUT_FLAGS } from '../options/commands.js';
import { pickOptions, withDefaults } from '../options/option.js';
import { valuesAt } from '../render/aggregates/grid.js';
import { LiveRenderer } from '../render/live.js';
import { canPick, pickPixel, type PickedPixel } from '../render/picking/pick.js';
import type { Renderer } from '../render/renderer.js';
import { fitColorScale, fittedFrames } from '../scene/aggregates/fit.js';
import type { ColorScale } from '../scene/color-scale.js';
import { fitView } from '../scene/fit.js';
import type { ParticleScene, Scene } from '../scene/scene.js';
import type { View } from '../scene/view.js';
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
  readonly isDraft?: boolean;
  colorScale?: ColorScale;
}

/** Of the scene's own view only its camera is kept, so that a change can take the rest away. */
function viewOf({ name, layers, orbit, scales, defaults }: Scene, size: Size, flags: Flags): Promise<View> {
  return fitView({ name, layers, orbit, scales, defaults: { camera: defaults?.camera } }, size, flags);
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
    const fields = 'particles' in scene ? (scene as ParticleScene).particles.particles.schema.fields : [];
    const { size, fps } = withDefaults({ ...FRAME_FLAGS, ...OUTPUT_FLAGS }, this.subject.flags);
    const columns = fields.filter(({ kind, isExtra }) => kind !== 'other' && !isExtra).map(({ name }) => name);
    return {
      title: scene.name,
      adapter: this.renderer.adapter.name,
      controls: controlsOf(this.subject, columns),
      canPick: canPick(scene),
      frames,
      fps,
      size,
    };
  }

  async draw(request: DrawRequest, signal?: AbortSignal): Promise<{ answer: DrawAnswer; png: Uint8Array }> {
    const { move, isDraft = false } = request;
    let { changes } = request;
    if (move) {
      const { kept, view, frame } = await this.resolve(request, true);
      changes = { ...changes, ...movedView(kept.scene, view, frame, move) };
    }
    const { kept, flags, frame, frames, view: whole } = await this.resolve({ ...request, changes }, isDraft);
    const [{ scene }, began, { width, height }] = [kept, performance.now(), whole.size];
    const shrink = isDraft
      ? clamp(
          nextPowerOfTwo(Math.sqrt(kept.draftMs / DRAFT_MS)),
          1,
          Math.max(1, Math.floor(Math.min(width, height) / SMALLEST_DRAFT)),
        )
      : 1;
    const view =
      shrink > 1
        ? await viewOf(scene, { width: ceilDiv(width, shrink), height: ceilDiv(height, shrink) }, flags).catch(
            () => whole,
          )
        : whole;
    const [layer] = scene.layers;
    if (layer.kind === 'aggregate' && !(isDraft && kept.colorScale && !move)) {
      // The open scene must give up its rows for them to be measured. While the view moves, one frame stands for all.
      await this.live.close();
      const measured = isDraft ? [frame] : fittedFrames(layer, view);
      kept.colorScale = await fitColorScale(layer, measured, (index) =>
        valuesAt(this.renderer.gpu, layer, index, view, signal),
      );
    }
    const png = await this.live.draw(scene, frame, { ...view, colorScale: kept.colorScale }, isDraft, signal);
    const milliseconds = performance.now() - began;
    // One slow draw, such as the first at a size, should not shrink the rest.
    if (isDraft) kept.draftMs = Math.min(milliseconds * shrink ** 2, 2 * Math.max(kept.draftMs, DRAFT_MS / 2));
    const own = isDraft || !('particles' in scene) ? undefined : (scene as ParticleScene);
    const command = commandLine(this.subject, {
      ...flags,
      ...(scene.orbit !== undefined && { orbit: scene.orbit }),
      ...{ start: frame, stride: undefined, frames: frames > 1 ? 1 : undefined, size: whole.size, out: 'picture.png' },
      renderer: this.renderer.kind === 'cpu' || this.renderer.adapter.software ? this.renderer.kind : undefined,
    });
    const answer = {
      changes,
      frame,
      frames,
      command,
      milliseconds,
      drag: dragOf(scene, view),
      warnings: own?.warnings ?? [],
      choices: own?.choices(whole.size) ?? {},
    };
    return { answer, png };
  }

  async pick(request: PixelRequest): Promise<PickedPixel> {
    const { kept, frame, view } = await this.resolve(request);
    return pickPixel(this.renderer.gpu, kept.scene, { frame, view, at: request.at, limit: ROWS_PICKED });
  }

  close(): Promise<void> {
    return this.live.close();
  }

  private async resolve({ changes, frame: asked, width, height }: PictureRequest, isDraft = false) {
    const flags = changedFlags(this.subject, changes);
    const kept = await this.sceneFor(flags, asked ?? 0, isDraft);
    const { frames: wanted = 1, start = 0 } = pickOptions(FRAME_FLAGS, flags);
    const [layer] = kept.scene.layers;
    const isAnimated = 'animation' in layer && layer.animation !== undefined;
    const frames =
      this.subject.frames ?? kept.scene.frameCount ?? (isAnimated ? Math.max(ENDLESS_FRAMES, start + wanted) : 1);
    const frame = clamp(asked ?? (start < 0 ? frames + start : start), 0, frames - 1);
    return { kept, flags, frame, frames, view: await viewOf(kept.scene, { width, height }, flags) };
  }

  private async sceneFor(flags: Flags, frame: number, isDraft = false): Promise<Kept> {
    const { subject, kept } = this;
    const look: Flags = { ...flags, ...Object.fromEntries(VIEW_CHANGES.map((name) => [name, subject.flags[name]])) };
    // With a focus, a scene is fitted to all its frames even where a view is given.
    const own =
      look.view !== undefined && flags.focus !== undefined ? { ...look, focus: look.focus ?? [0, 0, 0] } : look;
    const key = JSON.stringify([
      Object.entries(own)
        .filter(([, value]) => value !== undefined)
        .sort(),
      subject.keyOf?.(frame),
    ]);
    const known = kept.get(key);
    const found =
      known && (isDraft || !known.isDraft)
        ? known
        : {
            scene: await subject.build(own, frame, isDraft),
            isDraft: isDraft && subject.hasDrafts,
            draftMs: this.renderer.adapter.software ? SLOW_DRAFT_MS : 0,
          };
    kept.delete(key);
    kept.set(key, found);
    for (const old of [...kept.keys()].slice(0, -SCENES_KEPT)) kept.delete(old);
    return found;
  }
}
