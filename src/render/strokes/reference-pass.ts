/** The definition of a picture of lines: every stroke is tried for every pixel, and light is added in float64. */
import { Stroke, type StrokeSource } from '../../scene/lines/strokes.js';
import type { PixelRequest, ReferenceContext, ReferencePass, Shares } from '../../scene/pass.js';
import { premultiplied, putOnGround } from '../ground.js';
import { overruleByPlainPixels } from '../plain-pixels.js';
import { depthIn, SEE_THROUGH } from './coverage.js';
import { drawStrokes } from './cpu-pass.js';

/** The cost of testing a stroke, relative to the plainest test of a shape. */
const TEST_COST = 4;

/** The lines that show in a pixel, nearest first. */
function linesAt(strokes: Float32Array, x: number, y: number): { weight: number; color: number; row: number }[] {
  const { line, color, opacity, row } = Stroke.offsets;
  const words = new Uint32Array(strokes.buffer, strokes.byteOffset, strokes.length);
  const deepest = new Map<number, { at: number; depth: number }>();
  for (let at = 0; at < strokes.length; at += Stroke.words) {
    const depth = depthIn(strokes, at, x, y);
    if (depth > 0 && depth >= (deepest.get(words[at + line])?.depth ?? 0)) deepest.set(words[at + line], { at, depth });
  }
  let through = 1;
  return [...deepest.values()].reverse().flatMap(({ at, depth }) => {
    if (through <= SEE_THROUGH) return [];
    const weight = through * Math.min(depth, 1) * strokes[at + opacity];
    through -= weight;
    return { weight, color: words[at + color], row: words[at + row] };
  });
}

export function openReference(source: StrokeSource, context: ReferenceContext): ReferencePass {
  return {
    async draw(frame, view, image) {
      const strokes = await source.strokesAt(frame, view);
      await drawStrokes(strokes, image, context);
      const tests = (TEST_COST * strokes.length) / Stroke.words;
      const draw = (chosen: readonly number[]) => {
        const pixels = new (context.isStacked ? Float32Array : Uint8Array)(4 * chosen.length);
        chosen.forEach((pixel, place) => {
          const light = [0, 0, 0, 0];
          for (const { weight, color } of linesAt(strokes, pixel % image.width, Math.floor(pixel / image.width))) {
            for (let channel = 0; channel < 3; channel++)
              light[channel] += (weight * ((color >> (8 * channel)) & 255)) / 255;
            light[3] += weight;
          }
          putOnGround(pixels, place, light, 0, premultiplied(context.background));
        });
        return pixels;
      };
      const reference = { stage: 'lines', tests: { empty: tests, covered: tests }, draw };
      return [
        ...(await source.checkColumns(frame)),
        await overruleByPlainPixels(image, frame, context.checked, reference),
      ];
    },
  };
}

export async function pick(source: StrokeSource, { frame, view, pixel }: PixelRequest): Promise<Shares> {
  const lines = linesAt(await source.strokesAt(frame, view), ...pixel);
  const shares = lines.map(async ({ weight, row }) => ({
    weight,
    ...((await source.rowOf?.(frame, row)) ?? { index: row }),
  }));
  return { shares: await Promise.all(shares) };
}
