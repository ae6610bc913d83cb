/** Which rays make a picture of solids: the camera's, the lights, and the fixed places and directions that are sampled. */
import type { StructValue } from '../../core/struct.js';
import { add, combine, scaled, subtract, unit, type Vector } from '../../core/vector.js';
import type { Background } from '../../scene/background.js';
import type { Sampling, Trace } from '../../scene/solids/trace.js';
import { axesAt, centreAt, eyeDistance, screenOf, type View } from '../../scene/view.js';
import { KEY, STRENGTHS } from '../lighting.js';
import { MOST_SAMPLES, type TraceJob } from './layout.js';

/**
 * The rows of a pixel's samples, for each number of samples. Sample i is in column i of a grid with that many rows and
 * columns.
 */
const SAMPLE_ROWS: Readonly<Record<number, readonly number[]>> = {
  1: [0],
  4: [2, 0, 3, 1],
  16: [8, 0, 13, 5, 10, 2, 15, 7, 11, 3, 14, 6, 9, 1, 12, 4],
};
/** Bayer's order, in which neighbouring pixels are far apart. */
const PATTERN = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** Rounds a value far more coarsely than sines differ between machines. */
const coarse = (value: number) => Math.round(value * 2 ** 16) / 2 ** 16;

/**
 * Returns a table of four floats each: MOST_SAMPLES places in a pixel, and then for each pixel of the pattern a spiral
 * of points spread evenly over the unit sphere. They are fixed in the data's space, so shading does not crawl as the
 * camera turns.
 */
export function sampleTable({ samples, occlusionRays, shadowRays }: Sampling): Float32Array {
  const places = Array.from({ length: MOST_SAMPLES }, (_, i) =>
    i < samples ? [(i + 0.5) / samples, (SAMPLE_ROWS[samples][i] + 0.5) / samples, 0, 0] : [0, 0, 0, 0],
  );
  const spiral = (count: number, rank: number) =>
    Array.from({ length: count }, (_, i) => {
      const height = 1 - (2 * (i + (rank + 0.5) / PATTERN.length)) / count;
      const radius = Math.sqrt(1 - height * height);
      const angle = 2 * Math.PI * ((i * GOLDEN + rank * Math.SQRT2) % 1);
      return [radius * Math.cos(angle), radius * Math.sin(angle), height, 0].map(coarse);
    });
  return Float32Array.from(
    [
      ...places,
      ...PATTERN.flatMap((rank) => [...spiral(samples * occlusionRays, rank), ...spiral(samples * shadowRays, rank)]),
    ].flat(),
  );
}

export type Rays = Omit<StructValue<typeof TraceJob.fields>, 'band_top' | 'rows' | 'first_phase' | 'phases' | 'period'>;

export function raysOf(
  { space, sampling, reach }: Trace,
  view: View,
  frame: number,
  { background: { top }, isStacked }: { readonly background: Background; readonly isStacked: boolean },
  spheres: number,
): Rays {
  const { right, up, toward } = axesAt(view, frame);
  const { perspective, size } = view;
  const inSpace = (point: Vector) => scaled(subtract(point, space.origin), space.scale);
  const screen = screenOf(view, frame);
  const [across, down] = [screen.across, screen.down].map((step) => scaled(step, space.scale));
  const centre = inSpace(centreAt(view, frame));
  const key = unit(combine([right, up, toward], KEY));
  return {
    ...{ across, down, toward, up, key, reach, spheres },
    // The corner is found from the centre, which keeps the precision of data that is far from zero.
    corner: subtract(
      centre,
      add(scaled(across, view.area.x + view.area.width / 2), scaled(down, view.area.y + view.area.height / 2)),
    ),
    eye: add(centre, scaled(toward, perspective ? space.scale * eyeDistance(view) : 0)),
    halfway: unit(add(key, toward)),
    is_perspective: Number(perspective !== undefined),
    samples: sampling.samples,
    occlusion_rays: sampling.occlusionRays,
    shadow_rays: sampling.shadowRays,
    is_lit: Number(sampling.isLit),
    width: size.width,
    background: [top[0] * top[3], top[1] * top[3], top[2] * top[3], top[3]],
    strengths: STRENGTHS,
    is_stacked: Number(isStacked),
    zero: 0,
  };
}
