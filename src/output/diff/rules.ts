import { inputError } from '../../core/errors.js';
import { COMPARISON_OPTIONS, type ComparisonOptions } from '../../options/gates.js';
import { withDefaults } from '../../options/option.js';
import { readMask } from './mask.js';
import type { Rules } from './pair.js';

export async function rulesOf(options: ComparisonOptions): Promise<Rules> {
  const { tolerance, threshold, perceptual, maxPixels, mask } = withDefaults(COMPARISON_OPTIONS, options);
  if (options.threshold !== undefined && !perceptual)
    throw inputError('--threshold is for --perceptual; --tolerance allows a difference of so many levels');
  if (options.tolerance !== undefined && perceptual) throw inputError('--perceptual cannot be used with --tolerance');
  return {
    criterion: perceptual ? { perceptual: threshold } : { tolerance },
    maxPixels,
    mask: mask === undefined ? undefined : await readMask(mask),
  };
}
