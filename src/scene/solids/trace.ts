/** The solids of all of a panel's 3-D layers, in one space, to be traced together. */
import { fromHex, type Color } from '../../core/color.js';
import { lastResult } from '../../core/last-result.js';
import { clamp, evenSample, sum } from '../../core/math.js';
import { Range } from '../../core/range.js';
import type { StageCheck, StageResult } from '../../core/stages.js';
import { add, scaled, vector, type Vector } from '../../core/vector.js';
import type { Numbers } from '../../data/column.js';
import type { Backend } from '../../gpu/backend.js';
import { withDefaults } from '../../options/option.js';
import type { AppearanceOptions } from '../../options/particles.js';
import { LIGHT_OPTIONS, type LightOptions } from '../../options/solids.js';
import type { Background } from '../background.js';
import type { Moment } from '../motion.js';
import type { CircleColumns } from '../particles/columns.js';
import type { Placement } from '../particles/placement.js';
import type { FrameAfter, Share } from '../pass.js';
import { slabOf, type View } from '../view.js';
import type { Geometry, SolidSource } from './geometry.js';
import { planShapes, type ShapePlan, type SolidSpace } from './shapes.js';

export interface Sampling {
  /** The number of samples in a pixel: 1, 4 or 16. */
  readonly samples: number;
  /** The numbers of occlusion rays and of shadow rays for each sample. */
  readonly occlusionRays: number;
  readonly shadowRays: number;
  readonly isLit: boolean;
}

/**
 * A ray's hit on a solid. `vertex` is the sphere or the end of a bond that was hit, and `link` is the number of any
 * other solid.
 */
export interface Touch {
  readonly vertex?: number;
  readonly link: number;
  /** The point that the ray met, in the trace's space. */
  readonly position: Vector;
}

/** One frame's solids. Spheres are vertices too, and come first. */
export interface Solids {
  readonly spheres: readonly { readonly columns: CircleColumns; readonly placement: Placement }[];
  readonly sphereCount: number;
  /** The vertices after the spheres, and what joins any vertices. */
  readonly plan: ShapePlan;
  readonly results: readonly StageResult[];
  /** A sample of the solids' positions, in data units. The tree takes its Morton keys from their quantiles. */
  readonly sample: { readonly axes: readonly Numbers[]; readonly size: number };
  /** Returns the row that a ray met, or undefined for a solid that belongs to no row, such as a cell's edge. */
  rowAt(touch: Touch): Pick<Share, 'member' | 'index'> | undefined;
}

export interface Trace {
  readonly space: SolidSpace;
  readonly sampling: Sampling;
  /** How far occlusion is looked for, in the space's units. */
  readonly reach: number;
  /** Frames and views with the same key have the same solids. */
  keyOf(frame: number, view: View): string;
  open(backend: Backend, frameAfter: FrameAfter): (frame: number, view: View) => Promise<Solids>;
  /** Compares any columns that a renderer computed with the reference's. */
  checkColumns(frame: number): Promise<StageCheck[]>;
}

const QUALITIES = { draft: [1, 4], normal: [4, 16], high: [16, 16] };
/** How far occlusion is looked for, as a share of the solids' longest side. */
const OCCLUSION_REACH = 0.2;
const OUTLINE_COLORS = { onLight: fromHex(0x3a3f47), onDark: fromHex(0xd8dce2) };
/** The least radius of an outline, in pixels. A line that is over a pixel wide cannot slip between the samples. */
const LEAST_OUTLINE_RADIUS = 0.51;
const MOST_SAMPLED = 2 ** 12;

export function chooseSampling(options: LightOptions & AppearanceOptions): Sampling {
  const { quality, occlusion, shadows } = withDefaults(LIGHT_OPTIONS, options);
  const [samples, rays] = QUALITIES[quality];
  const isLit = options.shading !== 'flat';
  return {
    samples: options.antialias === false ? 1 : samples,
    occlusionRays: isLit && occlusion ? rays : 0,
    shadowRays: isLit && shadows ? rays / 4 : 0,
    isLit,
  };
}

export function draftOf({ occlusionRays, shadowRays, isLit }: Sampling): Sampling {
  return chooseSampling({
    quality: 'draft',
    occlusion: occlusionRays > 0,
    shadows: shadowRays > 0,
    shading: isLit ? 'sphere' : 'flat',
  });
}

/** The scale is a power of two, so that scaling rounds nothing. */
export function solidSpaceAround(origin: Vector, length: number): SolidSpace {
  return { origin, scale: 2 ** -clamp(Math.round(Math.log2(length || 1)), -1000, 1000) };
}

const lastGeometries = { renderer: lastResult<Geometry>(), reference: lastResult<Geometry>() };

/**
 * Returns a function that gives a source's geometry. The last result is kept, so that another view, pass or scene does
 * not find its bonds and meshes again.
 */
export function geometrySource(source: SolidSource, backend: Backend, frameAfter: FrameAfter = () => undefined) {
  const make = source.open(backend, frameAfter);
  const last = lastGeometries[backend.isReference ? 'reference' : 'renderer'];
  return (moment: Moment) => last(source, `${backend.kind} ${source.keyOf(moment)}`, () => make(moment));
}

