/** Chooses the colour and the opacity of each value of a volume. */
import { fromHex, parseColor, toHex, type Color } from '../../core/color.js';
import { inputError } from '../../core/errors.js';
import { clamp } from '../../core/math.js';
import { counted, quoted } from '../../core/words.js';
import type { Keys } from '../../options/option.js';
import type { TransferOptions } from '../../options/volumes.js';
import { colorAt, fractionOf, type ColorScale } from '../../scene/color-scale.js';
import type { Legend } from '../../scene/overlay/legend.js';
import { colormap } from '../../scene/palettes.js';
import { scaleOver, type Scale } from '../../scene/volumes/levels.js';
import { TABLE_SIZE, type TransferTable } from '../../scene/volumes/source.js';
import { colorsFor } from '../isosurface/parts.js';
import { GRAY_STOPS, PRESETS, SIGNED_STOPS, USUAL_STOPS, type Preset, type Stop } from './presets.js';
import type { Surveyed } from './survey.js';
import { isSignedMap, usualWindow, type Setting, type Window } from './window.js';

/** Levels reach this many windows beyond the window, and values that are farther out are brought there. */
const MOST_WINDOWS = 16;
const RAMP_STOPS = 256;
const SIGNED_COLORMAP = 'RdBu_r';

export interface Transfer {
  readonly scale: Scale;
  readonly legend: Legend;
  readonly settled: Keys;
  readonly description: string;
  /**
   * Returns the table, with opacities that are multiplied by `alpha` and are for a layer `thickness` times as thick as
   * a stop's.
   */
  tableFor(alpha: number, thickness?: number): TransferTable;
}

function tableOf(colorOf: (entry: number) => Color, alpha: number, thickness = 1): Float32Array {
  const colors = new Float32Array(4 * TABLE_SIZE);
  for (let entry = 0; entry < TABLE_SIZE; entry++) {
    const [red, green, blue, opacity] = colorOf(entry);
    // The power is rounded far more coarsely than it differs between machines.
    colors.set([red, green, blue, Math.round(2 ** 20 * (1 - (1 - alpha * opacity) ** thickness)) / 2 ** 20], 4 * entry);
  }
  return colors;
}

async function byLabel(
  { volume: { segments } }: Surveyed,
  labels: readonly number[],
  options: TransferOptions,
): Promise<Transfer> {
  const colors = await colorsFor(labels, { labels: 'all', color: options.color, palette: options.palette }, segments);
  const swatches = labels.map((label, i) => [segments?.get(label)?.name ?? String(label), colors[i]] as const);
  return {
    scale: { labels },
    legend: { key: JSON.stringify(swatches), title: options.colorTitle ?? 'label', swatches },
    settled: {
      colorScale: 'category',
      palette: Object.fromEntries(labels.map((label, i) => [label, toHex(colors[i])])),
    },
    description: counted(labels.length, 'label'),
    tableFor: (alpha, thickness) => ({
      low: 0,
      factor: 1,
      colors: tableOf((entry) => colors[entry - 1] ?? [0, 0, 0, 0], alpha, thickness),
    }),
  };
}

function rampOfStops(stops: readonly Stop[]): Color[] {
  const first = stops[0][0];
  const last = stops[stops.length - 1][0];
  const colors = stops.map(([, hex, opacity]): Color => {
    const [red, green, blue] = fromHex(hex);
    return [red, green, blue, opacity];
  });
  return Array.from({ length: RAMP_STOPS }, (_, i) => {
    const value = first + ((last - first) * i) / (RAMP_STOPS - 1);
    const next = Math.max(
      1,
      stops.findIndex(([stopValue]) => stopValue >= value - 1e-9),
    );
    return colorAt(
      colors.slice(next - 1, next + 1),
      clamp((value - stops[next - 1][0]) / (stops[next][0] - stops[next - 1][0]), 0, 1),
    );
  });
}

/** Returns the values that the colours span: the user's, or else the preset's, or else those that suit the samples. */
function chooseWindow(
  { colorScale, colorRange }: TransferOptions,
  preset: Preset | undefined,
  setting: Setting,
): Window {
  const isLog = colorScale === 'log';
  const isLit = setting.mode === 'lit';
  const ofPreset = preset && (isLit ? [preset.stops[0][0], preset.stops[preset.stops.length - 1][0]] : preset.window);
  const [least, high] = colorRange ?? ofPreset ?? usualWindow(setting);
  const low = isLog && !colorRange ? Math.max(least, high / 1000) : least;
  if (isLog && !(low > 0)) throw inputError('a log scale needs a range above 0');
  return [low, high];
}

