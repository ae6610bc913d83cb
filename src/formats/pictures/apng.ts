/** Plays an animated PNG: each frame as a viewer shows it, laid over the frames before. */
import { imageOfSamples, type Image } from '../../core/image.js';
import type { PngFormat, PngFrame } from './png-chunks.js';
import { decodePngPixels } from './png-pixels.js';

type Samples = Uint8Array | Uint16Array;

function blendRow(source: Samples, target: Samples, full: number): void {
  for (let at = 0; at < source.length; at += 4) {
    const front = full * source[at + 3];
    const behind = target[at + 3] * (full - source[at + 3]);
    if (front === 0) continue;
    for (let i = at; i < at + 3; i++)
      target[i] = Math.round((source[i] * front + target[i] * behind) / (front + behind));
    target[at + 3] = Math.round((front + behind) / full);
  }
}

export function* playApng(format: PngFormat, frames: readonly PngFrame[]): Generator<Image> {
  const { width, height } = format;
  const isDeep = format.depth === 16;
  let canvas: Samples = new (isDeep ? Uint16Array : Uint8Array)(4 * width * height);
  for (const frame of frames) {
    const rowOf = (samples: Samples, row: number) =>
      samples.subarray(4 * ((frame.y + row) * width + frame.x)).subarray(0, 4 * frame.width);
    const part = decodePngPixels({ ...format, width: frame.width, height: frame.height }, frame.data);
    const shown = canvas.slice();
    for (let row = 0; row < frame.height; row++) {
      const source = (part.pixels16 ?? part.pixels).subarray(4 * frame.width * row, 4 * frame.width * (row + 1));
      if (frame.isBlended) blendRow(source, rowOf(shown, row), isDeep ? 65535 : 255);
      else rowOf(shown, row).set(source);
    }
    yield imageOfSamples({ width, height }, shown);
    if (frame.disposal === 'keep') canvas = shown;
    if (frame.disposal !== 'clear') continue;
    canvas = shown.slice();
    for (let row = 0; row < frame.height; row++) rowOf(canvas, row).fill(0);
  }
}
