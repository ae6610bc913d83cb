import { meshResult } from '../../src/compute/isosurface/result.js';
import { compareResults } from '../../src/core/stages.js';

/** The first number in which two meshes differ, in words. */
export function meshMismatch(expected, actual) {
  return compareResults(meshResult([expected]), meshResult([actual])).problem;
}