function usualStops(isLit: boolean, preset: Preset | undefined, [low, high]: Window): readonly Stop[] {
  if (!isLit) return GRAY_STOPS;
  return preset?.stops ?? (low === -high ? SIGNED_STOPS : USUAL_STOPS);
}

/** Returns the colours and opacities across the window, and the name of their colormap if they have one. */
async function chooseRamp(
  surveyed: Surveyed,
  options: TransferOptions,
  { mode, isOverlay }: Setting,
  preset: Preset | undefined,
  [low, high]: Window,
): Promise<{ ramp: Color[]; map: string | undefined }> {
  const { color } = options;
  const isLit = mode === 'lit';
  const tint = color === undefined ? undefined : parseColor(color);
  if (color !== undefined && !tint) throw inputError(`a volume's colour must be a CSS colour, not ${quoted(color)}`);
  // An overlay fades out towards the value that fills its background. In a signed map, that is 0.
  const isSigned = mode === 'plane' && isOverlay && low < 0 && high >= 0 && isSignedMap(surveyed);
  const strengthAt = (fraction: number) =>
    isSigned ? Math.abs(low + fraction * (high - low)) / Math.max(-low, high) : fraction;
  const map = options.colormap ?? (isSigned && !tint && low === -high ? SIGNED_COLORMAP : undefined);
  const mapped = map === undefined ? undefined : await colormap(map, RAMP_STOPS);
  const ramp = rampOfStops(usualStops(isLit, preset, [low, high])).map((stop, i): Color => {
    const fraction = i / (RAMP_STOPS - 1);
    const [red, green, blue] = mapped?.[i] ?? tint?.map((level) => level * (isLit || isOverlay ? 1 : fraction)) ?? stop;
    return [red, green, blue, isOverlay && !isLit ? strengthAt(fraction) : stop[3]];
  });
  return { ramp, map };
}

/** Returns the scale that turns samples into levels. It covers all of them, but for any that are far outside the window. */
function levelScale({ whole }: Surveyed, [low, high]: Window) {
  const reach = MOST_WINDOWS * (high - low);
  const scale = scaleOver(clamp(whole[0], low - reach, high), clamp(whole[1], low, high + reach));
  return scale as Extract<Scale, { low: number }>;
}

export async function chooseTransfer(
  surveyed: Surveyed,
  options: TransferOptions,
  setting: Setting,
): Promise<Transfer> {
  if (surveyed.labels) return byLabel(surveyed, surveyed.labels, options);
  const { colorScale: kind = 'linear', color, colorRange } = options;
  if (kind === 'equalize' || options.palette !== undefined)
    throw inputError("a volume's values have a linear or a log scale, and a palette is for labels");
  const name = options.preset ?? (setting.mode === 'lit' && surveyed.isCt && !colorRange ? 'bone' : undefined);
  const preset = name && PRESETS[name];
  const window = chooseWindow(options, preset, setting);
  const { ramp, map } = await chooseRamp(surveyed, options, setting, preset, window);
  const scale = levelScale(surveyed, window);
  const [low, high] = window;
  const shown: ColorScale = { kind: kind === 'log' ? 'log' : 'linear', low, high };
  const colorOf = (entry: number) => colorAt(ramp, fractionOf(shown, low + ((high - low) * entry) / (TABLE_SIZE - 1)));
  const factor = ((TABLE_SIZE - 1) * scale.unit) / (high - low);
  const title = options.colorTitle ?? (surveyed.isCt ? 'HU' : 'value');
  return {
    scale,
    legend: {
      key: JSON.stringify([shown, title, name, map, color]),
      title,
      scale: shown,
      ramp: ramp.map(([red, green, blue]) => [red, green, blue, 1]),
    },
    settled: { preset: name, colormap: map, colorScale: shown.kind, colorRange: [low, high] },
    description: `from ${low} to ${high}${name ? `, by the preset ${name}` : ''}`,
    tableFor: (alpha, thickness) => ({
      low: 1 + (low - scale.low) / scale.unit - 0.5 / factor,
      factor,
      colors: tableOf(colorOf, alpha, thickness),
    }),
  };
}

export function opacityOf({ alpha }: Pick<TransferOptions, 'alpha'>, usual = 1): number {
  const opacity = Number(alpha ?? usual);
  if (!(opacity >= 0 && opacity <= 1)) throw inputError(`a volume's opacity must be from 0 to 1, not ${alpha}`);
  return opacity;
}
