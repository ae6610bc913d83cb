/** Says which rows made a pixel. */
import { inputError } from '../core/errors.js';
import { formatSize, type Area } from '../core/image.js';
import { sum } from '../core/math.js';
import { figure } from '../core/words.js';
import type { Gpu } from '../gpu/device.js';
import type { Layer, Row } from '../scene/layer.js';
import type { Layout } from '../scene/layout.js';
import type { Share } from '../scene/pass.js';
import { layersOf, type Scene } from '../scene/scene.js';
import { listPasses } from './pass-views.js';

export interface PickedParticle {
  /** The row's layer among its panel's, counted from 0, if the scene has several layers. */
  readonly layer?: number;
  /** The row's place in the file's frame, counted from 0. */
  readonly row: number;
  /** The particle's share of the pixel's colour. */
  readonly weight: number;
  /** The row's values, by column. A date is ISO text, and a missing value is null. */
  readonly values: Readonly<Record<string, number | string | null>>;
}

/** What a pixel is made of. The particles' weights, `other` and `background` add up to 1. */
export interface PickedPixel {
  /** The panel that holds the pixel, counted from 0, if the scene has several. */
  readonly panel?: number;
  /** The pixel's particles, nearest first. */
  readonly particles: readonly PickedParticle[];
  /** The number of particles, including any beyond the limit that are not listed. */
  readonly count: number;
  readonly background: number;
  /** The share of particles beyond the limit, and of a cell's edges or a mesh. */
  readonly other: number;
  /** The pixel's value, in an aggregate. It is null for an empty mean, least or greatest. */
  readonly value?: number | null;
}

const AGGREGATE_LIMIT = 1000;

/** @internal */
export interface PickRequest {
  readonly frame: number;
  readonly layout: Layout;
  readonly at: readonly [number, number];
  readonly limit?: number;
  readonly signal?: AbortSignal;
}

interface Found extends Share {
  readonly layer: Layer;
}

/** @internal */
export function canPick(scene: Scene): boolean {
  return listPasses(scene).some(({ pass }) => 'pick' in pass && pass.pick !== undefined);
}

const weightOf = (shares: readonly Share[]) => sum(shares.map(({ weight }) => weight));

async function rowsOf(found: readonly Found[], frame: number): Promise<Map<Found, Row>> {
  const rows = new Map<Found, Row>();
  for (const layer of new Set(found.map((share) => share.layer))) {
    const inLayer = found.filter((share) => share.layer === layer);
    const known = await layer.rowsAt?.(frame, inLayer);
    inLayer.forEach((share, i) => rows.set(share, known?.[i] ?? { row: share.index, values: share.values ?? {} }));
  }
  return rows;
}

/** @internal */
export async function pickPixel(gpu: Gpu | undefined, scene: Scene, request: PickRequest): Promise<PickedPixel> {
  const { frame, layout, at, signal } = request;
  const isIn = ({ x, y, width, height }: Area) => at[0] >= x && at[1] >= y && at[0] < x + width && at[1] < y + height;
  if (!canPick(scene)) throw inputError(`${scene.name} has no particles to pick`);
  if (!isIn({ x: 0, y: 0, ...layout.size }))
    throw inputError(`the pixel ${at.join()} is outside the picture of ${formatSize(layout.size)}`);
  const panel = layout.views.findIndex(({ area }) => isIn(area));
  if (panel < 0) return { particles: [], count: 0, background: 1, other: 0 };

  const found: Found[][] = [];
  let shown = 1;
  let other = 0;
  let value: number | undefined;
  for (const placed of listPasses(scene).reverse()) {
    if (placed.panel !== panel || shown < 1e-9) continue;
    const view = placed.viewAt(layout, frame);
    const { x, y } = layout.views[panel].area;
    const pixel = [at[0] - x + view.area.x, at[1] - y + view.area.y] as const;
    const picked = (await placed.pass.pick?.({ gpu, frame, view, pixel, signal })) ?? { shares: [] };
    const through = shown;
    found.push(
      picked.shares.map((share) => ({
        ...share,
        weight: through * share.weight,
        layer: placed.layers[share.member ?? 0],
      })),
    );
    other += through * (picked.other ?? 0);
    shown *= Math.max(0, 1 - weightOf(picked.shares) - (picked.other ?? 0));
    value ??= picked.value;
  }

  const shares = found.flat();
  const { limit = value === undefined ? Infinity : AGGREGATE_LIMIT } = request;
  const listed = shares.slice(0, limit);
  const rows = await rowsOf(listed, frame);
  const hasLayers = layersOf(scene).length > 1;
  return {
    ...(scene.panels.length > 1 && { panel }),
    ...(value !== undefined && { value: Number.isFinite(value) ? value : null }),
    count: shares.length,
    background: shown,
    other: other + weightOf(shares.slice(limit)),
    particles: listed.map((share) => {
      const { row, values } = rows.get(share) as Row;
      const layer = scene.panels[panel].layers.findIndex((member) => member.layer === share.layer);
      return { ...(hasLayers && { layer }), row, weight: share.weight, values };
    }),
  };
}

/** @internal Describes the particles with the largest shares of a pixel. */
export function describeParticles({ particles, count }: PickedPixel, most = 4): string {
  const largest = particles.toSorted((a, b) => b.weight - a.weight).slice(0, most);
  const words = largest
    .map(
      ({ layer, row, weight }) =>
        `${layer === undefined ? '' : `layer ${layer}, `}row ${row} (${figure(100 * weight)}%)`,
    )
    .join(', ');
  return count === 0 ? 'no particle' : words + (count > most ? ` and ${count - most} more` : '');
}
