import { clamp, type Span } from '../../../core/math.js';
import { task } from '../../../core/parallel.js';
import { Random } from '../../../core/random.js';
import { DT, type State } from '../animation.js';
import { Circle, RADIUS, VELOCITY_WORDS, X, Y, Z } from '../layout.js';
import { SNOW_LOOK } from '../look.js';
import { f, uniform, WHITE, type SceneDefinition } from './definition.js';

const FLAKES = 100_000;

/** Where the two permutations and the values start in the noise table. */
const [P, Q, V] = [0, 256, 512];

function noiseTable(): Float32Array {
  const random = new Random(2);
  const [p, q, s] = [random.permutation(256), random.permutation(256), random.permutation(256)];
  return Float32Array.of(...p, ...q, ...Array.from(s, (entry) => entry / 127.5 - 1));
}

/** `| 0` truncates towards zero. */
function noise(table: Float32Array, shuffle: number, x: number, y: number, z: number): number {
  const first = table[shuffle + (x & 255)];
  const second = table[shuffle + ((first + (y | 0)) & 255)];
  return table[V + table[shuffle + ((second + (z | 0)) & 255)]];
}

function stepFlakes({ circles, velocities }: State, table: Float32Array, first: number, end: number): void {
  for (let i = first; i < end; i++) {
    const at = i * Circle.words;
    const x0 = circles[at + X];
    const y0 = circles[at + Y];
    const r = circles[at + RADIUS];
    const depthCell = f(255 * circles[at + Z]);
    const nearness = clamp(f(1 - circles[at + Z]), f(0.1), 1);
    const gustX = noise(table, P, Math.imul(f(10 * x0), i), f(10 * y0), depthCell);
    const gustY = noise(table, Q, f(10 * x0), f(10 * y0), depthCell);
    let vx = velocities[i * VELOCITY_WORDS];
    let vy = velocities[i * VELOCITY_WORDS + 1];

    let x = f(x0 + f(vx * DT));
    let y = f(y0 + f(vy * DT));
    vx += f(f(nearness * f(f(gustX * 7.5) - 2 * vx)) * DT);
    vy += f(f(nearness * f(f(f(-1.8) + f(gustY * 5)) - 2 * vy)) * DT);
    if (f(y + r) < 0 || f(x + r) < 0 || f(x - r) > 1) {
      const across = noise(table, P, Math.imul(f(255 * x), i), f(255 * y), depthCell);
      vx = 2 * noise(table, Q, f(255 * x), f(255 * y), depthCell);
      vy = 0;
      x = 0.5 + 0.5 * across;
      y = f(1.35) + r;
    }
    circles[at + X] = x;
    circles[at + Y] = y;
    velocities[i * VELOCITY_WORDS] = vx;
    velocities[i * VELOCITY_WORDS + 1] = vy;
  }
}

/** A block of this many flakes stays in the cache for all its steps. */
const BLOCK = 512;

export const leapSnow = task(
  import.meta.url,
  'leapSnow',
  ({ first, end }: Span, state: State, table: Float32Array, steps: number) => {
    for (let start = first; start < end; start += BLOCK)
      for (let turn = 0; turn < steps; turn++) stepFlakes(state, table, start, Math.min(end, start + BLOCK));
  },
);

const step = (state: State, table: Float32Array) => stepFlakes(state, table, 0, FLAKES);

const build: SceneDefinition['build'] = (scene, random) => {
  scene.table = noiseTable();
  const depths = new Float32Array(FLAKES);
  for (let i = 0; i < FLAKES; i++) {
    depths[i] = clamp(f(f(f(i / FLAKES) ** f(0.1)) + uniform(random, -0.05, 0.1)), 0, 1);
  }
  for (const z of depths.sort().reverse()) {
    const size = uniform(random, f(0.08) - f(0.0075), 0.015);
    const perspective = f(f(f(1 - z) * size) + f(f(z * size) / 15));
    const r = z < f(0.02) ? f(3 * perspective) : Math.max(perspective, f(0.0075));
    scene.add(random.unit(), f(1 + r) + 2 * random.unit(), r, WHITE);
    scene.setMotion(z, 0, 0);
  }
};

const snow = {
  count: FLAKES,
  look: SNOW_LOOK,
  animation: { wgsl: 'render/animation/built-in/snow.wgsl', step, leap: leapSnow },
  build,
};

export const SNOW_SCENES: readonly SceneDefinition[] = [
  { ...snow, name: 'snow', description: 'snow that starts above the picture and falls into it' },
  { ...snow, name: 'snowflakes', description: 'snow that already fills the picture', stepsAt: (frame) => frame + 241 },
  { ...snow, name: 'snowsingle', description: 'frame 300 of snow, standing still', stepsAt: () => 301 },
];