function positionsOf(source: SolidSource, { meshes = [], rods = [] }: Geometry): number[][] {
  const lists = [...meshes.map(({ positions }) => positions), ...rods.map(({ ends }) => ends)];
  return [0, 1, 2].map((axis) => {
    const sampled = source.sample?.[axis];
    return sampled
      ? evenSample(sampled.length, MOST_SAMPLED).map((row) => sampled[row])
      : lists.flatMap((list) =>
          evenSample(list.length / 3, MOST_SAMPLED / lists.length + 8).map((i) => list[3 * i + axis]),
        );
  });
}

function outlineColor({ top }: Background): Color {
  return OUTLINE_COLORS[sum(top.slice(0, 3)) < 1.2 && top[3] > 0.5 ? 'onDark' : 'onLight'];
}

function rowFinder(
  geometries: readonly Geometry[],
  linkEnds: readonly number[],
  { origin, scale }: SolidSpace,
): Solids['rowAt'] {
  return ({ vertex, link, position }) => {
    let index = vertex ?? Infinity;
    for (const [member, { spheres }] of geometries.entries()) {
      if (spheres && index < spheres.count) return { member, index: spheres.rows?.[index] ?? index };
      index -= spheres?.count ?? 0;
    }
    const member = linkEnds.findIndex((end) => link < end);
    const row = geometries.at(member)?.rowNear?.(add(origin, scaled(position, 1 / scale)));
    return row === undefined ? undefined : { member, index: row };
  };
}

export function traceOf(sources: readonly SolidSource[], light: LightOptions, background: Background): Trace {
  const box = [0, 1, 2].map((axis) => sources.reduce((whole, source) => whole.join(source.box[axis]), new Range()));
  const typical = Math.max(...sources.map(({ typicalRadius }) => typicalRadius));
  const length = Math.max(...box.map(({ extent }) => extent)) + 2 * typical;
  const space = solidSpaceAround(
    vector((axis) => box[axis].middle),
    length,
  );
  const leastOutline = (view: View) => LEAST_OUTLINE_RADIUS / Math.abs(view.scale[0]);
  let sample: Solids['sample'] | undefined;

  function placementOf(source: SolidSource, view: View): Placement {
    const { radius = 1, leastRadius, opacity = 1 } = source.sphereLook?.(view) ?? {};
    return [
      ...space.origin.map((origin) => ({ origin, scale: space.scale })),
      { origin: 0, scale: space.scale * radius, least: leastRadius && space.scale * leastRadius },
      ...[1, 1, 1, opacity].map((scale) => ({ origin: 0, scale })),
    ];
  }

  async function solidsOf(whole: readonly Geometry[], frame: number, view: View): Promise<Solids> {
    // Layers from one file have one cell.
    const outlines = new Map(
      whole.flatMap(({ outline }) => (outline ? [[outline.ends.join(), outline] as const] : [])),
    );
    const rods = [...outlines.values()].map(({ ends, radius }) => ({
      ends,
      radius: Math.max(radius, leastOutline(view)),
      color: outlineColor(background),
    }));
    const slab = slabOf(view, frame);
    const geometries = await Promise.all(
      [...whole, { rods }].map(async (geometry: Geometry) =>
        slab ? (await import('./clip.js')).clipGeometry(geometry, slab) : geometry,
      ),
    );
    const plan = planShapes(geometries, space);
    if (!sample || sources.some((source) => !source.sample)) {
      const lists = sources.map((source, i) => positionsOf(source, whole[i]));
      sample = { axes: [0, 1, 2].map((axis) => Float64Array.from(lists.flatMap((list) => list[axis]))), size: typical };
    }
    const spheres = geometries.flatMap(({ spheres: columns }, i) =>
      columns ? [{ columns, placement: placementOf(sources[i], view) }] : [],
    );
    return {
      spheres,
      sphereCount: sum(spheres.map(({ columns }) => columns.count)),
      plan,
      results: whole.flatMap(({ results = [] }) => results),
      sample,
      rowAt: rowFinder(geometries, plan.linkEnds, space),
    };
  }

  return {
    space,
    sampling: chooseSampling({ ...light, shading: sources[0].shading, antialias: sources[0].antialias }),
    reach: space.scale * Math.max(OCCLUSION_REACH * length, 3 * typical),
    keyOf: (frame, view) =>
      JSON.stringify([
        slabOf(view, frame),
        sources.map((source) => [
          source.keyOf({ frame, last: view.lastFrame }),
          source.sphereLook?.(view),
          source.outlineRadius && Math.max(source.outlineRadius, leastOutline(view)),
        ]),
      ]),
    open(backend, frameAfter) {
      const opened = sources.map((source) => geometrySource(source, backend, frameAfter));
      return async (frame, view) =>
        solidsOf(await Promise.all(opened.map((at) => at({ frame, last: view.lastFrame }))), frame, view);
    },
    checkColumns: async (frame) =>
      (await Promise.all(sources.map(async (source) => (await source.checkColumns?.(frame)) ?? []))).flat(),
  };
}
