/** The range of a volume's values that its colours span, where the user gives none. */
import { suggestSurface } from '../../compute/isosurface/threshold.js';
import { shortNumber } from '../../core/words.js';
import type { VolumeFrame } from '../../scene/volumes/source.js';
import { facetDraftsOf, type Company, type Draft } from '../style.js';
import type { Surveyed } from './survey.js';

export type Window = readonly [low: number, high: number];

/** How a volume stands among the other layers of its scene. */
export interface Setting {
  readonly mode: VolumeFrame['mode'];
  /** Whether the volume lies over other layers, which its background must not hide. */
  readonly isOverlay: boolean;
  /** The volumes that share the window, including this one. */
  readonly peers: readonly Surveyed[];
}

/**
 * Returns the volumes that share a window. The facets of one layer do, unless one is a CT scan or a segmentation and
 * another is not.
 */
export function peersOfVolume(surveyed: Surveyed, draft: Draft, company: Company): Surveyed[] {
  if (!draft.facetedVolume) return [surveyed];
  const facets = facetDraftsOf(draft, company).flatMap(({ facetedVolume }) => facetedVolume ?? []);
  return facets.filter(({ isCt, labels }) => isCt === surveyed.isCt && !labels === !surveyed.labels);
}

/** Whether a volume rests at 0 and falls well below it, as a difference or a z-score does. */
export function isSignedMap({ range: [min, max], quantile }: Surveyed): boolean {
  return -min > 0.2 * Math.max(max, 0) && Math.abs(quantile(0.5)) < 0.1 * -min;
}

function windowOf(surveyed: Surveyed, { mode, isOverlay }: Setting): Window {
  const { volume, range, quantile } = surveyed;
  const whole: Window = range[0] < range[1] ? range : [range[0], range[0] + 1];
  const apart = (low: number, high: number): Window => (low < high ? [low, high] : whole);
  if (mode === 'maximum') return apart(quantile(0.5), quantile(0.9999));
  if (mode === 'plane' && isOverlay && isSignedMap(surveyed)) {
    const reach = Math.max(-range[0], range[1]);
    return [-reach, reach];
  }
  if (mode === 'plane') return apart(quantile(0.002), quantile(0.998));
  const { iso, kind } = suggestSurface(volume, range);
  if (kind === 'signs') return [-4 * iso, 4 * iso];
  return apart(iso - 0.25 * (iso - quantile(0.05)), Math.max(quantile(0.999), iso + (range[1] - iso) / 4));
}

const knownWindows = new WeakMap<Surveyed, Partial<Record<string, Window>>>();

/** Every facet asks for the window of every other, so each is found once. */
function knownWindowOf(surveyed: Surveyed, setting: Setting): Window {
  const known = knownWindows.get(surveyed) ?? {};
  knownWindows.set(surveyed, known);
  return (known[`${setting.mode} ${setting.isOverlay}`] ??= windowOf(surveyed, setting));
}

export function usualWindow(setting: Setting): Window {
  const windows = setting.peers.map((peer) => knownWindowOf(peer, setting));
  const low = Math.min(...windows.map(([end]) => end));
  const high = Math.max(...windows.map(([, end]) => end));
  return [Number(shortNumber(low, high - low)), Number(shortNumber(high, high - low))];
}
