/** A volume on the CPU renderer. It leaps bricks and rounds as the kernel does, with strips of rows spread over the cores. */
import { inverseRoot } from '../../core/float32.js';
import type { Canvas } from '../../core/image.js';
import { ceilDiv, spans, type Span } from '../../core/math.js';
import { inOrder, onWorker, task } from '../../core/parallel.js';
import type { Vector } from '../../core/vector.js';
import type { CpuContext, CpuPass } from '../../scene/pass.js';
import { BRICK } from '../../scene/volumes/levels.js';
import type { VolumeSource } from '../../scene/volumes/source.js';
import { putOnGround } from '../ground.js';
import { SEE_THROUGH, SHADING } from './layout.js';
import { marchingOf, type Marching } from './rays.js';
import { Sampler } from './sampling.js';

const f = Math.fround;
const { AMBIENT, DIFFUSE, GLINT, FLAT, EVEN } = SHADING;
const ROWS_PER_TASK = 16;
/** This many samples are taken before a thread would have started. */
const QUICK_SAMPLES = 2 ** 20;

const inner = (x: number, y: number, z: number, row: Vector) => f(f(f(x * row[0]) + f(y * row[1])) + f(z * row[2]));

function addShaded({ rays, table: { colors } }: Marching, sampler: Sampler, entry: number, light: Float32Array): void {
  const alongX = sampler.slope(0);
  const alongY = sampler.slope(1);
  const alongZ = sampler.slope(2);
  const x = inner(alongX, alongY, alongZ, rays.right);
  const y = inner(alongX, alongY, alongZ, rays.up);
  const z = inner(alongX, alongY, alongZ, rays.toward);
  const inverse = inverseRoot(f(inner(x, y, z, [x, y, z]) + FLAT * FLAT), 2);
  const facing = Math.min(f(f(Math.abs(inner(x, y, z, rays.light)) + EVEN * FLAT) * inverse), 1);
  let glint = Math.max(f(Math.abs(inner(x, y, z, rays.halfway)) * inverse), 0.25);
  for (let turn = 0; turn < 5; turn++) glint = f(glint * glint);
  const shade = f(AMBIENT + f(DIFFUSE * facing));
  const weight = f(f(1 - light[3]) * colors[entry + 3]);
  for (let channel = 0; channel < 3; channel++)
    light[channel] += f(weight * Math.min(f(f(colors[entry + channel] * shade) + f(GLINT * glint)), 1));
  light[3] += weight;
}

/** How many more steps the ray takes before it can leave a box, or with `sign` −1 how many it has taken in it. */
function stepsWithin({ position, step }: Sampler, low: ArrayLike<number>, high: ArrayLike<number>, sign = 1): number {
  let steps = 2 ** 24;
  for (let axis = 0; axis < 3; axis++) {
    const inverse = sign / (step[axis] || 2 ** -40);
    steps = Math.min(steps, Math.max((low[axis] - position[axis]) * inverse, (high[axis] - position[axis]) * inverse));
  }
  return steps;
}

export const marchRows = task(import.meta.url, 'marchRows', ({ first, end }: Span, marching: Marching) => {
  const { levels, rays, table, mode, limits } = marching;
  const { width, samples, visible } = rays;
  const sampler = new Sampler(levels, rays);
  const { spot } = sampler;
  const [across, down] = levels.size.map((side) => ceilDiv(side, BRICK));
  const box = [[-1, -1, -1], levels.size.map((side) => side + 1)];
  const brickLow = new Float64Array(3);
  const brickHigh = new Float64Array(3);
  const light = new Float32Array(4);
  const pixels = new (rays.is_stacked ? Float32Array : Uint8Array)(4 * width * (end - first));
  for (let pixel = 0; pixel < width * (end - first); pixel++) {
    sampler.aim(pixel % width, first + Math.floor(pixel / width));
    sampler.goTo(0);
    light.fill(0);
    let greatest = -1;
    const last = Math.min(samples[1], Math.ceil(limits?.[pixel] ?? Infinity) - 1, stepsWithin(sampler, box[0], box[1]));
    let number = Math.max(samples[0], Math.floor(-stepsWithin(sampler, box[0], box[1], -1)));
    for (; number <= last && light[3] < 1 - SEE_THROUGH; number++) {
      if (!sampler.goTo(number)) continue;
      const range = levels.bricks[((spot[2] >> 11) * down + (spot[1] >> 11)) * across + (spot[0] >> 11)];
      if (range >>> 16 < Math.max(visible[0], greatest + 1) || (range & 0xffff) > visible[1]) {
        for (let axis = 0; axis < 3; axis++) {
          brickLow[axis] = BRICK * (spot[axis] >> 11) + 0.03;
          brickHigh[axis] = brickLow[axis] + BRICK - 0.06;
        }
        number += Math.floor(Math.max(stepsWithin(sampler, brickLow, brickHigh), 0));
        continue;
      }
      const level = sampler.level();
      if (mode !== 'lit') greatest = Math.max(greatest, level);
      else if (level >= 0 && table.colors[sampler.entryOf(level) + 3] > 0)
        addShaded(marching, sampler, sampler.entryOf(level), light);
    }
    const entry = sampler.entryOf(greatest);
    for (let channel = 0; channel < 4 && greatest >= 0; channel++)
      light[channel] = table.colors[entry + 3] * (channel < 3 ? table.colors[entry + channel] : 1);
    putOnGround(pixels, pixel, light, 0, rays.background);
  }
  return pixels;
});

export async function drawVolume(
  marching: Marching,
  { width, height, pixels }: Canvas,
  signal?: AbortSignal,
): Promise<void> {
  const [firstSample, lastSample] = marching.rays.samples;
  const isQuick = width * height * (1 + lastSample - firstSample) <= QUICK_SAMPLES;
  await inOrder(
    spans(height, isQuick ? height : ROWS_PER_TASK).map(async ({ first, count }) => {
      const rows = { first, end: first + count };
      const strip = { ...marching, limits: marching.limits?.slice(width * first, width * rows.end) };
      pixels.set(
        isQuick ? marchRows.run(rows, strip) : await onWorker(marchRows, [rows, strip], signal),
        4 * width * first,
      );
    }),
  );
}

export function openOnCpu(source: VolumeSource, context: CpuContext): CpuPass {
  return {
    async draw(frame, view, image) {
      const began = performance.now();
      await drawVolume(await marchingOf(source, { frame, view }, context), image, context.signal);
      return { times: { march: performance.now() - began } };
    },
  };
}
