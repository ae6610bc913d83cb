/** Tells whether rays will go through many solids before their light is spent. That changes only the speed. */
import { evenSample } from '../../core/math.js';
import type { Numbers } from '../../data/column.js';
import type { Solids } from '../../scene/solids/trace.js';

/** At this opacity, a ray enters about 64 solids. */
const FAINT = 0.1;
const MOST_SAMPLED = 256;
const RGBA = 4;

function alphasOf(colors: ArrayLike<number>): number[] {
  return evenSample(colors.length / RGBA, MOST_SAMPLED).map((i) => colors[RGBA * i + 3]);
}

function sampleOf(column: Numbers | undefined): number[] {
  return column ? evenSample(column.length, MOST_SAMPLED).map((row) => column[row]) : [1];
}

export function hasFaintSolids({ spheres, plan }: Solids): boolean {
  const ofSpheres = spheres.flatMap(({ columns, placement }) => {
    const { scale } = placement[placement.length - 1];
    return sampleOf(columns.parts.at(-1)).map((alpha) => alpha * scale);
  });
  const ofMeshes = plan.vertexRuns.flatMap(({ mesh }) => alphasOf(mesh.color));
  return [...ofSpheres, ...ofMeshes].some((alpha) => alpha < FAINT);
}
