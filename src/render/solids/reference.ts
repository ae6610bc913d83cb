/** The definition of a picture of solids. There is no tree: every solid is tried for every ray. Light is float64. */
import { along, inner, minus, rounded, times } from '../../core/float32.js';
import { toLevels, type Pixels } from '../../core/image.js';
import { clamp } from '../../core/math.js';
import { task } from '../../core/parallel.js';
import { dot, type Vector } from '../../core/vector.js';
import { GLINT, litLevel } from '../lighting.js';
import { MOST_SAMPLES, PATTERN_SIDE } from './layout.js';
import type { Rays } from './rays.js';
import { normalized, PlainSolids, type Crossing, type Ray, type SolidList, type HitSurface } from './reference-hits.js';

const f = Math.fround;
/** A ray starts above a surface by this share of its coordinates, so that rounding cannot put it beneath. */
const LIFT = 2 ** -17;
/**
 * A normal plus a uniform point on the unit sphere is a direction weighted by its cosine. This radius keeps the sum
 * from being zero.
 */
const SKY_RADIUS = f(0.998);
/** The key light's radius, in radians. */
const KEY_RADIUS = f(0.1);

interface Hit extends Crossing {
  readonly solid: number;
}

class PlainTracer {
  constructor(
    private readonly solids: PlainSolids,
    private readonly rays: Rays,
    /** The table from `sampleTable`. */
    private readonly table: Float32Array,
  ) {}

  /** Returns the mean of the pixel's samples, as premultiplied RGBA. */
  pixel(column: number, row: number): number[] {
    const { samples, occlusion_rays, shadow_rays } = this.rays;
    const pattern = PATTERN_SIDE * (row % PATTERN_SIDE) + (column % PATTERN_SIDE);
    const firstDirection = MOST_SAMPLES + pattern * samples * (occlusion_rays + shadow_rays);
    const total = [0, 0, 0, 0];
    for (let sample = 0; sample < samples; sample++) {
      const [across, down] = this.tableEntry(sample);
      const color = this.colorAlong(this.cameraRay(f(column + across), f(row + down)), firstDirection + sample);
      color.forEach((level, channel) => (total[channel] += level));
    }
    return total.map((level) => level / samples);
  }

  private cameraRay(x: number, y: number): Ray {
    const { corner, across, down, eye, toward, is_perspective } = this.rays;
    const point = along(along(rounded(corner), rounded(across), x), rounded(down), y);
    return is_perspective
      ? { origin: rounded(eye), direction: normalized(minus(point, rounded(eye))) }
      : { origin: point, direction: times(rounded(toward), -1) };
  }

  /** Returns premultiplied RGBA from the surfaces that the ray enters, nearest first, and then the background. */
  private colorAlong(ray: Ray, firstDirection: number): number[] {
    const total = [0, 0, 0, 0];
    let through = 1;
    for (const hit of this.hitsAlong(ray)) {
      const surface = this.solids.surface(hit.solid, ray, hit);
      const color = this.rays.is_lit ? this.litColor(ray, hit, surface, firstDirection) : surface.color.slice(0, 3);
      const weight = through * clamp(surface.color[3], 0, 1);
      [...color, 1].forEach((level, channel) => (total[channel] += weight * clamp(level, 0, 1)));
      through -= weight;
      if (through === 0) break;
    }
    return total.map((level, channel) => level + through * this.rays.background[channel]);
  }

  /**
   * Lists a ray's hits nearest first, and equally near ones by their solids' numbers. Nothing behind the eye is seen.
   */
  private hitsAlong(ray: Ray): Hit[] {
    const hits: Hit[] = [];
    for (let solid = 0; solid < this.solids.count; solid++) {
      const crossing = this.solids.crossing(solid, ray);
      if (crossing && (crossing.enter > 0 || !this.rays.is_perspective)) hits.push({ ...crossing, solid });
    }
    return hits.sort((a, b) => a.enter - b.enter || a.solid - b.solid);
  }

  private litColor(ray: Ray, hit: Hit, surface: HitSurface, firstDirection: number): number[] {
    const { key, up, toward, halfway, strengths } = this.rays;
    const [allRound, fromAbove, fromCamera, keyStrength] = strengths;
    const { normal, color } = surface;
    const { sky, sun } = this.exposure(ray, hit, surface, firstDirection);
    const ambient = allRound + fromAbove * dot(normal, up) + fromCamera * Math.max(dot(normal, toward), 0);
    const light = ambient * sky * (0.4 + 0.6 * sky) + keyStrength * Math.max(dot(normal, key), 0) * sun;
    const glint = GLINT.strength * Math.max(dot(normal, halfway), 0) ** GLINT.power * sun;
    return color.slice(0, 3).map((level) => litLevel(level, light, glint));
  }

  /** The shares of the sky and of the key light that reach a point. A translucent solid takes no shade. */
  private exposure(ray: Ray, { solid, enter }: Hit, { normal, outward }: HitSurface, firstDirection: number) {
    if (!this.solids.isOpaque(solid)) return { sky: 1, sun: 1 };
    const { samples, occlusion_rays, shadow_rays, reach } = this.rays;
    const key = rounded(this.rays.key);
    const position = along(ray.origin, ray.direction, enter);
    const origin = along(position, outward, LIFT * f(Math.max(...position.map(Math.abs)) + Math.abs(enter)));

    const openShare = (centre: Vector, radius: number, length: number, first: number, count: number) => {
      let open = 0;
      for (let i = 0; i < count; i++) {
        const direction = normalized(along(centre, this.tableEntry(first + i * samples), radius));
        if (!this.isBlocked({ origin, direction }, length, solid)) open++;
      }
      return count > 0 ? open / count : 1;
    };
    const sky = openShare(normal, SKY_RADIUS, f(reach), firstDirection, occlusion_rays);
    // Without shadow rays, the key light fades with the sky.
    if (shadow_rays === 0 || inner(normal, key) <= 0) return { sky, sun: 0.2 + 0.8 * sky };
    return { sky, sun: openShare(key, KEY_RADIUS, Infinity, firstDirection + samples * occlusion_rays, shadow_rays) };
  }

  /** Whether the ray passes through an opaque solid, other than the one it starts from, within `length`. */
  private isBlocked(ray: Ray, length: number, startSolid: number): boolean {
    for (let solid = 0; solid < this.solids.count; solid++) {
      const crossing = this.solids.crossing(solid, ray);
      if (
        crossing &&
        solid !== startSolid &&
        crossing.enter <= length &&
        crossing.leave >= 0 &&
        this.solids.isOpaque(solid)
      )
        return true;
    }
    return false;
  }

  private tableEntry(entry: number): Vector {
    return [this.table[4 * entry], this.table[4 * entry + 1], this.table[4 * entry + 2]];
  }
}

/** Returns the RGBA of some pixels, which are numbered along the rows from the top left. */
export const tracePlainly = task(
  import.meta.url,
  'tracePlainly',
  (pixels: readonly number[], list: SolidList, rays: Rays, table: Float32Array): Pixels => {
    const tracer = new PlainTracer(new PlainSolids(list), rays, table);
    const colors = pixels.flatMap((pixel) => tracer.pixel(pixel % rays.width, Math.floor(pixel / rays.width)));
    return rays.is_stacked ? Float32Array.from(colors) : toLevels(Float64Array.from(colors));
  },
);
