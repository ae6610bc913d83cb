/** Lines that take a user's ten million points from a file to a PNG, as a whole process. */
import { join } from 'node:path';
import { spans } from '../core/math.js';
import { Random } from '../core/random.js';
import { writeWhole } from '../formats/files.js';
import { npyHeader } from '../formats/npy.js';
import { particleScene } from '../scene/particles/particle-scene.js';
import { measureProcess } from './files.js';
import type { Line } from './line.js';
import { timePython } from './peers.js';

const BLOBS = 12;

/** Overlapping blobs, like an embedding, as x and y in turn. */
function embedding(count: number): Float64Array {
  const random = new Random(1);
  const centres = Array.from({ length: 2 * BLOBS }, () => 20 * random.unit());
  const spread = () => (random.unit() + random.unit() + random.unit() - 1.5) * Math.PI;
  return new Float64Array(2 * count).map((_, i) => centres[i % centres.length] + spread());
}

/** With every digit, as pandas writes it. */
function* csvOf(points: Float64Array): Generator<string> {
  yield 'x,y\n';
  for (const { first, count } of spans(points.length / 2, 2 ** 14)) {
    yield Array.from({ length: count }, (_, i) => `${points[2 * (first + i)]},${points[2 * (first + i) + 1]}\n`).join(
      '',
    );
  }
}

export function pointsLine(type: 'npy' | 'csv'): Line {
  return {
    name: `process-${type}`,
    async measure(context) {
      const count = context.gpu.info.software ? 1e5 : 1e7;
      const points = embedding(count);
      const path = join(context.scratch, `points.${type}`);
      await writeWhole(path, type === 'csv' ? csvOf(points) : [npyHeader("'<f8'", [count, 2]), points]);
      const [x, y] = [0, 1].map((axis) => new Float64Array(count).map((_, i) => points[2 * i + axis]));
      const measurement = await measureProcess(
        await particleScene({ x, y }),
        ['--input', path, '--size', '2048'],
        context,
      );
      return { ...measurement, peers: type === 'npy' ? await timePython('process-npy', context) : undefined };
    },
  };
}
