import { spans, sum } from '../../core/math.js';
import type { Buffers } from '../../gpu/buffers.js';
import type { Batch } from '../../gpu/commands.js';
import { Circle, CIRCLE_BYTES } from '../../scene/circles/layout.js';
import { SLICE_SIZE } from './layout.js';

/** Up to SLICE_SIZE consecutive circles on the GPU. A list of slices runs from farthest to nearest. */
export interface Slice {
  readonly first: number;
  readonly count: number;
  readonly circles: GPUBufferBinding;
}

/** Cuts circles into slices. With no circles there is still one, which draws the background. */
export function sliceSpans(count: number): { first: number; count: number }[] {
  return count === 0 ? [{ first: 0, count: 0 }] : spans(count, SLICE_SIZE);
}

export function createSlices(buffers: Buffers, count: number): Slice[] {
  return sliceSpans(count).map((span) => ({
    ...span,
    circles: { buffer: buffers.create('circles', CIRCLE_BYTES * span.count) },
  }));
}

export function uploadSlices(buffers: Buffers, circles: Float32Array): Slice[] {
  return sliceSpans(circles.length / Circle.words).map(({ first, count }) => {
    const part = circles.subarray(first * Circle.words, (first + count) * Circle.words);
    return { first, count, circles: { buffer: buffers.upload('circles', part) } };
  });
}

/** Views of circles that are already in one buffer. */
export function slicesOfBuffer(buffer: GPUBuffer, total: number): Slice[] {
  return sliceSpans(total).map(({ first, count }) => ({
    first,
    count,
    circles: { buffer, offset: first * CIRCLE_BYTES, size: Math.max(1, count) * CIRCLE_BYTES },
  }));
}

/** A slice's part of an array that has `words` floats for each circle. */
export function bytesOfSlice(values: Float32Array, { first, count }: Slice, words: number): Uint8Array {
  return new Uint8Array(values.buffer, values.byteOffset + 4 * words * first, 4 * words * count);
}

/** Records a download of some slices, which is filled once the batch has completed. */
export function downloadSlices(batch: Batch, slices: readonly Slice[], words = Circle.words): Float32Array {
  const values = new Float32Array(words * sum(slices.map(({ count }) => count)));
  for (const slice of slices)
    batch.download(slice.circles.buffer, bytesOfSlice(values, slice, words), slice.circles.offset);
  return values;
}
