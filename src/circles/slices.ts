import { spans } from '../core/math.js';
import type { Buffers } from '../gpu/buffers.js';
import { Circle, CIRCLE_BYTES, SLICE_SIZE } from './layout.js';

/** Up to SLICE_SIZE consecutive circles on the GPU. A list of slices runs from farthest to nearest. */
export interface Slice {
  readonly first: number;
  readonly count: number;
  readonly circles: GPUBufferBinding;
}

/** Even no circles make one slice, which draws the background. */
export function sliceSpans(count: number): { first: number; count: number }[] {
  return count === 0 ? [{ first: 0, count: 0 }] : spans(count, SLICE_SIZE);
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
