/** Where and when a batch's recorded photons ended, as columns in the order of their numbers. */
import { Photon } from '../../compute/photons/layout.js';
import { placesByNumber } from '../../compute/photons/records.js';
import type { BatchSink } from '../../compute/photons/simulate.js';
import type { BatchResult } from '../../compute/photons/tally.js';
import { awaitedLater } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import { allocate, onWorker, task } from '../../core/parallel.js';

export interface Landings extends Record<'x' | 'y' | 'z' | 'wavelength', Float32Array> {
  readonly time: Float64Array;
}

/** Returns how many of them have a number below `upTo` in their batch. */
export const listLandings = task(
  import.meta.url,
  'listLandings',
  (kept: Float32Array, upTo: number, epochs: Float64Array | undefined, { x, y, z, wavelength, time }: Landings) => {
    const words = new Uint32Array(kept.buffer, kept.byteOffset, kept.length);
    const { offsets } = Photon;
    const places = placesByNumber(kept).subarray(0, upTo);
    let count = 0;
    for (let number = 0; number < places.length; number++) {
      const at = places[number] * Photon.words;
      if (at < 0) continue;
      x[count] = kept[at + offsets.position];
      y[count] = kept[at + offsets.position + 1];
      z[count] = kept[at + offsets.position + 2];
      wavelength[count] = kept[at + offsets.wavelength];
      time[count++] = kept[at + offsets.time] + (epochs?.[words[at + offsets.source]] ?? 0);
    }
    return count;
  },
);

/** Batches come in order, and only the last can run past `upTo`. */
export class LandingList implements BatchSink {
  private readonly columns: Landings;
  private readonly counts: Promise<number>[] = [];
  private end = 0;

  /** The system gives the memory only as it is filled. */
  constructor(readonly upTo: number) {
    const [x, y, z, wavelength] = [0, 1, 2, 3].map(() => allocate(Float32Array, upTo));
    this.columns = { x, y, z, wavelength, time: allocate(Float64Array, upTo) };
  }

  add({ first, kept, epochs }: BatchResult): void {
    const args = [kept, this.upTo - first, epochs, this.part(this.end)] as const;
    const isShared = [kept, this.columns.x].every(({ buffer }) => buffer instanceof SharedArrayBuffer);
    this.counts.push(
      awaitedLater(isShared ? onWorker(listLandings, [...args]) : Promise.resolve(listLandings.run(...args))),
    );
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
