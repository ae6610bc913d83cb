import { inputError } from '../../core/errors.js';
import { requireSeed } from '../../core/random.js';
import { requirePlacement, requireVolumeSize, spacedAxes, type Volume } from '../../data/volume.js';
import { findScalarField } from './fields.js';
import type { SampleGrid } from './grid.js';
import { suggestSurface } from './threshold.js';

/** A built-in volume, which is made on the GPU. */
export interface BuiltInVolume {
  readonly builtIn: string;
  /** Samples along each side. The default is 256. */
  readonly resolution?: number;
  readonly seed?: number;
}

/** @internal */
export function sampleGridOf(volume: Volume | BuiltInVolume, cap = false): SampleGrid {
  if ('builtIn' in volume) {
    const { builtIn, resolution: side = 256, seed = 0 } = volume;
    const field = findScalarField(builtIn);
    requireVolumeSize([side, side, side]);
    const { start, step } = field.lattice(side);
    return {
      size: [side, side, side],
      axes: spacedAxes([step, step, step]),
      origin: [start, start, start],
      values: { field, seed: requireSeed(seed) },
      cap,
    };
  }
  const { size, samples, axes = spacedAxes([1, 1, 1]), origin = [0, 0, 0] } = volume;
  if (![Uint8Array, Int16Array, Uint16Array, Float32Array].some((type) => samples instanceof type)) {
    throw inputError('samples must be a Uint8Array, Int16Array, Uint16Array or Float32Array');
  }
  if (samples.length !== requireVolumeSize(size))
    throw inputError(`${size.join('×')} is not ${samples.length} samples`);
  requirePlacement(axes, origin);
  return { size, axes, origin, values: { samples }, cap };
}

/** @internal */
export function isovalueFor({ size, values }: SampleGrid, given: number | undefined): number {
  return given ?? ('field' in values ? values.field.iso : suggestSurface({ size, samples: values.samples }).iso);
}
