/** This is apart from records.ts, so that the threads which use it do not load the scene's schema. */
import type { Span } from '../../core/math.js';
import { Photon } from './layout.js';

/**
 * Finds where in `words` the record of each photon in a span starts, or −1, and counts the records of earlier photons.
 */
export function findRecords(words: Uint32Array, { first, end }: Span): { starts: Int32Array; earlier: number } {
  const starts = new Int32Array(end - first).fill(-1);
  const stride = Photon.words;
  const offset = Photon.offsets.number;
  let earlier = 0;
  for (let at = 0; at < words.length; at += stride) {
    const number = words[at + offset];
    earlier += Number(number < first);
    if (number >= first && number < end) starts[number - first] = at;
  }
  return { starts, earlier };
}
