/** Gathers hits, which come in the order of their photons, into events. */
import type { PhotonEvent, PhotonRecords } from '../../options/photons.js';
import { eventsBefore, type Sequence } from './sequence.js';

export class EventBuilder {
  /** The event that is being gathered, as the sequence counts them. */
  private count: number;
  private readonly channels = new Map<number, { channel: number; hits: number; earliest: number; charge: number }>();

  /** `first` is the run's first photon. */
  constructor(
    private readonly sequence: Sequence,
    first: number,
  ) {
    const count = eventsBefore(sequence, first);
    this.count = sequence.startOf(count) > first ? count - 1 : count;
  }

  /** Adds hits, and yields the events that end before the last of them. */
  *add({ photon, channel, preciseTime, charge }: PhotonRecords): Generator<PhotonEvent> {
    for (let i = 0, end = this.sequence.startOf(this.count + 1); i < photon.length; i++) {
      if (channel[i] < 0) continue;
      for (; photon[i] >= end; end = this.sequence.startOf(this.count + 1)) yield this.take();
      const reading = this.channels.get(channel[i]) ?? { channel: channel[i], hits: 0, earliest: Infinity, charge: 0 };
      this.channels.set(channel[i], reading);
      reading.hits++;
      reading.earliest = Math.min(reading.earliest, preciseTime[i]);
      reading.charge += charge[i];
    }
  }

  /**
   * Yields the remaining events of a run that ends before photon `end`. At least `events` are given in all, even if the
   * last have no photons.
   */
  *finish(end: number, events: number): Generator<PhotonEvent> {
    while (this.sequence.startOf(this.count) < end || this.count < events) yield this.take();
  }

  private take(): PhotonEvent {
    const channels = [...this.channels.values()].sort((a, b) => a.channel - b.channel);
    this.channels.clear();
    return { event: this.sequence.numberOf(this.count++), channels };
  }
}
