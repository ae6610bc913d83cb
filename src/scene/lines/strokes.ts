/** Flat lines as the renderers take them: segments with round ends, in pixels. */
import type { Size } from '../../core/image.js';
import { struct } from '../../core/struct.js';
import type { StageCheck } from '../../core/stages.js';
import type { Share } from '../pass.js';
import type { View } from '../view.js';
import { clipSegment } from './projection.js';

/**
 * A pixel's depth in a segment is `reach` less its distance from it, and a `reach` of 0 shows nothing. A line covers a
 * pixel by its greatest depth there, up to 1, in the colour of that segment. So a line never darkens itself.
 */
export const Stroke = struct('Stroke', {
  start: 'vec2f',
  step: 'vec2f',
  /** One over the square of the step's length. */
  inverse: 'f32',
  reach: 'f32',
  /** Red, green and blue, from the lowest byte. */
  color: 'u32',
  opacity: 'f32',
  line: 'u32',
  row: 'u32',
});

export const MOST_RADIUS = 1024;

export interface StrokeSource {
  /** Frames and views with the same key have the same strokes. */
  keyOf(frame: number, view: View): string;
  /** Returns records of `Stroke`, the lowest first. */
  strokesAt(frame: number, view: View): Promise<Float32Array>;
  rowOf?(frame: number, row: number): Promise<Pick<Share, 'index' | 'part'>>;
  checkColumns(frame: number): Promise<StageCheck[]>;
}

export interface Pen {
  readonly radius: number;
  /** RGBA for each row. */
  readonly paint: Float32Array;
  readonly row: number;
  readonly line: number;
}

/** Gives a function that cuts a segment to the picture and writes it at a place. */
export function strokeWriter(records: Float32Array, { width, height }: Size) {
  const words = new Uint32Array(records.buffer, records.byteOffset, records.length);
  const { start, step, inverse, reach, color, opacity, line, row } = Stroke.offsets;
  return (place: number, ends: Float64Array, pen: Pen): void => {
    const at = Stroke.words * place;
    const radius = Math.min(pen.radius, MOST_RADIUS);
    words[at + line] = pen.line;
    if (!(radius > 0) || !clipSegment(ends, width, height, radius + 1)) return;
    for (let axis = 0; axis < 2; axis++) {
      records[at + start + axis] = ends[axis];
      records[at + step + axis] = ends[axis + 2] - ends[axis];
    }
    const square = records[at + step] ** 2 + records[at + step + 1] ** 2;
    records[at + inverse] = square > 1e-12 ? 1 / square : 0;
    // A line that is thinner than a pixel is drawn a pixel wide, and fainter.
    records[at + reach] = Math.max(radius, 0.5) + 0.5;
    records[at + opacity] = pen.paint[4 * pen.row + 3] * Math.min(1, 2 * radius);
    for (let channel = 0; channel < 3; channel++)
      words[at + color] |= Math.round(255 * pen.paint[4 * pen.row + channel]) << (8 * channel);
    words[at + row] = pen.row;
  };
}
