/** Benchmarks that end with PNG files on disk. */
import { execFile } from 'node:child_process';
import { readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { packageFile } from '../core/package.js';
import { readImage } from '../formats/pictures/read.js';
import { framePath, pictureSink } from '../output/pictures.js';
import { stageMedians, type Report } from '../output/report.js';
import { writeFrames } from '../output/write-frames.js';
import { rendererOn } from '../render/renderer.js';
import { builtInScene } from '../resolve/circle-scenes.js';
import type { Scene } from '../scene/scene.js';
import { repeat, verify, type BenchContext, type Benchmark, type Measurement } from './benchmark.js';
import { timePngjs } from './peers.js';

/** Repeats `run`, with what it wrote to `out` removed before each time. */
export function repeatProcess(
  { gpu }: Pick<BenchContext, 'gpu'>,
  out: string,
  run: () => Promise<number>,
): Promise<number[]> {
  return repeat(gpu.info.software ? 2 : 5, () => rm(out, { recursive: true, force: true }).then(run));
}

export async function readReport(folder: string): Promise<Report> {
  return JSON.parse(await readFile(join(folder, 'report.json'), 'utf8')) as Report;
}

/** Repeats `write`, which times itself, into a new folder each time, then checks the last file that it wrote. */
async function measureFiles(
  scene: Scene,
  { gpu, peers, scratch }: BenchContext,
  write: (folder: string) => Promise<{ report: Report; ms: number }>,
): Promise<{ measurement: Measurement; report: Report }> {
  const folder = join(scratch, 'frames');
  const reports: Report[] = [];
  const samples = await repeatProcess({ gpu }, folder, async () => {
    const { report, ms } = await write(folder);
    reports.push(report);
    return ms;
  });
  const report = reports[reports.length - 1];
  const index = report.start + report.frames - 1;
  const last = framePath(folder, index);
  const image = await readImage(last);
  const { maxError } = await verify(scene, index, image);
  const pngjs = peers ? await timePngjs(image) : undefined;
  const measurement = {
    samples,
    maxError,
    stages: stageMedians(report.timing.stages),
    peers: pngjs && { pngjs: pngjs.ms },
    fileBytes: { ours: (await stat(last)).size, pngjs: pngjs?.bytes },
  };
  return { measurement, report };
}

/** Times a run from opening the scene until the last file is closed, divided by its frames. */
export function pngBenchmark(sceneName: string): Benchmark {
  return {
    name: `png-${sceneName}`,
    async measure(context) {
      const scene = builtInScene(sceneName);
      const frames = context.gpu.info.software ? 5 : 600;
      const renderer = rendererOn(context.gpu);
      const { measurement } = await measureFiles(scene, context, async (folder) => {
        const sink = await pictureSink('png', (index) => framePath(folder, index));
        const began = performance.now();
        const report = await writeFrames(renderer, scene, sink, { frames });
        return { report, ms: (performance.now() - began) / frames };
      });
      return measurement;
    },
  };
}

/** A child inherits its parent's peak memory, so a small process stands between, and does the timing. */
const LAUNCHER = `const began = performance.now();
  require('node:child_process').execFileSync(process.execPath, process.argv.slice(1));
  console.log(performance.now() - began);`;

/** Returns the milliseconds that a whole process of Node takes. */
export async function timeNode(args: readonly string[]): Promise<number> {
  return Number((await promisify(execFile)(process.execPath, ['-e', LAUNCHER, '--', ...args])).stdout);
}

export function timeCommand(args: readonly string[]): Promise<number> {
  return timeNode([fileURLToPath(packageFile('bin/render.js')), ...args, '--renderer', 'gpu']);
}

/** Times the command with `args`, and checks that it drew `scene`. */
export async function measureProcess(scene: Scene, args: string[], context: BenchContext): Promise<Measurement> {
  const { report, measurement } = await measureFiles(scene, { ...context, peers: false }, async (folder) => {
    const ms = await timeCommand([...args, '--out', folder]);
    return { report: await readReport(folder), ms };
  });
  const stages = { startup: report.timing.startup, ...measurement.stages };
  return { ...measurement, stages, hostPeakBytes: report.memory.hostPeakBytes };
}
