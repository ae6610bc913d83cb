/** Where and when a batch's recorded photons ended, as columns in the order of their numbers. */
import { findRecords } from '../../compute/photons/find-records.js';
import { Photon } from '../../compute/photons/layout.js';
import type { BatchSink } from '../../compute/photons/simulate.js';
import type { BatchResult } from '../../compute/photons/tally.js';
import { awaitedLater } from '../../core/errors.js';
import { spans, sum, type Span } from '../../core/math.js';
import { allocate, onWorker, task } from '../../core/parallel.js';

export interface Landings extends Record<'x' | 'y' | 'z' | 'wavelength', Float32Array> {
  readonly time: Float64Array;
}

const NUMBERS_PER_TASK = 2 ** 18;

/** Lists those of a batch's records whose numbers are in the span, and returns how many they are. */
export const listLandings = task(
  import.meta.url,
  'listLandings',
  (span: Span, kept: Float32Array, epochs: Float64Array | undefined, { x, y, z, wavelength, time }: Landings) => {
    const words = new Uint32Array(kept.buffer, kept.byteOffset, kept.length);
    const { offsets } = Photon;
    const { starts, earlier } = findRecords(words, span);
    let row = earlier;
    for (let i = 0; i < starts.length; i++) {
      const at = starts[i];
      if (at < 0) continue;
      x[row] = kept[at + offsets.position];
      y[row] = kept[at + offsets.position + 1];
      z[row] = kept[at + offsets.position + 2];
      wavelength[row] = kept[at + offsets.wavelength];
      time[row++] = kept[at + offsets.time] + (epochs?.[words[at + offsets.source]] ?? 0);
    }
    return row - earlier;
  },
);

/**
 * Gathers the landings of the first `upTo` photons. Batches must come in order, and only the last can run past `upTo`.
 */
export class LandingList implements BatchSink {
  private readonly columns: Landings;
  private readonly counts: Promise<number>[] = [];
  private end = 0;

  /** Allocates room for every photon. The system commits that memory only as it is filled. */
  constructor(readonly upTo: number) {
    const [x, y, z, wavelength] = [0, 1, 2, 3].map(() => allocate(Float32Array, upTo));
    this.columns = { x, y, z, wavelength, time: allocate(Float64Array, upTo) };
  }

  add({ first, count, kept, epochs }: BatchResult): void {
    const isShared = [kept, this.columns.x].every(({ buffer }) => buffer instanceof SharedArrayBuffer);
    for (const span of spans(Math.min(count, this.upTo - first), isShared ? NUMBERS_PER_TASK : count)) {
      const args = [{ first: span.first, end: span.first + span.count }, kept, epochs, this.part(this.end)] as const;
      this.counts.push(
        awaitedLater(isShared ? onWorker(listLandings, [...args]) : Promise.resolve(listLandings.run(...args))),
      );
    }
    this.end += kept.length / Photon.words;
  }

  async finish(): Promise<Landings> {
    return this.part(0, sum(await Promise.all(this.counts)));
  }

  private part(first: number, end?: number): Landings {
    const { x, y, z, wavelength, time } = this.columns;
    return {
      x: x.subarray(first, end),
      y: y.subarray(first, end),
      z: z.subarray(first, end),
      wavelength: wavelength.subarray(first, end),
      time: time.subarray(first, end),
    };
  }
}
