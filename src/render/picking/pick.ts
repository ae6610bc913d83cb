/** Says which rows made a pixel. */
import { inputError } from '../../core/errors.js';
import { formatSize, type Area } from '../../core/image.js';
import { sum } from '../../core/math.js';
import { stableOrder } from '../../core/order.js';
import { figure } from '../../core/words.js';
import { backendOn } from '../../gpu/backend.js';
import type { Gpu } from '../../gpu/device.js';
import type { State } from '../../scene/circles/animation.js';
import type { CircleLayer } from '../../scene/circles/layer.js';
import { Circle } from '../../scene/circles/layout.js';
import { circleColumns } from '../../scene/particles/columns.js';
import { dataFrameAt, type ParticleLayer } from '../../scene/particles/layer.js';
import type { ParticleScene, Scene } from '../../scene/scene.js';
import type { View } from '../../scene/view.js';
import { CpuAnimation, requireGpuState } from '../circles/cpu-animation.js';
import { GpuScene } from '../gpu-scene.js';
import { circleShares, particleShares } from './circles.js';
import { lastResult, type Share, type Shares } from './shares.js';
import { rowsOf } from './values.js';

export interface PickedParticle {
  /** From 0, in the file's frame. */
  readonly row: number;
  /** Its share of the pixel's colour. */
  readonly weight: number;
  /** By column. A date is ISO text, and a missing value is null. */
  readonly values: Readonly<Record<string, number | string | null>>;
}

/** The particles' weights, `other` and `background` add up to 1. */
export interface PickedPixel {
  /** Nearest first. */
  readonly particles: readonly PickedParticle[];
  /** Those that are listed, and any beyond the limit. */
  readonly count: number;
  readonly background: number;
  /** The share of particles beyond the limit, and of a cell's edges or a mesh. */
  readonly other: number;
  /** An aggregate's. It is null for an empty mean, least or greatest. */
  readonly value?: number | null;
}

const AGGREGATE_LIMIT = 1000;
const CIRCLE_COLUMNS = ['x', 'y', 'z', 'radius', 'red', 'green', 'blue', 'opacity'];

/** @internal */
export interface PickRequest {
  readonly frame: number;
  readonly view: View;
  readonly at: readonly [number, number];
  readonly limit?: number;
  readonly signal?: AbortSignal;
  /** Circles that have been animated up to the frame already. */
  readonly state?: State;
}

const lastState = lastResult<State>();

async function animatedState(gpu: Gpu | undefined, scene: Scene, { frame, view, signal }: PickRequest): Promise<State> {
  const [layer] = scene.layers;
  const onGpu = gpu && (await GpuScene.open(gpu, { ...scene, layers: [layer] }, view.size, { states: true }));
  try {
    const state = (await (await onGpu?.start(frame, view))?.finished)?.states?.[0] as State | undefined;
    return (
      state ??
      (layer.kind === 'circles' ? await new CpuAnimation(layer, signal).advanceTo(frame) : requireGpuState(state))
    );
  } finally {
    await onGpu?.dispose();
  }
}

/** @internal */
export function canPick(scene: Scene): boolean {
  return scene.layers[0].kind === 'circles' || 'particles' in scene;
}

/** @internal */
export async function pickPixel(gpu: Gpu | undefined, scene: Scene, request: PickRequest): Promise<PickedPixel> {
  const [{ frame, view, at, signal }, [layer]] = [request, scene.layers];
  const { limit = layer.kind === 'aggregate' ? AGGREGATE_LIMIT : Infinity } = request;
  const isIn = ({ x, y, width, height }: Area) => at[0] >= x && at[1] >= y && at[0] < x + width && at[1] < y + height;
  if (!canPick(scene)) throw inputError(`${scene.name} has no particles to pick`);
  if (!isIn({ x: 0, y: 0, ...view.size }))
    throw inputError(`the pixel ${at.join()} is outside the picture of ${formatSize(view.size)}`);
  if (!isIn(view.area)) return { particles: [], count: 0, background: 1, other: 0 };

  const source = layer.kind === 'circles' ? undefined : (scene as ParticleScene).particles;
  const own = source ?? (layer as CircleLayer);
  const circles =
    !source || source.animation
      ? (
          request.state ??
          (await lastState(own, JSON.stringify([frame, view.size, view.window]), () =>
            animatedState(gpu, scene, request),
          ))
        ).circles
      : undefined;
  const {
    shares,
    other = 0,
    value,
  }: Shares = circles || !source
    ? { shares: circleShares(circles as Float32Array, own.look, view.size, at) }
    : layer.kind === 'aggregate'
      ? await (await import('./aggregates.js')).aggregateShares(layer, view, frame, at, signal)
      : layer.kind === 'solids'
        ? await (
            await import('./solids.js')
          ).solidShares(
            backendOn(gpu),
            layer,
            await source.particles.require(dataFrameAt(source, frame)),
            view,
            frame,
            at,
          )
        : { shares: await particleShares(source, view, frame, at) };

  const listed = shares.slice(0, limit);
  const weightOf = (some: readonly Share[]) => sum(some.map(({ weight }) => weight));
  const rows = source
    ? await fileRows(source, frame, listed)
    : listed.map(({ index }) => ({
        row: index,
        values: Object.fromEntries(
          CIRCLE_COLUMNS.map((name, i) => [name, circles?.[Circle.words * index + i] ?? null]),
        ),
      }));
  return {
    ...(value !== undefined && { value: Number.isFinite(value) ? value : null }),
    count: shares.length,
    background: Math.max(0, 1 - other - weightOf(shares)),
    other: other + weightOf(shares.slice(limit)),
    particles: rows.map(({ row, values }, i) => ({ row, weight: listed[i].weight, values })),
  };
}

async function fileRows(
  source: ParticleLayer,
  frame: number,
  shares: readonly Share[],
): Promise<Omit<PickedParticle, 'weight'>[]> {
  // A step's circles are in draw order.
  const { keys } = source.animation ? await circleColumns(source, frame) : {};
  const [order, rows] = [keys && stableOrder(keys), new Map<Share, Omit<PickedParticle, 'weight'>>()];
  for (const part of new Set(shares.map((share) => share.part ?? 0))) {
    const some = shares.filter((share) => (share.part ?? 0) === part);
    const found = await rowsOf(
      source.particles,
      part + dataFrameAt(source, frame),
      some.map(({ index }) => order?.[index] ?? index),
    );
    some.forEach((share, i) => rows.set(share, found[i]));
  }
  return shares.flatMap((share) => rows.get(share) ?? []);
}

/** @internal Those with the largest shares. */
export function describeParticles({ particles, count }: PickedPixel, most = 4): string {
  const largest = particles.toSorted((a, b) => b.weight - a.weight).slice(0, most);
  const words = largest.map(({ row, weight }) => `row ${row} (${figure(100 * weight)}%)`).join(', ');
  return count === 0 ? 'no particle' : words + (count > most ? ` and ${count - most} more` : '');
}
