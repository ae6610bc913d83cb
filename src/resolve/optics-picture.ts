/** An optical scene with what a run has found: its detectors' hits, and some photons' paths. */
import { OUTCOMES } from '../compute/photons/layout.js';
import type { OpticalScene } from '../compute/photons/optical-scene.js';
import type { PhotonPaths } from '../compute/photons/paths.js';
import type { PhotonResults } from '../compute/photons/results.js';
import { toHex } from '../core/color.js';
import { clamp } from '../core/math.js';
import { subtract } from '../core/vector.js';
import type { SceneOptions } from '../options/scene.js';
import { spectralColor } from '../scene/photons/map.js';
import type { Scene } from '../scene/scene.js';
import type { LayerDescription } from './keys.js';
import { createScene } from './library.js';

/** The ends of the visible spectrum, in nm. Light beyond them has their colours. */
const SPECTRUM = [380, 700] as const;
const FATES = {
  detected: ['detected', '#1f9e4b'],
  escaped: ['escaped', '#3b78d8'],
  absorbedInBulk: ['absorbed in bulk', '#e8703a'],
  absorbedAtSurface: ['absorbed at a surface', '#c0392b'],
  stepLimit: ['still going', '#8e44ad'],
  failed: ['failed', '#000000'],
} as const;

export interface Findings {
  readonly results?: Pick<PhotonResults, 'channels'>;
  readonly paths?: PhotonPaths;
  readonly color?: 'wavelength' | 'time' | 'fate';
  /** The frames of one orbit. */
  readonly frames?: number;
}

function spectrumColors(): string {
  const colors = Array.from({ length: 33 }, (_, i) => {
    const linear = spectralColor(SPECTRUM[0] + ((SPECTRUM[1] - SPECTRUM[0]) * i) / 32);
    const [red, green, blue] = linear.map((part) => 0.9 * Math.sqrt(clamp(part / Math.max(...linear), 0, 1)));
    return toHex([red, green, blue, 1]);
  });
  return colors.join();
}

function pathLayer({ world }: OpticalScene, paths: PhotonPaths, color: Findings['color']): LayerDescription {
  const fateOf = (flags: number) =>
    Object.entries(FATES).find(([name]) => flags & (1 << OUTCOMES[name as keyof typeof FATES]))?.[1][0];
  const looks = {
    wavelength: { colormap: spectrumColors(), colorRange: SPECTRUM, colorTitle: 'wavelength, nm' },
    time: { colormap: 'plasma', colorTitle: 'time, ns' },
    fate: { palette: Object.fromEntries(Object.values(FATES)) },
  };
  const count = paths.photon[paths.photon.length - 1] + 1 - paths.photon[0];
  const radius = Math.hypot(...subtract(world.max, world.min)) * clamp(0.006 / Math.sqrt(count), 0.0004, 0.0015);
  const input = { ...paths, fate: paths.flags.map(fateOf) };
  return {
    input,
    style: 'lines',
    series: 'photon',
    radius,
    color: color ?? 'wavelength',
    ...looks[color ?? 'wavelength'],
  };
}

/** Translucent solids, sources, detectors coloured by their hits, and any paths. */
export async function opticsPicture(
  scene: OpticalScene,
  findings: Findings = {},
  picture: SceneOptions = {},
): Promise<Scene> {
  const { results, paths, color, frames = 1 } = findings;
  const made = await createScene({
    ...picture,
    ...(frames > 1 && { orbit: frames }),
    layers: [
      { input: { optics: scene, channels: results?.channels }, style: 'optics' },
      ...(paths ? [pathLayer(scene, paths, color)] : []),
    ],
  });
  return { ...made, name: scene.name, fingerprint: undefined };
}
