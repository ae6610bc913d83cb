/** Builds the tree over a frame's solids on the GPU. */
import { BvhNode } from '../../core/bvh-node.js';
import { ceilDiv, evenSample, sortedQuantile, sum } from '../../core/math.js';
import { scaled, vector } from '../../core/vector.js';
import type { Buffers } from '../../gpu/buffers.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS, type Bindings, type Dispatch } from '../../gpu/kernel.js';
import { Sort } from '../../gpu/primitives/sort.js';
import { placedValue } from '../../scene/particles/placement.js';
import type { SolidSpace } from '../../scene/solids/shapes.js';
import type { Solids } from '../../scene/solids/trace.js';
import { FAN_OUT, MOST_IN_LEAF, QUANTILES, SolidBox, solidLayout, TreeJob } from './layout.js';

const SAMPLE_SIZE = 4096;
/** The bytes that each solid takes in the tree's largest buffer, when the tree is built over full leaves. */
export const LEAST_TREE_BYTES = (4 * BvhNode.words) / MOST_IN_LEAF;

/**
 * Returns a sample's quantiles along each axis, and each axis's share of the keys' range, from the extent of most of
 * the sample.
 */
function measureSpread({ axes, size }: Solids['sample'], { origin, scale }: SolidSpace) {
  const rows = evenSample(axes[0].length, SAMPLE_SIZE);
  const sorted = axes.map((values, axis) =>
    new Float64Array(rows.map((row) => placedValue(values[row], origin[axis], scale))).sort(),
  );
  const at = (axis: number, fraction: number) => sortedQuantile(sorted[axis], fraction) || 0;
  const extents = vector((axis) => at(axis, 0.9) - at(axis, 0.1));
  const widest = Math.max(...extents, 1e-20);
  const quantiles = new Float32Array(4 * (QUANTILES + 1)).map((_, i) =>
    i % 4 < 3 ? at(i % 4, Math.floor(i / 4) / QUANTILES) : 0,
  );
  return { quantiles, spread: scaled(extents, 1 / widest), usual_size: 2 * size * scale || widest / 100 };
}

/** A run's frames share one sample, which belongs to one space. */
const spreads = new WeakMap<Solids['sample'], ReturnType<typeof measureSpread>>();

export class TreeKernels {
  private constructor(
    private readonly sort: Sort,
    private readonly kernels: readonly Kernel[],
  ) {}

  static async create(gpu: Gpu): Promise<TreeKernels> {
    const compile = (name: string) =>
      Kernel.compile(gpu, { source: `render/solids/${name}.wgsl`, includes: { layout: solidLayout() } });
    const [sort, ...kernels] = await Promise.all([
      Sort.create(gpu),
      ...['keys', 'leaves', 'pyramid', 'nodes'].map(compile),
    ]);
    return new TreeKernels(sort, kernels);
  }

  /** Returns a tree's buffers and the dispatches that build it. There must be at least one solid. */
  prepare(
    buffers: Buffers,
    solids: Bindings,
    counts: { spheres: number; count: number },
    sample: Solids['sample'],
    space: SolidSpace,
  ): { dispatches: Dispatch[]; tree: Bindings } {
    const [keying, leaves, pyramid, linking] = this.kernels;
    const { count } = counts;
    // Where a node for each solid would not fit, the tree is built over full leaves.
    const group = 4 * BvhNode.words * count > buffers.gpu.limits.bindingBytes ? MOST_IN_LEAF : 1;
    const groups = ceilDiv(count, group);
    const measured = spreads.get(sample) ?? measureSpread(sample, space);
    spreads.set(sample, measured);
    const { quantiles, ...spread } = measured;
    const levels = [{ first: 0, items: groups }];
    let last = levels[0];
    while (last.items > 1) {
      last = { first: last.first + last.items, items: ceilDiv(last.items, FAN_OUT) };
      levels.push(last);
    }
    const pairs = { keys: buffers.create('keys', 4 * count), values: buffers.create('order', 4 * count) };
    const tree = {
      bvh: buffers.create('nodes', 4 * BvhNode.words * groups),
      shapes: buffers.create('shapes', 16 * count),
      order: pairs.values,
    };
    const boxes = buffers.create('boxes', 4 * SolidBox.words * sum(levels.map(({ items }) => items)));
    const bindings = { ...solids, ...pairs, ...tree, boxes, quantiles: buffers.uniform('quantiles', quantiles) };
    const dispatch = (kernel: Kernel, level = levels[0], items = groups) =>
      kernel.dispatch('tree', ceilDiv(items, THREADS), {
        ...bindings,
        job: buffers.uniform('job', TreeJob.pack({ ...spread, ...counts, group, groups, ...level })),
      });
    const joining = levels.slice(1).map(({ items }, below) => dispatch(pyramid, levels[below], items));
    return {
      tree,
      dispatches: [
        dispatch(keying, levels[0], count),
        ...this.sort.prepare('tree', buffers, pairs, count),
        dispatch(leaves),
        ...joining,
        dispatch(linking),
      ],
    };
  }
}
