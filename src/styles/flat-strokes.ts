/** What flat lines and flat arrows have in common. */
import { inputError } from '../core/errors.js';
import { strokePass } from '../render/strokes/pass.js';
import { projectionOf, type LineProjection } from '../scene/lines/projection.js';
import type { StrokeSource } from '../scene/lines/strokes.js';
import { valuesAt, type Moment } from '../scene/motion.js';
import { checkComputedColumns, dataFrameAt, type ParticleLayer } from '../scene/particles/layer.js';
import { radiusAt } from '../scene/particles/placement.js';
import type { Pass } from '../scene/pass.js';
import type { View } from '../scene/view.js';

export interface StrokeRequest {
  readonly moment: Moment;
  readonly size: View['size'];
  readonly projection: LineProjection;
  /** The radius in pixels, for a row whose radius column is 1. */
  readonly radius: number;
}

export function flatPass(
  layer: ParticleLayer,
  strokesOf: (request: StrokeRequest) => Promise<Float32Array>,
  rowOf?: StrokeSource['rowOf'],
): Pass {
  if (layer.style.antialias === false) throw inputError('flat lines and arrows are always antialiased');
  function requestAt(frame: number, view: View): StrokeRequest {
    const { value, isPixels } = radiusAt(layer, view);
    return {
      moment: { frame, last: view.lastFrame },
      size: view.size,
      projection: projectionOf(view, frame, { x: 0, y: 0, ...view.size }),
      radius: value * (isPixels ? 1 : Math.abs(view.scale[0])),
    };
  }
  return strokePass({
    keyOf(frame, view) {
      const { moment, ...rest } = requestAt(frame, view);
      return JSON.stringify([dataFrameAt(layer, frame), valuesAt(layer.tracks, moment), rest]);
    },
    strokesAt: (frame, view) => strokesOf(requestAt(frame, view)),
    rowOf,
    checkColumns: (frame) => checkComputedColumns(layer, frame),
  });
}
