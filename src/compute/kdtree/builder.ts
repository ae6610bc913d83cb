import { ceilDiv, roundUp } from '../../core/math.js';
import type { Buffers } from '../../gpu/buffers.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS, type Bindings, type Dispatch } from '../../gpu/kernel.js';
import { Scan } from '../../gpu/primitives/scan.js';
import { Sort } from '../../gpu/primitives/sort.js';
import { Bounds, LevelJob, Node, nodeCount, planLevels, Point, treeIncludes, type TreeLevel } from './layout.js';
import type { PointRecords } from './space.js';

const STAGES = ['keys', 'split', 'mark', 'flag', 'part', 'reorder', 'least'] as const;

/**
 * A tree on the GPU. In a rounded space, the words hold the float64 points by index, and then two corners of each
 * node's box.
 */
export type TreeBuffers = Readonly<Record<'nodes' | 'bounds' | 'points' | 'high_words' | 'low_words', GPUBuffer>>;

/** Builds a balanced tree over points that are on the GPU, with no wait on the host. */
export class TreeBuilder {
  private constructor(
    private readonly sort: Sort,
    private readonly scan: Scan,
    private readonly kernels: readonly Kernel[],
  ) {}

  static async create(gpu: Gpu, isRounded: boolean): Promise<TreeBuilder> {
    const compile = (name: string) =>
      Kernel.compile(gpu, { source: `compute/kdtree/${name}.wgsl`, includes: treeIncludes(isRounded) });
    return new TreeBuilder(
      ...(await Promise.all([Sort.create(gpu), Scan.create(gpu), Promise.all(STAGES.map(compile))])),
    );
  }

  /**
   * Plans the build. The tree's buffers come from `kept`, and those from `scratch` can go once the dispatches are
   * submitted.
   */
  async prepare(
    kept: Buffers,
    scratch: Buffers,
    { rough, high, low }: PointRecords,
    dimensions: number,
  ): Promise<{ tree: TreeBuffers; dispatches: Dispatch[] }> {
    const count = rough.length / Point.words;
    const isRounded = high.length > 0;
    const given = await scratch.load('points', rough);
    const sendWords = (words: Uint32Array) =>
      kept.send(kept.create('float64 words', isRounded ? 4 * 3 * (count + 2 * nodeCount(count)) : 0), words);
    const levels = planLevels(count);
    const leaves = levels[levels.length - 1];
    const tree = {
      points: kept.create('points', 4 * Point.words * count),
      nodes: kept.create('nodes', 4 * Node.words * nodeCount(count)),
      bounds: kept.create('bounds', 4 * Bounds.words * nodeCount(count)),
      high_words: await sendWords(high),
      low_words: await sendWords(low),
    };
    const stride = roundUp(count, THREADS);
    const entries = dimensions * stride;
    const lists = [0, 1].map(() => scratch.create('lists', 4 * entries));
    const shared = {
      ...tree,
      given,
      // The sort's keys are needed only before the first partition, so they borrow this list.
      keys: lists[1],
      sides: scratch.create('sides', stride / 8),
      flags: scratch.create('flags', entries / 8),
      rights_before: scratch.create('rights', entries / 8),
    };
    const bindingsAt = ({ shift, firstNode, nodes }: TreeLevel, depth: number, key = { axis: 0, is_high_word: 0 }) => {
      const job = LevelJob.pack({ count, lists: dimensions, stride, shift, first_node: firstNode, nodes, ...key });
      return { ...shared, job: scratch.uniform('job', job), lists: lists[depth % 2], parted: lists[(depth + 1) % 2] };
    };
    const run = (name: (typeof STAGES)[number], stage: string, items: number, bindings: Bindings) =>
      this.kernels[STAGES.indexOf(name)].dispatch(stage, ceilDiv(items, THREADS), bindings);

    const spare = this.sort.scratch(scratch, count);
    const sortBy = (axis: number, is_high_word: number) => {
      const values = { buffer: lists[0], offset: 4 * axis * stride, size: 4 * stride };
      return [
        run('keys', 'sort', count, bindingsAt(levels[0], 0, { axis, is_high_word })),
        ...this.sort.prepare('sort', scratch, { keys: shared.keys, values }, count, spare),
      ];
    };
    const sorting = Array.from({ length: dimensions }, (_, axis) => [
      ...sortBy(axis, 0),
      ...(isRounded ? sortBy(axis, 1) : []),
    ]);
    const scan = this.scan.prepare('split', scratch, shared.rights_before, entries / 32);
    const byLevel = levels.map((level, depth) => bindingsAt(level, depth));
    const splitting = levels.map((level, depth) => {
      const bindings = byLevel[depth];
      const nodes = run('split', 'split', level.nodes, bindings);
      if (level === leaves) return [nodes, run('reorder', 'finish', count, bindings)];
      return [
        nodes,
        run('mark', 'split', count / 2, bindings),
        run('flag', 'split', entries, bindings),
        ...scan,
        run('part', 'split', entries, bindings),
      ];
    });
    const least = levels.map(({ nodes }, depth) => run('least', 'finish', nodes, byLevel[depth])).reverse();
    return { tree, dispatches: [...sorting.flat(), ...splitting.flat(), ...least] };
  }
}
