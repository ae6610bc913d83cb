import { inputError } from '../../core/errors.js';
import { lastResult } from '../../core/last-result.js';
import { Range } from '../../core/range.js';
import { add, combine, vector } from '../../core/vector.js';
import { shortNumber } from '../../core/words.js';
import type { Volume } from '../../data/volume.js';
import { PLANE, type TransferOptions } from '../../options/volumes.js';
import { volumePass } from '../../render/volumes/pass.js';
import { cornersOfBox } from '../../scene/fit.js';
import type { Layer } from '../../scene/layer.js';
import { valuesAt, type Moment, type Tracks } from '../../scene/motion.js';
import type { Legend } from '../../scene/overlay/legend.js';
import { wantsCamera } from '../../scene/particles/run.js';
import { boundsOfPoints } from '../../scene/solids/bounds.js';
import type { Sources } from '../../scene/sources.js';
import { levelsOf, type Levels } from '../../scene/volumes/levels.js';
import type { TransferTable } from '../../scene/volumes/source.js';
import { inCommonWorld, worldOf } from '../common-world.js';
import type { Draft } from '../style.js';
import { surveyVolume, voxelNear, type Surveyed } from '../volume/survey.js';
import { chooseTransfer, opacityOf } from '../volume/transfer.js';
import { peersOfVolume } from '../volume/window.js';
import { usualView } from '../volumes.js';
import { axesIn, inWorld, sliceOf, worldBox, type Plane } from './plane.js';
import { sheetOf } from './sheet.js';

const AXES: Partial<Record<string, number>> = { x: 0, y: 1, z: 2, sagittal: 0, coronal: 1, axial: 2 };
/** The opacity of labels over a scan, which lets the scan show through. */
const OVERLAY_OPACITY = 0.5;

/** Returns the plane that `text` names. With no place, it is that of the first plane `below` along its axis, or else of the middle voxel. */
function planeOf({ volume }: Surveyed, text: string | number = 'z', below: readonly Plane[] = []): Plane {
  const [, named = 'z', place] = (PLANE.exec(String(text)) ?? []) as (string | undefined)[];
  const axis = AXES[named.toLowerCase()] ?? 2;
  const middleVoxel = vector((side) => volume.size[side] >> 1);
  const middle = add(volume.origin, combine(volume.axes, middleVoxel));
  return { axis, at: Number(place ?? below.find((plane) => plane.axis === axis)?.at ?? middle[axis]) };
}

/** Says so if a plane lies outside the volume. */
function missedBy({ axis, at }: Plane, { name, volume }: Surveyed): string | undefined {
  const { min, max, extent } = worldBox(volume)[axis];
  if (at >= min && at <= max) return undefined;
  const letter = 'xyz'[axis];
  const short = (value: number) => shortNumber(value, extent);
  return `the slice ${letter}=${short(at)} misses ${name}, whose ${letter} runs from ${short(min)} to ${short(max)}`;
}

/** A scan is seen as radiologists see it: from the feet, from the front or from the left. A stack's first row is at the top. */
function directionsOf(
  { space, format }: Volume & { format?: string },
  { axis }: Plane,
): { isMirrored: boolean; isFlipped: boolean } {
  if (!space) return { isMirrored: false, isFlipped: axis === 2 && /tiff/i.test(format ?? '') };
  return { isMirrored: axis === 0 ? space !== 'LPS' : space === 'RAS', isFlipped: axis === 2 && space === 'LPS' };
}

/** What drawing a slice takes, whether it is flat or stands among solids. */
interface Slice {
  readonly volume: Surveyed['volume'];
  /** The volume's range along each axis of the world. */
  readonly box: Range[];
  /** The plane before any keyframes move it. */
  readonly first: Plane;
  readonly tracks: Tracks;
  readonly legends: Legend[];
  readonly planeAt: (moment: Moment) => Plane;
  readonly levelsAt: (plane: Plane) => Promise<Levels>;
  readonly tableAt: (moment: Moment) => TransferTable;
}

/** Draws a slice as a sheet that stands in its place among solids. */
function solidSlice(slice: Slice): Pick<Layer, 'hasDepth' | 'solids' | 'survey' | 'rowsAt'> {
  const { volume, box, first, tracks, legends, planeAt, levelsAt, tableAt } = slice;
  const swept = 'slice' in tracks ? box : box.with(first.axis, new Range(first.at, first.at));
  const describe = (index: number) => {
    const [width, height] = volume.size;
    const voxel = [index % width, Math.floor(index / width) % height, Math.floor(index / width / height)] as const;
    return { row: index, values: voxelNear(volume, add(volume.origin, combine(volume.axes, voxel))).values ?? {} };
  };
  return {
    hasDepth: true,
    solids: {
      box: swept,
      typicalRadius: 0,
      keyOf: (moment) => JSON.stringify(valuesAt(tracks, moment)),
      open: () => async (moment) => ({
        meshes: [sheetOf(await levelsAt(planeAt(moment)), tableAt(moment), planeAt(moment))],
        rowNear: (point) => voxelNear(volume, point).index,
      }),
    },
    survey: async ({ camera }) => ({
      bounds: await boundsOfPoints([Float64Array.from(cornersOfBox(swept).flat())], camera),
      legends,
    }),
    rowsAt: (_, shares) => Promise.resolve(shares.map(({ index }) => describe(index))),
  };
}

