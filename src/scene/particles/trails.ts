/** A trajectory's frame in front of those before it, as one set of columns. */
import { sum } from '../../core/math.js';
import { allocate } from '../../core/parallel.js';
import { fadeAt, framesShown } from '../circles/look.js';
import { circleColumns, inDrawOrder, type CircleColumns } from './columns.js';
import type { ParticleLayer } from './layer.js';

/** Joins frames into one set of columns. Each frame keeps its own part of the palette, which is faded by its age. */
function joined(frames: readonly CircleColumns[], fades: readonly number[]): CircleColumns {
  const count = sum(frames.map((frame) => frame.count));
  const parts = frames[0].parts.map((_, i) =>
    frames.some((frame) => frame.parts[i]) ? allocate(Float64Array, count).fill(1) : undefined,
  );
  const picks = allocate(Int32Array, count);
  const palette: CircleColumns['palette'][number][] = [];
  let first = 0;
  frames.forEach((frame, place) => {
    parts.forEach((part, i) => part?.set(frame.parts[i] ?? [], first));
    for (let row = 0; row < frame.count; row++) picks[first + row] = palette.length + (frame.picks?.[row] ?? -1);
    for (const [red, green, blue, alpha] of frame.palette) palette.push([red, green, blue, alpha * fades[place]]);
    first += frame.count;
  });
  return { count, parts, picks, palette };
}

/** Gives a frame's columns with their trails. An animation's trails are made from its states instead. */
export function columnsWithTrails(layer: ParticleLayer): (frame: number) => Promise<CircleColumns> {
  if (!layer.look.trails || layer.animation) return (frame) => circleColumns(layer, frame);
  let kept = new Map<number, Promise<CircleColumns>>();
  return async (frame) => {
    const shown = framesShown(frame, layer.look);
    kept = new Map(shown.map((index) => [index, kept.get(index) ?? circleColumns(layer, index).then(inDrawOrder)]));
    return joined(
      await Promise.all(kept.values()),
      shown.map((index) => fadeAt(frame - index, layer.look)),
    );
  };
}
