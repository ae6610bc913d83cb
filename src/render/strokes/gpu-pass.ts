/** Lines on the GPU. Threads list the strokes of each tile, a slice at a time, while the slices before are shaded. */
import { awaitedLater } from '../../core/errors.js';
import type { Size } from '../../core/image.js';
import { ceilDiv, type Span } from '../../core/math.js';
import { readAhead } from '../../core/pace.js';
import { allocate, onWorker, POOL, task } from '../../core/parallel.js';
import { Buffers } from '../../gpu/buffers.js';
import { Kernel, THREADS } from '../../gpu/kernel.js';
import { Stroke, type StrokeSource } from '../../scene/lines/strokes.js';
import type { GpuContext, GpuPass } from '../../scene/pass.js';
import { premultiplied } from '../ground.js';
import { addTimes } from '../pass-views.js';
import { eachRowOf } from './coverage.js';
import { StrokeJob, strokeLayout, TILE } from './layout.js';

/** The limits below bound a slice's buffers, and the time of its dispatch. */
const MOST_IN_SLICE = { strokes: 2 ** 18, entries: 2 ** 22 };

/** Cuts strokes into slices from the nearest to the farthest, leaving out the runs that show nothing. */
function slicesOf(strokes: Float32Array): Span[] {
  const { step, reach } = Stroke.offsets;
  const slices: Span[] = [];
  let end = strokes.length / Stroke.words;
  let entries = 0;
  for (let first = end - 1, at = Stroke.words * first; first >= 0; first--, at -= Stroke.words) {
    const wide = 2 + (2 * strokes[at + reach]) / TILE;
    if (strokes[at + reach] > 0)
      entries += (wide * (wide + (Math.abs(strokes[at + step]) + Math.abs(strokes[at + step + 1])) / TILE)) / 2;
    if (first > 0 && entries > 0 && end - first < MOST_IN_SLICE.strokes && entries < MOST_IN_SLICE.entries) continue;
    if (entries > 0) slices.push({ first, end });
    end = first;
    entries = 0;
  }
  return slices;
}

export const listByTile = task(import.meta.url, 'listByTile', (strokes: Float32Array, { width, height }: Size) => {
  const grid = { side: TILE, columns: ceilDiv(width, TILE), firstRow: 0, endRow: ceilDiv(height, TILE) };
  const starts = new Uint32Array(grid.columns * grid.endRow + 1);
  for (let at = 0; at < strokes.length; at += Stroke.words)
    eachRowOf(strokes, at, grid, (row, first, end) => {
      for (let column = first; column < end; column++) starts[row * grid.columns + column]++;
    });
  for (let tile = 1; tile < starts.length; tile++) starts[tile] += starts[tile - 1];
  // Each list is filled from its end, which puts the last stroke first and leaves the starts.
  const entries = allocate(Uint32Array, starts[starts.length - 1]);
  for (let at = 0; at < strokes.length; at += Stroke.words)
    eachRowOf(strokes, at, grid, (row, first, end) => {
      for (let column = first; column < end; column++)
        entries[--starts[row * grid.columns + column]] = at / Stroke.words;
    });
  return { starts, entries };
});

export function openOnGpu(source: StrokeSource, { queue, target, background }: GpuContext): GpuPass {
  const { gpu } = queue;
  const { width, height, isStacked } = target;
  const compile = (name: string) =>
    Kernel.compile(gpu, { source: `render/strokes/${name}.wgsl`, includes: { layout: strokeLayout() } });
  const kernels = awaitedLater(Promise.all([compile('shade'), compile('finish')]));
  const owned = new Buffers(gpu, 'lines');
  const common = { width, background: premultiplied(background), is_stacked: Number(isStacked), zero: 0 };
  const bands = target.bands.map(({ top, rows, pixels }) => ({
    rows,
    bindings: {
      pixels,
      job: owned.uniform('job', StrokeJob.pack({ ...common, band_top: top, rows })),
      lights: owned.create('lights', 16 * width * rows),
      open_lines: owned.create('open lines', 16 * width * rows),
    },
  }));

  async function shadeSlice(strokes: Float32Array, lists: ReturnType<typeof listByTile.run>) {
    const [shade] = await kernels;
    const scratch = new Buffers(gpu, 'lines');
    try {
      const slice = {
        strokes: await scratch.load('strokes', strokes),
        starts: await scratch.load('starts', lists.starts),
        entries: await scratch.load('entries', lists.entries),
      };
      const batch = queue.batch({ timed: true });
      batch.run(
        bands.map(({ rows, bindings }) =>
          shade.dispatch('shade', ceilDiv(width, TILE) * ceilDiv(rows, TILE), { ...bindings, ...slice }),
        ),
      );
      return await batch.submit();
    } finally {
      scratch.dispose();
    }
  }

  return {
    async draw(frame, view, batch, signal) {
      const strokes = await source.strokesAt(frame, view);
      const slices = slicesOf(strokes);
      const listed = async (place: number) => {
        if (place >= slices.length) return undefined;
        const slice = strokes.subarray(Stroke.words * slices[place].first, Stroke.words * slices[place].end);
        const isShared = strokes.buffer instanceof SharedArrayBuffer && slices.length > 1;
        return {
          slice,
          lists: isShared
            ? await onWorker(listByTile, [slice, { width, height }], signal)
            : listByTile.run(slice, target),
        };
      };
      const times = {};
      for await (const { slice, lists } of readAhead(listed, () => POOL.size))
        addTimes(times, await shadeSlice(slice, lists));
      const [, finish] = await kernels;
      for (const { rows, bindings } of bands) {
        batch.run([finish.dispatch('shade', ceilDiv(width * rows, THREADS), bindings)]);
        for (const state of [bindings.lights, bindings.open_lines]) batch.clear(state);
      }
      return times;
    },
    dispose() {
      owned.dispose();
      return Promise.resolve();
    },
  };
}