/** Draws a slice as a flat picture. */
function flatSlice(slice: Slice): Pick<Layer, 'hasDepth' | 'usual' | 'rulers' | 'pass' | 'survey'> {
  const { volume, box, first, legends, planeAt, levelsAt, tableAt } = slice;
  const { unit } = usualView(volume);
  const bounds = {
    box: [...axesIn(first).map((axis) => box[axis]), new Range(0, 0)],
    aspect: 1,
    isCut: true,
    ...directionsOf(volume, first),
  };
  let shown: Levels | undefined;
  return {
    hasDepth: false,
    usual: { unit },
    rulers: axesIn(first).map((axis) => ({ title: 'xyz'[axis] + (unit ? ` (${unit})` : ''), scale: 'linear' })),
    pass: volumePass({
      async frameAt(frame, { lastFrame }) {
        const moment = { frame, last: lastFrame };
        shown = await levelsAt(planeAt(moment));
        return { levels: shown, table: tableAt(moment), mode: 'plane', step: 1 };
      },
      voxelAt(point, frame, { lastFrame }) {
        const { origin, axes } = shown as Levels;
        const [across, up] = add(origin, combine(axes, point));
        return voxelNear(volume, inWorld(planeAt({ frame, last: lastFrame }), across, up));
      },
    }),
    survey: () => Promise.resolve({ bounds, legends }),
  };
}

/** How a slice stands among the other layers. */
interface Standing {
  readonly isSolid: boolean;
  readonly isOver: boolean;
  readonly peers: readonly Surveyed[];
  /** The planes of the slices that are under it in its panel. */
  readonly below: readonly Plane[];
}

async function sliceLayer(
  surveyed: Surveyed,
  options: TransferOptions,
  tracks: Tracks,
  { isSolid, isOver, peers, below }: Standing,
): Promise<Layer> {
  const { name, volume, labels } = surveyed;
  const transfer = await chooseTransfer(surveyed, options, { mode: 'plane', isOverlay: isOver && !isSolid, peers });
  const first = planeOf(surveyed, options.slice, below);
  const miss = 'slice' in tracks ? undefined : missedBy(first, surveyed);
  // A cropped mask need not reach the plane of the scan that it lies on.
  if (miss && !below.some(({ axis, at }) => axis === first.axis && at === first.at)) throw inputError(miss);
  const alpha = opacityOf(options, labels && isOver ? OVERLAY_OPACITY : 1);
  const last = lastResult<Levels>();
  const planeAt = (moment: Moment) =>
    'slice' in tracks ? planeOf(surveyed, valuesAt(tracks, moment).slice as string, below) : first;
  const levelsAt = (plane: Plane) =>
    last(volume, JSON.stringify(plane), () => levelsOf(sliceOf(volume, plane, labels !== undefined), transfer.scale));
  const tableAt = (moment: Moment) => transfer.tableFor(opacityOf(valuesAt(tracks, moment), alpha));
  const box = worldBox(volume);
  const spelled = `${'xyz'[first.axis]}=${first.at}`;
  const slice = { volume, box, first, tracks, legends: [transfer.legend], planeAt, levelsAt, tableAt };
  return {
    name,
    frameCount: 1,
    space: volume.space,
    usual: usualView(volume),
    ranges: () => ({ slice: [box[first.axis].min, box[first.axis].max] as const }),
    settled: () => ({ style: 'slice', slice: spelled, alpha, ...transfer.settled }),
    choices: () => ({
      slice: `${'xyz'[first.axis]}=${shortNumber(first.at, box[first.axis].extent / 10)}`,
      ...surveyed.choices,
      color: transfer.description,
    }),
    warnings: () => [...surveyed.warnings, ...(miss ? [miss] : [])],
    factsAt: (moment: Moment) => Promise.resolve({ slice: planeAt(moment).at }),
    ...(isSolid ? solidSlice(slice) : flatSlice(slice)),
  };
}

export async function open(options: TransferOptions, sources: Sources, tracks: Tracks): Promise<Draft> {
  const began = performance.now();
  const surveyed = await surveyVolume(options, sources);
  const times = { read: performance.now() - began };
  const last = lastResult<Layer>();
  const draft: Draft = {
    hasDepth: wantsCamera(options),
    facetedVolume: options.facet === 'file' ? surveyed : undefined,
    world: worldOf(surveyed.volume),
    planeAmong: (company) => planeOf(inCommonWorld(surveyed, company), options.slice),
    finish(company) {
      const { inPanel } = company;
      const placed = inCommonWorld(surveyed, company);
      const under = inPanel.slice(0, inPanel.indexOf(draft));
      const peers = peersOfVolume(surveyed, draft, company);
      const standing = {
        isSolid: inPanel.some(({ hasDepth }) => hasDepth),
        isOver: under.length > 0,
        below: under.flatMap(({ planeAmong }) => planeAmong?.(company) ?? []),
      };
      const key = sources.keyOf([standing, placed.choices, peers.map((input) => ({ input }))]);
      return last(surveyed, key, async () => ({
        ...(await sliceLayer(placed, options, tracks, { ...standing, peers })),
        times,
      }));
    },
  };
  return draft;
}
