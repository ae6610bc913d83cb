import { copyValues } from '../../../core/copy.js';
import { clamp, spans, type Span } from '../../../core/math.js';
import { task } from '../../../core/parallel.js';
import { Random } from '../../../core/random.js';
import { instantiate } from '../../../core/wasm.js';
import type { State } from '../animation.js';
import { Circle, VELOCITY_WORDS } from '../layout.js';
import { SNOW_LOOK } from '../look.js';
import { f, uniform, WHITE, type SceneDefinition } from './definition.js';

type SnowConstant = 'MOST_FLAKES' | 'PERMUTATIONS' | 'NOISE_VALUES' | 'CIRCLES' | 'VELOCITIES';

interface SnowKernel extends Record<SnowConstant, { value: number }> {
  readonly memory: WebAssembly.Memory;
  step(first: number, count: number): void;
}

const FLAKES = 100_000;

/** The index of the noise table's first value. Two permutations come before it. */
const FIRST_VALUE = 512;

function noiseTable(): Float32Array {
  const random = new Random(2);
  const [p, q, s] = [random.permutation(256), random.permutation(256), random.permutation(256)];
  return Float32Array.of(...p, ...q, ...Array.from(s, (entry) => entry / 127.5 - 1));
}

let kernel: SnowKernel | undefined;

export const leapSnow = task(
  import.meta.url,
  'leapSnow',
  ({ first, end }: Span, state: State, table: Float32Array, steps: number) => {
    if (!kernel) {
      kernel = instantiate('snow') as SnowKernel;
      kernel.memory.grow(1);
    }
    const { buffer } = kernel.memory;
    new Uint8Array(buffer).set(table.subarray(0, FIRST_VALUE), kernel.PERMUTATIONS.value);
    new Float32Array(buffer, kernel.NOISE_VALUES.value).set(table.subarray(FIRST_VALUE));
    for (const block of spans(end - first, kernel.MOST_FLAKES.value)) {
      const start = first + block.first;
      const stage = (values: Float32Array, words: number, address: number) => ({
        inState: values.subarray(words * start, words * (start + block.count)),
        staged: new Float32Array(buffer, address, words * block.count),
      });
      const arrays = [
        stage(state.circles, Circle.words, kernel.CIRCLES.value),
        stage(state.velocities, VELOCITY_WORDS, kernel.VELOCITIES.value),
      ];
      for (const { inState, staged } of arrays) copyValues(inState, staged);
      for (let turn = 0; turn < steps; turn++) kernel.step(start, block.count);
      for (const { inState, staged } of arrays) copyValues(staged, inState);
    }
  },
);

const step = (state: State, table: Float32Array) => leapSnow.run({ first: 0, end: FLAKES }, state, table, 1);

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
