/** Answers a page's requests for pictures and pixels. Call one method at a time. */
import type { Size } from '../core/image.js';
import { ceilDiv, clamp, nextPowerOfTwo } from '../core/math.js';
import { LiveRenderer } from '../render/live.js';
import { listPasses } from '../render/pass-views.js';
import { canPick, pickPixel, type PickedParticle } from '../render/pick.js';
import type { Renderer } from '../render/renderer.js';
import { withColorScales } from '../render/settle.js';
import { checkDescription } from '../resolve/check.js';
import { layerViews, settledDescription } from '../resolve/settled.js';
import { prepareLayout, type Layout } from '../scene/layout.js';
import { editedScene, resized } from './description.js';
import { detailsOf, type Shot } from './details.js';
import type { DrawAnswer, DrawRequest, ExportRequest, PixelAnswer, PickRequest } from './protocol.js';
import { Scenes, type Made } from './scenes.js';
import type { Subject } from './subject.js';
import { viewportsOf } from './viewports.js';

/** A draft is made smaller until it should take no longer than this. */
const DRAFT_MS = 50;
const SMALLEST_DRAFT = 128;
/** What a draft is taken to cost with no GPU, until one has been timed. */
const SLOW_DRAFT_MS = 800;
const ENDLESS_FRAMES = 600;
const ROWS_PICKED = 20;

export interface ViewedPicture {
  readonly answer: DrawAnswer;
  readonly png: Uint8Array;
}

/** Puts the columns that make the picture first, since a tooltip has room for only a few. */
function withUsedFirst(particle: PickedParticle, used: readonly unknown[]): PickedParticle {
  const names = used.flatMap((text) => (typeof text === 'string' ? [text, ...text.split(/[,:]/)] : []));
  const rank = (column: string) => names.findIndex((name) => name.toLowerCase() === column.toLowerCase()) >>> 0;
  return {
    ...particle,
    values: Object.fromEntries(Object.entries(particle.values).sort(([a], [b]) => rank(a) - rank(b))),
  };
}

export class Pictures {
  private readonly scenes: Scenes;
  private readonly live: LiveRenderer;
  /** The milliseconds that a draft of each scene takes at full size. */
  private readonly draftTimes = new WeakMap<Made, number>();
  private fitted: { made: Made; views: string; scales: Layout['scales'] } | undefined;

  constructor(
    subject: Subject,
    private readonly renderer: Renderer,
  ) {
    this.scenes = new Scenes(subject);
    this.live = new LiveRenderer(renderer.gpu);
  }

  async draw(request: DrawRequest, signal?: AbortSignal): Promise<ViewedPicture> {
    const { isDraft = false } = request;
    const { layOut, ...shot } = await this.layOut(request);
    const { made, seen, frame, frames } = shot;
    const { size } = shot.layout;
    const began = performance.now();
    const draftMs = this.draftTimes.get(made) ?? (this.renderer.adapter.software ? SLOW_DRAFT_MS : 0);
    const most = Math.max(1, Math.floor(Math.min(size.width, size.height) / SMALLEST_DRAFT));
    const shrink = isDraft ? clamp(nextPowerOfTwo(Math.sqrt(draftMs / DRAFT_MS)), 1, most) : 1;
    const small = { width: ceilDiv(size.width, shrink), height: ceilDiv(size.height, shrink) };
    // A small picture may have no room for its margins.
    const sized =
      shrink > 1
        ? await Promise.resolve(small)
            .then(layOut)
            .catch(() => shot.layout)
        : shot.layout;
    const layout = { ...sized, scales: await this.scalesFor({ ...shot, layout: sized }, isDraft, signal) };
    const png = await this.live.draw(made.scene, frame, layout, isDraft, signal);
    const milliseconds = performance.now() - began;
    // One slow draw, such as the first at a size, should not shrink the rest.
    if (isDraft) this.draftTimes.set(made, Math.min(milliseconds * shrink ** 2, 2 * Math.max(draftMs, DRAFT_MS / 2)));
    const viewports = viewportsOf(seen, made, shot.layout, frame);
    const details = isDraft ? undefined : detailsOf({ ...shot, layout }, this.renderer);
    return { png, answer: { size, frame, frames, lastFrame: seen.lastFrame, viewports, milliseconds, details } };
  }

