/** The definition of a volume's picture: every sample of every ray is taken, and light is worked out in float64. */
import { dot, vector, type Vector } from '../../core/vector.js';
import { WHITE_BACKGROUND } from '../../scene/background.js';
import type { PixelRequest, ReferenceContext, ReferencePass, Shares } from '../../scene/pass.js';
import type { VolumeSource } from '../../scene/volumes/source.js';
import { putOnGround } from '../ground.js';
import { overruleByPlainPixels } from '../plain-pixels.js';
import { drawVolume } from './cpu-pass.js';
import { SEE_THROUGH, SHADING } from './layout.js';
import { marchingOf, type Marching, type VolumeRays } from './rays.js';
import { Sampler } from './sampling.js';

/** The cost of a sample, relative to the plainest test of a shape. */
const SAMPLE_COST = 8;

interface Sample {
  /** The sample's position, in voxels. */
  readonly point: Vector;
  readonly color: Vector;
  readonly weight: number;
}

function shaded(color: Vector, gradient: Vector, rays: VolumeRays): Vector {
  const { AMBIENT, DIFFUSE, GLINT, FLAT, EVEN } = SHADING;
  const normal = vector((axis) => dot(gradient, [rays.right, rays.up, rays.toward][axis]));
  const length = Math.hypot(...normal, FLAT);
  const facing = Math.min((Math.abs(dot(normal, rays.light)) + EVEN * FLAT) / length, 1);
  const glint = (dot(normal, rays.halfway) / length) ** 32;
  return vector((channel) => Math.min(color[channel] * (AMBIENT + DIFFUSE * facing) + GLINT * glint, 1));
}

/** The samples that show in a pixel, nearest first. */
function samplesAt({ levels, rays, table: { colors }, mode, limits }: Marching, x: number, y: number): Sample[] {
  const sampler = new Sampler(levels, rays);
  sampler.aim(x, y);
  const shown: Sample[] = [];
  let through = 1;
  let greatest = -1;
  for (let number = rays.samples[0]; number <= rays.samples[1] && through > SEE_THROUGH; number++) {
    const level = number < (limits?.[y * rays.width + x] ?? Infinity) && sampler.goTo(number) ? sampler.level() : -1;
    const entry = sampler.entryOf(level);
    if (level <= greatest || (mode === 'lit' && colors[entry + 3] === 0)) continue;
    const color = vector((channel) => colors[entry + channel]);
    const point = vector((axis) => sampler.spot[axis] / 256);
    if (mode === 'lit') {
      const weight = through * colors[entry + 3];
      shown.push({
        point,
        weight,
        color: shaded(
          color,
          vector((axis) => sampler.slope(axis)),
          rays,
        ),
      });
      through -= weight;
    } else {
      greatest = level;
      shown[0] = { point, color, weight: colors[entry + 3] };
    }
  }
  return shown;
}

export function openReference(source: VolumeSource, context: ReferenceContext): ReferencePass {
  return {
    async draw(frame, view, image) {
      const marching = await marchingOf(source, { frame, view }, context);
      const { samples, background } = marching.rays;
      await drawVolume(marching, image, context.signal);
      const draw = (chosen: readonly number[]) => {
        const pixels = new (context.isStacked ? Float32Array : Uint8Array)(4 * chosen.length);
        chosen.forEach((pixel, place) => {
          const light = [0, 0, 0, 0];
          for (const { color, weight } of samplesAt(marching, pixel % image.width, Math.floor(pixel / image.width)))
            for (let channel = 0; channel < 4; channel++) light[channel] += weight * (channel < 3 ? color[channel] : 1);
          putOnGround(pixels, place, light, 0, background);
        });
        return pixels;
      };
      const tests = SAMPLE_COST * Math.max(8, samples[1] - samples[0]);
      return [
        await overruleByPlainPixels(image, frame, context.checked, {
          stage: 'volume',
          tests: { empty: tests, covered: tests },
          draw,
        }),
      ];
    },
  };
}

/** Returns the voxels in a pixel. Samples in one voxel count together. */
export async function pick(source: VolumeSource, request: PixelRequest): Promise<Shares> {
  const marching = await marchingOf(source, request, { background: WHITE_BACKGROUND, isStacked: true });
  const shares = new Map<number, Shares['shares'][number]>();
  for (const { point, weight } of samplesAt(marching, ...request.pixel)) {
    const voxel = source.voxelAt(point, request.frame, request.view);
    if (weight > 0) shares.set(voxel.index, { ...voxel, weight: weight + (shares.get(voxel.index)?.weight ?? 0) });
  }
  return { shares: [...shares.values()] };
}
