/** A world's triangles and their tree in the GPU's records. A large one's subtrees are built on all cores. */
import { awaitedLater } from '../../core/errors.js';
import { allocate, onWorker, POOL, task } from '../../core/parallel.js';
import { allocateBvh, buildRange, finishBvh, planBvh, type Built, type Bvh, type Subtree } from './bvh.js';
import { Triangle } from './layout.js';
import { LEAST_PARALLEL_TRIANGLES, type World } from './world.js';

export type PhotonGeometry = Readonly<Record<'bvh' | 'triangles', Float32Array>>;

type Triangles = Pick<World, 'corners' | 'solids' | 'channels' | 'copies' | 'media'> & {
  readonly sides: readonly number[];
};

export const planTree = task(import.meta.url, 'planTree', planBvh);

export const buildSubtree = task(
  import.meta.url,
  'buildSubtree',
  (
    bvh: Bvh,
    subtree: Subtree,
    { corners, solids, channels, copies, media, sides }: Triangles,
    records: Float32Array,
  ): Built => {
    const { order, ...built } = buildRange(bvh, subtree);
    const words = new Uint32Array(records.buffer);
    const { offsets } = Triangle;
    for (let place = subtree.first; place < subtree.end; place++) {
      const triangle = order[place - subtree.first];
      const at = place * Triangle.words;
      for (let axis = 0; axis < 3; axis++) {
        records[at + offsets.a + axis] = corners[9 * triangle + axis];
        records[at + offsets.b + axis] = corners[9 * triangle + 3 + axis];
        records[at + offsets.c + axis] = corners[9 * triangle + 6 + axis];
      }
      words[at + offsets.sides] = media[triangle] | sides[solids[triangle]];
      words[at + offsets.channel] = channels[triangle];
      words[at + offsets.copy] = copies[triangle];
    }
    return built;
  },
);

/** Returns, for each solid, the bytes of a triangle's `sides` that do not depend on where it lies. */
function sidesOf({ scene }: World): number[] {
  const names = Object.keys(scene.surfaces);
  return scene.solids.map(
    ({ surface, cutaway }) =>
      ((surface === undefined ? 0 : names.indexOf(surface) + 1) << 16) | (Number(cutaway) << 24),
  );
}

function leavesOf(subtree: Subtree): Subtree[] {
  return subtree.children?.flatMap(leavesOf) ?? [subtree];
}

async function packGeometry(world: World): Promise<PhotonGeometry> {
  const { corners, solids, channels, copies, media } = world;
  const count = solids.length;
  const isParallel = count >= LEAST_PARALLEL_TRIANGLES && POOL.size > 1;
  const bvh = allocateBvh(count, isParallel);
  const triangles = allocate(Float32Array, Triangle.words * count, isParallel);
  if (isParallel) POOL.start(buildSubtree.module);
  const root = isParallel ? await onWorker(planTree, [bvh, corners]) : planTree.run(bvh, corners);
  const given = { corners, solids, channels, copies, media, sides: sidesOf(world) };
  const built = await Promise.all(
    leavesOf(root).map(async (subtree) =>
      isParallel
        ? onWorker(buildSubtree, [bvh, subtree, given, triangles])
        : buildSubtree.run(bvh, subtree, given, triangles),
    ),
  );
  finishBvh(bvh, root, () => built.splice(0, 1)[0]);
  return { bvh: bvh.nodes, triangles };
}

/** Each world's geometry, which is kept because building it takes longer than most runs. */
const geometries = new WeakMap<World['corners'], Promise<PhotonGeometry>>();

export function geometryOf(world: World): Promise<PhotonGeometry> {
  const geometry = geometries.get(world.corners) ?? awaitedLater(packGeometry(world));
  geometries.set(world.corners, geometry);
  return geometry;
}
