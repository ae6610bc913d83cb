/** An arrow as strokes in a picture, and as a rod with a cone. */
import { allocate } from '../../core/parallel.js';
import { add, cross, perpendicular, scaled, unit, type Vector } from '../../core/vector.js';
import { projectRow } from '../../scene/lines/projection.js';
import { Stroke, strokeWriter } from '../../scene/lines/strokes.js';
import type { Geometry } from '../../scene/solids/geometry.js';
import { circleOf, MeshBuilder } from '../../scene/solids/mesh-builder.js';
import { pointAt } from '../../data/cell.js';
import type { Numbers } from '../../data/column.js';
import type { StrokeRequest } from '../flat-strokes.js';

/** The size of an arrow's head, in radii of the shaft. A head takes at most half of its arrow. */
const HEAD = { length: 6, halfWidth: 2.4 };
const CONE_SIDES = 12;

export interface Arrows {
  readonly tails: readonly Numbers[];
  readonly tips: readonly Numbers[];
  readonly paint: Float32Array;
}

/** Returns four strokes for each arrow: the shaft, and the three sides of the head, which between them fill it. */
export function arrowStrokes(
  { tails, tips, paint }: Arrows,
  { projection, size, radius }: StrokeRequest,
): Float32Array {
  const count = tails[0].length;
  const records = allocate(Float32Array, 4 * Stroke.words * count);
  const write = strokeWriter(records, size);
  const ends = new Float64Array(4);
  for (let row = 0; row < count; row++) {
    projectRow(projection, tails, row, ends, 0);
    projectRow(projection, tips, row, ends, 2);
    const [tailX, tailY, tipX, tipY] = ends;
    const length = Math.hypot(tipX - tailX, tipY - tailY);
    const head = Math.min(0.5, (HEAD.length * radius) / length) || 0;
    const backX = head * (tailX - tipX);
    const backY = head * (tailY - tipY);
    const spread = HEAD.halfWidth / HEAD.length;
    const left = [tipX + backX - spread * backY, tipY + backY + spread * backX];
    const right = [tipX + backX + spread * backY, tipY + backY - spread * backX];
    const segments = [
      [tailX, tailY, tipX, tipY],
      [...left, tipX, tipY],
      [...right, tipX, tipY],
      [...left, ...right],
    ];
    segments.forEach((segment, part) => {
      ends.set(segment);
      write(4 * row + part, ends, { radius, paint, row, line: row });
    });
  }
  return records;
}

export function arrowSolids({ tails, tips, paint }: Arrows, radius: number): Geometry {
  const count = tails[0].length;
  const circle = circleOf(CONE_SIDES);
  const mesh = new MeshBuilder(paint, count * (3 * CONE_SIDES + 1), 2 * count * CONE_SIDES);
  const ends = new Float64Array(6 * count);
  const color = new Float32Array(8 * count);
  let rods = 0;
  for (let row = 0; row < count; row++) {
    const tail = pointAt(tails, row);
    const tip = pointAt(tips, row);
    const whole = add(tip, scaled(tail, -1));
    const length = Math.hypot(...whole);
    if (!(length > 0 && length < Infinity)) continue;
    const forward = scaled(whole, 1 / length);
    const headLength = Math.min(length / 2, HEAD.length * radius);
    const halfWidth = Math.max(1.5 * radius, (headLength * HEAD.halfWidth) / HEAD.length);
    const neck = add(tip, scaled(forward, -headLength));
    const side = perpendicular(forward);
    const up = cross(forward, side);
    const spokes = circle.map(([a, b]) => add(scaled(side, a), scaled(up, b)));
    const slanted = (spoke: Vector) => unit(add(scaled(spoke, headLength), scaled(forward, halfWidth)));
    const ringOf = (centre: Vector, width: number, normalOf: (spoke: Vector) => Vector) =>
      spokes.map((spoke) => mesh.vertex(add(centre, scaled(spoke, width)), normalOf(spoke), row))[0];
    const back = scaled(forward, -1);
    mesh.fan(
      mesh.vertex(neck, back, row),
      ringOf(neck, halfWidth, () => back),
      CONE_SIDES,
    );
    const rim = ringOf(neck, halfWidth, slanted);
    // The tip is a vertex for each face, with that face's normal.
    const apex = ringOf(tip, 0, slanted);
    for (let i = 0; i < CONE_SIDES; i++) mesh.triangle(rim + i, rim + ((i + 1) % CONE_SIDES), apex + i);
    ends.set([...tail, ...neck], 6 * rods);
    for (const end of [0, 4]) color.set(paint.subarray(4 * row, 4 * row + 4), 8 * rods + end);
    rods++;
  }
  return {
    meshes: [mesh.finish()],
    rods: [{ ends: ends.subarray(0, 6 * rods), radius, color: color.subarray(0, 8 * rods) }],
  };
}