  /** The picture that the request describes, at another size. */
  async export({ to, ...request }: ExportRequest, signal?: AbortSignal): Promise<ViewedPicture> {
    const { seen, layout, frame } = await this.layOut(request);
    if (to.width === layout.size.width && to.height === layout.size.height) return this.draw(request, signal);
    const settled = editedScene(checkDescription(settledDescription(seen, layout)));
    return this.draw({ ...request, frame, scene: resized(settled, layout.size, to) }, signal);
  }

  async pick({ at, ...request }: PickRequest): Promise<PixelAnswer> {
    const { made, seen, frame, layout } = await this.layOut(request);
    if (!canPick(seen)) return { particles: [], layerNames: [], count: 0, background: 1, other: 0 };
    const picked = await pickPixel(this.renderer.gpu, seen, { frame, layout, at, limit: ROWS_PICKED });
    const { panel = 0 } = picked;
    const layerOf = ({ layer = 0 }: PickedParticle) => seen.panels[panel].layers[layer].layer;
    const views = layerViews(seen, layout)[panel];
    return {
      ...picked,
      layerNames: picked.particles.map(
        (particle) => `Layer ${made.origins[panel][particle.layer ?? 0].layer + 1}, ${layerOf(particle).name}`,
      ),
      particles: picked.particles.map((particle) => {
        const { keys } = seen.panels[panel].layers[particle.layer ?? 0];
        const used = { ...keys, ...layerOf(particle).settled(views[particle.layer ?? 0]) };
        const roles = ['color', 'aggregate', 'radius', 'area', 'alpha', 'series', 'x', 'y', 'z'];
        return withUsedFirst(
          particle,
          roles.map((role) => used[role]),
        );
      }),
    };
  }

  close(): Promise<void> {
    return this.live.close();
  }

  private async layOut(request: DrawRequest): Promise<Shot & { layOut: (size: Size) => Layout }> {
    const { scene: edited, width, height, isDraft } = request;
    const { made, seen } = await this.scenes.open(edited, isDraft);
    const { frames: wanted = 1, start = 0, size = { width, height } } = seen.options;
    const passes = listPasses(seen).map(({ pass }) => pass);
    const isAnimated = passes.some((pass) => pass.isAnimated !== false);
    const frames = seen.frameCount ?? (isAnimated ? Math.max(ENDLESS_FRAMES, start + wanted) : seen.lastFrame + 1);
    const frame = clamp(request.frame ?? (start < 0 ? frames + start : start), 0, frames - 1);
    this.renderer.gpu?.resident.keepOnly(passes.map(({ owner }) => owner));
    const layOut = await prepareLayout(seen, { start: frame, backend: () => Promise.resolve(this.renderer) });
    return { edited, made, seen, frame, frames, layOut, layout: layOut(size) };
  }

  /**
   * Returns the colour scales. A draft keeps the last ones while frames play, and fits new ones to a single frame while
   * the view moves.
   */
  private async scalesFor({ made, seen, layout, frame }: Shot, isDraft: boolean, signal?: AbortSignal) {
    if (!listPasses(seen).some(({ pass }) => pass.values)) return undefined;
    const views = JSON.stringify(seen.panels.map(({ options }) => options));
    if (isDraft && this.fitted?.made === made && this.fitted.views === views) return this.fitted.scales;
    // The open scene must give up its rows for them to be measured.
    await this.live.close();
    const { scales } = await withColorScales(this.renderer.gpu, seen, layout, signal, isDraft ? [frame] : undefined);
    this.fitted = { made, views, scales };
    return scales;
  }
}
