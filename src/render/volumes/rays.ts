/**
 * The definition of where a volume is sampled. A pixel's ray has its sample number 0 in the plane of the view's centre,
 * and the others a step apart in depth. Positions count voxels, are pinned float32, and are then rounded down to 1/256.
 */
import type { StructValue } from '../../core/struct.js';
import { add, combine, dot, reciprocalBasis, scaled, subtract, unit, vector, type Vector } from '../../core/vector.js';
import type { Gpu } from '../../gpu/device.js';
import type { Background } from '../../scene/background.js';
import { axesAt, centreAt, eyeDistance, screenOf, slabOf, type View } from '../../scene/view.js';
import { TOP_LEVEL } from '../../scene/volumes/levels.js';
import { TABLE_SIZE, type TransferTable, type VolumeFrame, type VolumeSource } from '../../scene/volumes/source.js';
import { premultiplied } from '../ground.js';
import { KEY } from '../lighting.js';
import type { VolumeJob } from './layout.js';

export type VolumeRays = Omit<
  StructValue<typeof VolumeJob.fields>,
  'first_row' | 'rows' | 'band_top' | 'part' | 'first_plane' | 'sweep' | 'is_last'
>;

/** All that a picture of a volume depends on, as plain data. */
export interface Marching extends Omit<VolumeFrame, 'step'> {
  readonly rays: VolumeRays;
  /** The number of the first sample that a solid hides, for each pixel. */
  readonly limits?: Float32Array;
}

const f = Math.fround;
const rounded = (given: Vector) => vector((axis) => f(given[axis]));
/** The key light, moved towards the camera, since a volume has no occlusion to give depth. */
const LIGHT = unit(add(unit(KEY), [0, 0, 0.6]));

/** Bounds on the levels that have any opacity. */
function visibleLevels({ colors, low, factor }: TransferTable): [number, number] {
  const entries = Array.from({ length: TABLE_SIZE }, (_, entry) => colors[4 * entry + 3] > 0);
  const first = entries.indexOf(true);
  const last = entries.lastIndexOf(true);
  const levelAt = (entry: number) => Math.min(Math.max(low + entry / factor, 0), TOP_LEVEL);
  if (first < 0) return [TOP_LEVEL + 1, 0];
  return [
    first === 0 ? 0 : Math.floor(levelAt(first - 0.01)),
    last === TABLE_SIZE - 1 ? TOP_LEVEL : Math.ceil(levelAt(last + 1.01)),
  ];
}

/** The numbers of the first and the last sample that any ray can have. */
function sampleRange(
  { levels: { size, axes, origin }, step, mode }: VolumeFrame,
  view: View,
  frame: number,
): [number, number] {
  if (mode === 'plane') return [0, 0];
  const { toward } = axesAt(view, frame);
  const middle = dot(toward, centreAt(view, frame));
  const heights = Array.from({ length: 8 }, (_, corner) =>
    dot(
      toward,
      add(
        origin,
        combine(
          axes,
          vector((axis) => ((corner >> axis) & 1) * size[axis] - 0.5),
        ),
      ),
    ),
  );
  const { low = -Infinity, high = Infinity } = slabOf(view, frame) ?? {};
  const nearest = Math.min(Math.max(...heights), high, middle + 0.999 * eyeDistance(view));
  return [Math.ceil((middle - nearest) / step), Math.floor((middle - Math.max(Math.min(...heights), low)) / step)];
}

export async function marchingOf(
  source: VolumeSource,
  { gpu, frame, view }: { gpu?: Gpu; frame: number; view: View },
  ground: { background: Background; isStacked: boolean },
): Promise<Marching> {
  const volume = await source.frameAt(frame, view);
  const { levels, table, mode, step } = volume;
  const rows = reciprocalBasis(levels.axes);
  const isPlane = mode === 'plane';
  const inVoxels = (offset: Vector) => vector((axis) => (isPlane && axis === 2 ? 0 : f(dot(rows[axis], offset))));
  const camera = axesAt(view, frame);
  const { across, down } = screenOf(view, frame);
  const spacing = Math.min(...levels.axes.map((axis) => Math.hypot(...axis)));
  // A change over the whole table within two voxels is a gradient of 1.
  const gain = spacing * (levels.areLabels ? 1 / TOP_LEVEL : table.factor / TABLE_SIZE);
  const seen = (axis: Vector) => rounded(vector((i) => gain * dot(rows[i], axis)));
  const rays = {
    centre: inVoxels(subtract(centreAt(view, frame), levels.origin)),
    across: inVoxels(across),
    down: inVoxels(down),
    step: inVoxels(scaled(camera.toward, -step)),
    spread: f(step / eyeDistance(view)),
    middle: [view.area.x + view.area.width / 2, view.area.y + view.area.height / 2],
    samples: sampleRange(volume, view, frame),
    right: seen(camera.right),
    up: seen(camera.up),
    toward: seen(camera.toward),
    light: rounded(LIGHT),
    halfway: rounded(unit(add(LIGHT, [0, 0, 1]))),
    size: [...levels.size, 0],
    table_low: f(table.low),
    table_factor: f(table.factor),
    visible: mode === 'lit' ? visibleLevels(table) : ([0, TOP_LEVEL] as const),
    background: premultiplied(ground.background),
    width: view.size.width,
    is_stacked: Number(ground.isStacked),
    has_limits: Number(source.solidsAt !== undefined),
    zero: 0,
  } as const;
  const heights = await source.solidsAt?.(gpu, frame, view);
  return { levels, table, mode, rays, limits: heights?.map((height) => Math.min(-height / step, 2 ** 30)) };
}
