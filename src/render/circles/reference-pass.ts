/** Checks a layer of circles: its animation bit for bit, and then its pixels. */
import type { StageCheck } from '../../core/stages.js';
import type { State } from '../../scene/circles/animation.js';
import type { CircleLayer } from '../../scene/circles/layer.js';
import { Circle, VELOCITY_WORDS } from '../../scene/circles/layout.js';
import type { ReferenceContext, ReferencePass } from '../../scene/pass.js';
import { bandTask } from './bands.js';
import { CirclePainter } from './painter.js';
import { drawRows } from './reference.js';

export const drawPlainBand = bandTask(import.meta.url, 'drawPlainBand', drawRows);

export const PLAIN_CIRCLES: StageCheck = { stage: 'circles', method: 'every pixel, by the plain reference' };
export const USERS_STATE: StageCheck = {
  stage: 'animation',
  method: 'not compared, since WGSL and GPU buffers of your own have no CPU version',
};

const FIELD_NAMES = {
  circles: ['x', 'y', 'z', 'radius', 'red', 'green', 'blue', 'opacity'],
  velocities: ['vx', 'vy', 'vz', 'vw'],
};

const bytesOf = ({ buffer, byteOffset, byteLength }: Float32Array) => Buffer.from(buffer, byteOffset, byteLength);

/** Describes the first value whose bits differ. */
export function stateMismatch(expected: State, actual: State): string | undefined {
  for (const [part, words] of [
    ['circles', Circle.words],
    ['velocities', VELOCITY_WORDS],
  ] as const) {
    const cpu = expected[part];
    const gpu = actual[part];
    if (bytesOf(cpu).equals(bytesOf(gpu))) continue;
    for (let i = 0; i < cpu.length; i++) {
      if (Object.is(cpu[i], gpu[i])) continue;
      const value = `${FIELD_NAMES[part][i % words]} of circle ${Math.floor(i / words)}`;
      return `${value} is ${cpu[i]} on the CPU and ${gpu[i]} on the GPU`;
    }
  }
  return undefined;
}

function compareStates(state: State, gpuState: State | undefined): StageCheck[] {
  if (!gpuState) return [];
  if (gpuState === state) return [USERS_STATE];
  return [{ stage: 'animation', method: 'every value, bit for bit', problem: stateMismatch(state, gpuState) }];
}

export function openReference(layer: CircleLayer, context: ReferenceContext): ReferencePass<State> {
  const painter = new CirclePainter(layer, drawPlainBand, context);
  return {
    async draw(frame, view, image, gpuState) {
      const state = await painter.stateAt(frame, gpuState);
      const checks = compareStates(state, gpuState);
      await painter.paint(frame, view, state, image);
      return [...checks, PLAIN_CIRCLES];
    },
    dispose: () => painter.dispose(),
  };
}
