/** A scene's materials, and their tables: functions that are linear between points and constant beyond their ends. */
import type { Distribution, Medium, Property, SceneFile } from './schema.js';

export type Curve = readonly (readonly [number, number])[];

/** A density that slopes is followed by this many straight pieces of its cumulative distribution. */
const PIECES = 16;

export function breakpoints(property: Property): Curve {
  return typeof property === 'number' ? [[0, property]] : property;
}

export function curveAt(table: Curve, x: number): number {
  let next = 0;
  for (let end = table.length; next < end;) {
    const middle = (next + end) >> 1;
    if (table[middle][0] > x) end = middle;
    else next = middle + 1;
  }
  if (next === 0 || next === table.length) return table[Math.max(0, next - 1)][1];
  const [x0, y0] = table[next - 1];
  const [x1, y1] = table[next];
  return y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
}

/** The table whose value at a uniform number is a draw from the distribution. */
export function inverseCdf(distribution: Distribution): Curve {
  if (typeof distribution === 'number') return [[0, distribution]];
  if ('cdf' in distribution) return distribution.cdf.map(([value, cumulative]) => [cumulative, value]);
  const points: [number, number][] = [[0, distribution[0][0]]];
  let total = 0;
  distribution.slice(1).forEach(([x1, y1], i) => {
    const [x0, y0] = distribution[i];
    const pieces = y0 === y1 || distribution.length > 256 ? 1 : PIECES;
    for (let piece = 1; piece <= pieces; piece++) {
      total += ((x1 - x0) / pieces) * (y0 + ((y1 - y0) * (piece - 0.5)) / pieces);
      points.push([total, x0 + ((x1 - x0) * piece) / pieces]);
    }
  });
  return points.map(([cumulative, value]) => [cumulative / total, value]);
}

const VACUUM: SceneFile['materials'][string] = { index: 1, components: [] };

/** Returns the named material. It is vacuum if no name is given, or if the scene does not declare it. */
export function materialOf({ materials }: SceneFile, name?: string): SceneFile['materials'][string] {
  return name !== undefined && Object.hasOwn(materials, name) ? materials[name] : VACUUM;
}

/** A material's number in the kernels. Vacuum is 0, unless the scene declares it. */
export function materialCode({ materials }: SceneFile, name?: string): number {
  return name === undefined ? 0 : Object.keys(materials).indexOf(name) + 1;
}

/** Whether light in a medium is ever scattered or absorbed. */
export function interacts({ absorptionLength, scatteringLength, mieLength, components }: Medium): boolean {
  return (absorptionLength ?? scatteringLength ?? mieLength) !== undefined || components.length > 0;
}

/**
 * Returns the index that sets light's speed. The group index, n − λ·dn/dλ, is constant along each piece of a table, and
 * never below n.
 */
export function timingIndex({ velocity }: SceneFile, { index, groupIndex }: Medium): Curve {
  const points = breakpoints(velocity === 'group' ? (groupIndex ?? index) : index);
  if (velocity !== 'group' || groupIndex) return points;
  const pieces = points.slice(1).flatMap(([x1, y1], i): Curve => {
    const [x0, y0] = points[i];
    const group = y0 - (x0 * (y1 - y0)) / (x1 - x0);
    return x1 > x0 && y1 < y0
      ? [
          [x0, group],
          [x1, group],
        ]
      : [
          [x0, y0],
          [x1, y1],
        ];
  });
  return [points[0], ...pieces, points[points.length - 1]];
}

/** Pairs of a decay time and its share of the light. */
export function decaysOf({ decay }: NonNullable<Medium['scintillation']>): Curve {
  return typeof decay === 'number' ? [[decay, 1]] : decay;
}
