/** Benchmarks of a user's flock of a million birds with thirty neighbours each. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compareImages } from '../core/compare.js';
import { evenSample } from '../core/math.js';
import { packageFile } from '../core/package.js';
import { readImage } from '../formats/pictures/read.js';
import type { Gpu } from '../gpu/device.js';
import { framePath } from '../output/pictures.js';
import { StageLog, stageMedians } from '../output/report.js';
import { GpuScene } from '../render/gpu-scene.js';
import { rendererOn } from '../render/renderer.js';
import { layOut } from '../render/settle.js';
import { customScene } from '../resolve/circle-scenes.js';
import type { State } from '../scene/circles/animation.js';
import { Circle, VELOCITY_WORDS, X, Y } from '../scene/circles/layout.js';
import type { Scene } from '../scene/scene.js';
import { repeatProcess, timeCommand } from './files.js';
import { repeat, WrongResult, type Benchmark } from './benchmark.js';

const FLOCK = fileURLToPath(packageFile('examples/flock.wgsl'));
const NEIGHBORS = 30;
const FRAMES = 60;
/** The birds gather, so each repeat starts afresh and takes only so many steps. */
const TIMED_STEPS = 5;

const COUNTING = `override REACH: f32;
fn advance(before: Particle, index: u32) -> Particle {
  var bird = before;
  var near = neighbors(index);
  while (nextNeighbor(&near)) { bird.velocity.x += 1.0; }
  return bird;
}`;

function flockOn({ info }: Gpu) {
  const count = info.software ? 2e4 : 1e6;
  const reach = Math.fround(Math.sqrt(NEIGHBORS / Math.PI / count));
  // A bird crosses its reach in as many steps as it does at the example's own size.
  return { count, reach, param: [`REACH=${reach}`, `SPEED=${10 * reach}`] };
}

async function* stepsOf(gpu: Gpu, scene: Scene, steps: number, states = false) {
  const layout = await layOut(gpu, scene, { width: 64, height: 64 });
  const onGpu = await GpuScene.open(gpu, scene, layout, { states });
  try {
    for (let frame = 0; frame < steps; frame++) yield await (await onGpu.start(frame, layout)).finished;
  } finally {
    await onGpu.dispose();
  }
}

function requireCounts({ circles, velocities }: State, count: number, reach: number): void {
  const f = Math.fround;
  for (const bird of evenSample(count, 100)) {
    let expected = -1;
    for (let at = 0; at < circles.length; at += Circle.words) {
      const dx = f(circles[at + X] - circles[bird * Circle.words + X]);
      const dy = f(circles[at + Y] - circles[bird * Circle.words + Y]);
      if (f(f(dx * dx) + f(dy * dy)) <= f(reach * reach)) expected++;
    }
    const found = velocities[bird * VELOCITY_WORDS];
    if (found !== expected) throw new WrongResult(`bird ${bird} has ${expected} neighbours, and ${found} were found`);
  }
}

/** The GPU's own time for a step, with its sort. */
export const FLOCK_STEP: Benchmark = {
  name: 'flock1M',
  async measure({ gpu }) {
    const { count, reach, param } = flockOn(gpu);
    for await (const { states } of stepsOf(gpu, customScene({ count, step: COUNTING, param: param[0] }), 1, true))
      requireCounts(states?.[0] as State, count, reach);
    const scene = customScene({ count, param, step: await readFile(FLOCK, 'utf8') });
    const log = new StageLog();
    const samples = await repeat(5, async () => {
      const steps = [];
      for await (const { times } of stepsOf(gpu, scene, 1 + TIMED_STEPS)) steps.push(times);
      let total = 0;
      for (const { neighbors, copy, animate } of steps.slice(1)) {
        log.add({ neighbors, copy, animate });
        total += neighbors + copy + animate;
      }
      return total / TIMED_STEPS;
    });
    return { samples, stages: stageMedians(log.summarize()) };
  },
};

export const FLOCK_COMMAND: Benchmark = {
  name: 'process-flock',
  async measure(context) {
    const { count, param } = flockOn(context.gpu);
    const out = join(context.scratch, 'out');
    const flags = { scene: [FLOCK], count: [count], frames: [FRAMES], param, out: [out] };
    const args = Object.entries(flags).flatMap(([name, values]) =>
      values.flatMap((value) => [`--${name}`, `${value}`]),
    );
    const samples = await repeatProcess(context, out, () => timeCommand(args));
    const scene = customScene({ count, param, step: await readFile(FLOCK, 'utf8') });
    const { check } = await rendererOn(context.gpu).frame(scene, { start: FRAMES - 1, check: true });
    if (!check?.passed) throw new WrongResult(check?.problem);
    if (compareImages(check.actual, await readImage(framePath(out, FRAMES - 1))).maxError > 0)
      throw new WrongResult('the last frame differs from that of another run');
    return { samples, maxError: check.maxError };
  },
};
