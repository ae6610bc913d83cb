/** A run's results as tables and as part of the page. */
import type { PhotonPaths } from '../compute/photons/paths.js';
import { outcomeRows, WEIGHTED_NOTE, type Histogram, type PhotonResults } from '../compute/photons/results.js';
import { TableWriter } from '../formats/tables/write.js';
import type { PhotonEvent, PhotonRecords } from '../options/photons.js';
import { lineChart } from './page/chart.js';
import { markup, table, type Html } from './page/html.js';

/**
 * Opens a table of hits. Times need float64 if the scene's photons start late. `hasOrigins` adds each hit's event and
 * source.
 */
export async function openHits(
  path: string,
  timeType: 'f4' | 'f8',
  hasOrigins: boolean,
): Promise<{ append(hits: PhotonRecords): Promise<void>; finish(): Promise<void> }> {
  const writer = await TableWriter.open(path, {
    photon: 'i8',
    channel: 'u4',
    time: timeType,
    charge: 'f4',
    wavelength: 'f4',
    x: 'f4',
    y: 'f4',
    z: 'f4',
    flags: 'u4',
    ...(hasOrigins && { event: 'i8', source: 'u4' }),
  });
  return {
    append({ event, source, photon, channel, preciseTime: time, charge, wavelength, position, flags }) {
      const hits = Array.from(channel.keys()).filter((i) => channel[i] >= 0);
      const rowOf = (i: number) => [
        photon[i],
        channel[i],
        time[i],
        charge[i],
        wavelength[i],
        position[3 * i],
        position[3 * i + 1],
        position[3 * i + 2],
        flags[i],
        ...(hasOrigins ? [event[i], source[i]] : []),
      ];
      return writer.append(hits.length, (row) => rowOf(hits[row]));
    },
    finish: () => writer.finish(),
  };
}

const EVENT_ROWS_AT_ONCE = 2 ** 15;

export async function openEvents(
  path: string,
  timeType: 'f4' | 'f8',
): Promise<{ append(event: PhotonEvent): Promise<void>; finish(): Promise<void> }> {
  const writer = await TableWriter.open(path, {
    event: 'i8',
    channel: 'u4',
    hits: 'i8',
    earliest: timeType,
    charge: 'f8',
  });
  const waiting: number[][] = [];
  const flush = (rows = waiting.splice(0)) => writer.append(rows.length, (row) => rows[row]);
  return {
    async append({ event, channels }) {
      for (const { channel, hits, earliest, charge } of channels)
        waiting.push([event, channel, hits, earliest, charge]);
      if (waiting.length >= EVENT_ROWS_AT_ONCE) await flush();
    },
    finish: () => flush().then(() => writer.finish()),
  };
}

export async function writeChannels(path: string, { channels }: PhotonResults): Promise<void> {
  const earliest = channels.every((channel) => Math.fround(channel.earliest) === channel.earliest) ? 'f4' : 'f8';
  const writer = await TableWriter.open(path, { channel: 'u4', hits: 'i8', earliest, charge: 'f8', flags: 'u4' });
  await writer.append(channels.length, (i) => [
    channels[i].channel,
    channels[i].hits,
    channels[i].earliest,
    channels[i].charge,
    channels[i].flags,
  ]);
  await writer.finish();
}

export function describeEfficiency({ efficiency, interval }: PhotonResults): string {
  const digits = Math.min(8, Math.max(1, 1 - Math.floor(Math.log10(100 * (interval[1] - interval[0])))));
  const [middle, low, high] = [efficiency, ...interval].map((fraction) => `${(100 * fraction).toFixed(digits)}%`);
  return `efficiency ${middle}, with a 95% interval of ${low} to ${high}`;
}

function histogramChart({ start, step, counts }: Histogram, xTitle: string): Html {
  const first = counts.findIndex(Boolean);
  const last = counts.findLastIndex(Boolean);
  const steps = counts
    .slice(first, last + 1)
    .flatMap((count, i) => [0, 1].map((edge) => [start + (first + i + edge) * step, count] as const));
  return lineChart({ xTitle, yTitle: 'photons in each bin', series: { detected: steps } });
}

export function photonSections(results: PhotonResults): Html {
  const histograms = results.arrivalTimes.counts.some(Boolean) && [
    markup`<h2>Arrival times</h2>${histogramChart(results.arrivalTimes, 'ns (the last bin holds all later times)')}`,
    markup`<h2>Wavelengths</h2>${histogramChart(results.wavelengths, 'nm')}`,
  ];
  return markup`<h2>Photons</h2><p>${describeEfficiency(results)}</p>${table(['outcome', 'photons', ''], outcomeRows(results))}${results.weighted && markup`<p>${WEIGHTED_NOTE}</p>`}${histograms}`;
}

export async function writePaths(path: string, paths: PhotonPaths): Promise<void> {
  const types = {
    photon: 'i8',
    step: 'u4',
    x: 'f4',
    y: 'f4',
    z: 'f4',
    time: 'f8',
    wavelength: 'f4',
    weight: 'f4',
    flags: 'u4',
  } as const;
  const columns = (Object.keys(types) as (keyof PhotonPaths)[]).map((name) => paths[name]);
  const writer = await TableWriter.open(path, types);
  await writer.append(paths.step.length, (row) => columns.map((values) => values[row]));
  await writer.finish();
}
