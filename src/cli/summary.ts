/** Puts a report into words for the terminal. */
import { formatSize } from '../core/image.js';
import { sum } from '../core/math.js';
import { counted, figure } from '../core/words.js';
import { outcomeRows, WEIGHTED_NOTE, type PhotonResults } from '../compute/photons/results.js';
import { deviceName, type Report } from '../output/report.js';
import { textTable } from './text.js';

const MAX_FAILURES_SHOWN = 8;
const NOT_DRAWING = ['read', 'fit', 'upload', 'encode', 'write', 'check'];

export function timingSummary(report: Report, destination: string): string {
  const { scene, frames, renderer, adapter, timing } = report;
  const where = deviceName(renderer, adapter, ' (software driver)');
  const rows = Object.entries(timing.stages).map(([stage, { median, p95, total }]) => [
    stage,
    ...[median, p95, total].map(figure),
    timing.overlapping?.includes(stage) ? 'overlaps the other stages' : '',
  ]);
  return [
    `${scene}: ${counted(frames, 'frame')} of ${formatSize(report)} on ${where} → ${destination}`,
    textTable([['ms', 'median', '95%', 'total', ''], ...rows], 'lrrrl'),
    `first frame after ${figure(timing.startup)} ms, all after ${figure(timing.total)} ms`,
  ].join('\n');
}

/** Returns the line that the course's scripts read: the mean time to animate and draw a frame. */
export function courseTotal({ timing, frames }: Report): string {
  const drawing = Object.entries(timing.stages).filter(([stage]) => !NOT_DRAWING.includes(stage));
  // A device without timestamps times no stage of drawing, so the wall time stands in.
  const total = drawing.length > 0 ? sum(drawing.map(([, stage]) => stage.total)) : timing.total;
  return `Total: ${(total / frames).toFixed(4)} ms`;
}

export function outcomeTable(results: PhotonResults): string {
  return [textTable(outcomeRows(results), 'lrr'), ...(results.weighted ? [WEIGHTED_NOTE] : [])].join('\n');
}

export function checkSummary(
  { passed, maxError, failures, statistical, stages = {} }: NonNullable<Report['check']>,
  { frames: all, resumed = 0 }: Report,
): string {
  const frames = all - resumed;
  const unchecked = resumed > 0 ? `; ${counted(resumed, 'frame')} from an earlier run went unchecked` : '';
  if (statistical)
    return [
      ...statistical.problems,
      `check ${passed ? 'passed' : 'FAILED'} against ${counted(statistical.photons, 'photon')} of the CPU reference`,
    ].join('\n');
  if (passed)
    return [
      ...Object.entries(stages).map(([stage, method]) => `${stage}: ${method}`),
      `check passed: ${counted(frames, 'frame')}, largest error ${counted(maxError, 'level')}${unchecked}`,
    ].join('\n');
  const lines = failures
    .slice(0, MAX_FAILURES_SHOWN)
    .flatMap(({ frame, problem, pictures }) => [`frame ${frame}: ${problem}`, ...pictures.map((path) => `  ${path}`)]);
  return [...lines, `check FAILED in ${failures.length} of ${counted(frames, 'frame')}`].join('\n');
}
