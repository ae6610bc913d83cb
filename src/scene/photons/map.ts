/** What a picture of a photon map is made from, for both the kernel and the reference. */
import { cloudOfPacked, cloudOfRows, type Cloud } from '../../compute/kdtree/cloud.js';
import type { Searcher } from '../../compute/kdtree/searcher.js';
import type { Space } from '../../compute/kdtree/space.js';
import type { World } from '../../compute/photons/world.js';
import { clamp, quantile } from '../../core/math.js';
import { add, dot, scaled, subtract, vector, vectorAt, type Vector } from '../../core/vector.js';
import { boundsOf } from '../../data/mesh.js';
import { axesAt, centreAt, screenOf, type View } from '../view.js';

export const MAP = { K: 32, MOST_GATHERED: 4096, MOST_NARROWINGS: 6, MOST_CROSSINGS: 12, SPECTRUM_SIZE: 1024 };
/** MOST_BLUR is a ratio of areas. The sheens are linear light, which lets unlit shapes be seen. */
export const MAP_LOOK = { MOST_BLUR: 16, MATT_SHEEN: 0.003, GLASS_SHEEN: 0.005, RIM_SHEEN: 0.25, SPILL: 0.012 };
export const SHEEN_COLOR: Vector = [0.7, 0.85, 1.2];

const EXPOSURE_SAMPLES = 1024;
/** Photons are searched where they lie, since their rays are traced there. */
export const MAP_SPACE: Space = { origin: [0, 0, 0], scale: 1, magnifier: 1, isRounded: false };

export interface PhotonMapLayer {
  readonly world: World;
  /** The points at which the photons landed, in float32. */
  readonly points: Cloud;
  /** The photons' wavelengths, in whole nm. */
  readonly wavelengths: Uint32Array;
  readonly centre: Vector;
  readonly width: number;
  /** The least blur, in pixels. */
  readonly leastBlur: number;
}

/** The colour-matching functions of CIE 1931, as the lobes that Wyman, Sloan and Shirley fitted: weight, peak, and spread below and above. */
// prettier-ignore
const LOBES = [
  [[1.056, 599.8, 37.9, 31.0], [0.362, 442.0, 16.0, 26.7], [-0.065, 501.1, 20.4, 26.2]],
  [[0.821, 568.8, 46.9, 40.5], [0.286, 530.9, 16.3, 31.1]],
  [[1.217, 437.0, 11.8, 36.0], [0.681, 459.0, 26.0, 13.8]],
];
/** The matrix from XYZ to linear sRGB, with each row scaled so that equal energy is white. */
const TO_RGB: Vector[] = [[2.6897, -1.2759, -0.4138], [-1.0221, 1.9783, 0.0438], [0.0612, -0.2245, 1.1633]]; // prettier-ignore

/** Returns a wavelength's colour. Ultraviolet and infrared are shown as the nearest colours that can be seen well. */
export function spectralColor(wavelength: number): Vector {
  const nm = clamp(wavelength, 415, 660);
  const xyz = vector((i) =>
    LOBES[i].reduce(
      (total, [weight, peak, below, above]) =>
        total + weight * Math.exp(-(((nm - peak) / (nm < peak ? below : above)) ** 2) / 2),
      0,
    ),
  );
  return vector((channel) => dot(TO_RGB[channel], xyz));
}

export function photonMap(world: World, positions: Float32Array, wavelengths: Float32Array): PhotonMapLayer {
  const { min, max } = boundsOf(positions);
  const { centre = scaled(add(min, max), 0.5), width } = world.scene.picture;
  let farthest = 0;
  for (let i = 0; i < wavelengths.length && width === undefined; i++) {
    const offset = subtract(vectorAt(positions, i), centre);
    farthest = Math.max(farthest, dot(offset, offset));
  }
  const whole = Math.hypot(...subtract(world.max, world.min));
  const lit = 2.2 * Math.sqrt(farthest);
  // A mere spot is shown with the scene around it, and large enough to see.
  const isSpot = width === undefined && lit < whole / 100;
  return {
    world,
    points: cloudOfPacked(positions, 3),
    wavelengths: new Uint32Array(wavelengths).map((nm) => Math.min(nm, MAP.SPECTRUM_SIZE - 1)),
    centre,
    width: width ?? (isSpot ? 1.1 * whole : lit),
    leastBlur: isSpot ? 3 : 0.5,
  };
}

/** Returns the factor on the gathered light that shows the dimmer third of the photons' places as mid grey. */
export async function exposureOf({ points, width, world }: PhotonMapLayer, tree: Searcher): Promise<number> {
  const queries = cloudOfRows(points, [...new Array(Math.min(points.count, EXPOSURE_SAMPLES)).keys()]);
  const k = Math.min(MAP.K, points.count);
  const { distances } = await tree.nearest({ queries, k });
  const typical = quantile(
    distances.filter((_, i) => i % k === k - 1),
    0.67,
  );
  // Photons piled on points have no spacing of their own, so they get that of the blur.
  const radius = typical < 1e-5 * width ? width / 512 : Math.max(1e-4 * width, typical);
  return (4 * world.scene.picture.exposure * radius * radius) / k;
}

/** A pixel's ray starts at corner + column·across + row·down, outside the whole scene. */
export function mapRays(
  { world, width, leastBlur }: PhotonMapLayer,
  view: View,
  frame: number,
): Record<'corner' | 'across' | 'down' | 'forward', Vector> & { blur: number } {
  const { blur } = world.scene.picture;
  const { toward } = axesAt(view, frame);
  const { corner, across, down } = screenOf(view, frame);
  const centre = centreAt(view, frame);
  const distance =
    1.01 * Math.hypot(...vector((axis) => Math.max(world.max[axis] - centre[axis], centre[axis] - world.min[axis])));
  // The blur is given in pixels of a picture 1024 wide, so that a larger picture is no noisier.
  return {
    corner: add(corner, scaled(toward, distance)),
    across,
    down,
    forward: scaled(toward, -1),
    blur: Math.max(leastBlur / view.scale[0], (blur * width) / 1024),
  };
}
