/** Writes the timeline as Chrome's trace events, which Perfetto opens. */
import { dirname } from 'node:path';
import { GPU_TRACK, TIMELINE } from '../core/timeline.js';
import { makeFolder, writeWhole } from '../formats/files.js';

export async function writeTrace(path: string): Promise<void> {
  const { stretches = [], gpuOffset } = TIMELINE;
  const lanes: { track: string; end: number }[] = [];
  const placed = stretches.map(({ start, end, ...rest }) => {
    const shift = rest.track === GPU_TRACK ? gpuOffset : 0;
    return { ...rest, start: Math.round(1000 * (start + shift)), end: Math.round(1000 * (end + shift)) };
  });
  // Events of one thread may not overlap, so a track gets as many lanes as it needs.
  const events = placed
    .sort((a, b) => a.start - b.start)
    .map(({ track, name, start, end }) => {
      const free = lanes.findIndex((lane) => lane.track === track && lane.end <= start);
      const lane = free < 0 ? lanes.length : free;
      lanes[lane] = { track, end };
      return { name, cat: track, ph: 'X', ts: start, dur: end - start, pid: 1, tid: lane + 1 };
    });
  const names = lanes.map(({ track }, lane) => ({
    name: 'thread_name',
    ph: 'M',
    pid: 1,
    tid: lane + 1,
    args: { name: track },
  }));
  const traceEvents = [
    { name: 'process_name', ph: 'M', pid: 1, tid: 1, args: { name: 'render' } },
    ...names,
    ...events,
  ];
  await makeFolder(dirname(path));
  await writeWhole(path, JSON.stringify({ displayTimeUnit: 'ms', traceEvents }));
}
