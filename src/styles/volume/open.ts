import { awaitedLater } from '../../core/errors.js';
import { add, combine } from '../../core/vector.js';
import type { TransferOptions } from '../../options/volumes.js';
import { volumePass } from '../../render/volumes/pass.js';
import { plainBackground } from '../../scene/background.js';
import type { Layer } from '../../scene/layer.js';
import { valuesAt, type Tracks } from '../../scene/motion.js';
import { boundsOfPoints } from '../../scene/solids/bounds.js';
import type { Sources } from '../../scene/sources.js';
import { BRICK, levelsOf, type Levels } from '../../scene/volumes/levels.js';
import { TABLE_SIZE, type TransferTable, type VolumeSource } from '../../scene/volumes/source.js';
import { inCommonWorld, worldOf } from '../common-world.js';
import type { Draft } from '../style.js';
import { usualView } from '../volumes.js';
import { outerCorners, surveyVolume, voxelNear, type Surveyed } from './survey.js';
import { chooseTransfer, opacityOf } from './transfer.js';
import { peersOfVolume } from './window.js';

/** A stop's opacity is that of this share of the volume's longest side. */
const STOP_THICKNESS = 1 / 256;
/** However thin the voxels, a ray takes no more steps than this along the longest side. */
const MOST_STEPS = 4096;

/** The corners of the bricks in which anything shows. */
function visibleCorners({ size, axes, origin, bricks }: Levels, { colors, low, factor }: TransferTable): number[] {
  const first = Array.from({ length: TABLE_SIZE }, (_, entry) => colors[4 * entry + 3] > 0).indexOf(true);
  const least = first > 0 ? low + first / factor : 0;
  const [across, down] = size.map((side) => Math.ceil(side / BRICK));
  const points: number[] = [];
  // Each row of bricks gives the corners at its two ends.
  for (let row = 0; row < bricks.length / across; row++) {
    const ranges = bricks.subarray(row * across, (row + 1) * across);
    const ends = [
      ranges.findIndex((range) => range >>> 16 >= least),
      1 + ranges.findLastIndex((range) => range >>> 16 >= least),
    ];
    for (let corner = 0; corner < 8 && ends[0] >= 0; corner++) {
      const brick = [ends[corner & 1], (row % down) + ((corner >> 1) & 1), Math.floor(row / down) + (corner >> 2)];
      const [i, j, k] = brick.map((place, axis) => Math.min(BRICK * place, size[axis]) - 0.5);
      points.push(...add(origin, combine(axes, [i, j, k])));
    }
  }
  return points;
}

async function volumeLayer(
  surveyed: Surveyed,
  options: TransferOptions,
  tracks: Tracks,
  isOverlay: boolean,
  peers: readonly Surveyed[],
): Promise<Layer> {
  const { name, volume } = surveyed;
  const style = options.style ?? 'volume';
  const mode = style === 'mip' ? 'maximum' : 'lit';
  const transfer = await chooseTransfer(surveyed, options, { mode, isOverlay, peers });
  const spacings = volume.axes.map((axis) => Math.hypot(...axis));
  const longest = Math.max(...spacings.map((spacing, axis) => spacing * volume.size[axis]));
  const step = Math.max(Math.min(...spacings) / 2, longest / MOST_STEPS);
  const levels = awaitedLater(levelsOf(volume, transfer.scale));
  // A volume round other layers lets them be seen.
  const alpha = opacityOf(options, isOverlay && mode === 'lit' ? 0.05 : 1);
  const tableFor = (opacity: number) =>
    transfer.tableFor(opacity, mode === 'lit' ? step / (STOP_THICKNESS * longest) : 1);
  const table = tableFor(alpha);
  const source: VolumeSource = {
    async frameAt(frame, { lastFrame }) {
      const current = 'alpha' in tracks ? tableFor(opacityOf(valuesAt(tracks, { frame, last: lastFrame }))) : table;
      return { levels: await levels, table: current, mode, step };
    },
    voxelAt: (point) => voxelNear(volume, add(volume.origin, combine(volume.axes, point))),
  };
  return {
    name,
    frameCount: 1,
    space: volume.space,
    hasDepth: true,
    usual: usualView(volume),
    background: mode === 'maximum' && !isOverlay ? plainBackground([0, 0, 0, 1]) : undefined,
    pass: volumePass(source),
    passAmong: (trace) =>
      volumePass({
        ...source,
        solidsAt: async (...at) => (await import('../../render/solids/heights.js')).heightsOf(trace, ...at),
      }),
    async survey({ camera }) {
      const visible = mode === 'lit' ? visibleCorners(await levels, tableFor(1)) : [];
      const points = Float64Array.from(visible.length > 0 ? visible : outerCorners(volume).flat());
      return { bounds: await boundsOfPoints([points], camera), legends: [transfer.legend] };
    },
    settled: () => ({ style, alpha, ...transfer.settled }),
    choices: () => ({ style, ...surveyed.choices, color: transfer.description }),
    warnings: () => [...surveyed.warnings],
  };
}

export async function open(options: TransferOptions, sources: Sources, tracks: Tracks): Promise<Draft> {
  const began = performance.now();
  const surveyed = await surveyVolume(options, sources);
  const times = { read: performance.now() - began };
  const layers = new Map<string, Promise<Layer>>();
  const draft: Draft = {
    hasDepth: true,
    facetedVolume: options.facet === 'file' ? surveyed : undefined,
    world: worldOf(surveyed.volume),
    finish(company) {
      const placed = inCommonWorld(surveyed, company);
      const isOverlay = company.inPanel.length > 1;
      const peers = peersOfVolume(surveyed, draft, company);
      const key = sources.keyOf([isOverlay, placed.choices, peers.map((input) => ({ input }))]);
      const layer =
        layers.get(key) ?? volumeLayer(placed, options, tracks, isOverlay, peers).then((made) => ({ ...made, times }));
      layers.set(key, layer);
      return layer;
    },
  };
  return draft;
}
