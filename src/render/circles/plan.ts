/** Sizes every part of a frame before any of it runs. No GPU is involved. */
import type { Color } from '../../core/color.js';
import type { Size } from '../../core/image.js';
import { ceilDiv, clamp, nextPowerOfTwo } from '../../core/math.js';
import type { StructValue } from '../../core/struct.js';
import { THREADS } from '../../gpu/kernel.js';
import { framing, type Look } from '../../scene/circles/look.js';
import { CROWD_SLOTS, LAYER_SIZE, MAX_CHUNK_SIZE, MAX_SIFTED, TILE, type Job } from './layout.js';

type JobFields<K extends keyof typeof Job.fields> = Pick<StructValue<typeof Job.fields>, K>;

/** Up to this many pairs of a circle and a tile, testing each is quicker than one more dispatch. */
const MAX_SIFTED_PAIRS = 2 ** 22;
/**
 * Up to so many pairs, reading two bits for each is quicker than sorting the circles into cells. A circle has a bit for
 * each column and row of tiles, which a long, thin picture must also bound. Tests lower these, to bin few circles.
 */
export const MAX_MARKED = { pairs: 2 ** 30, bits: 2 ** 27 };
/** About this many chunks keep a large GPU busy while binning; more only lengthen each tile's search. */
const WANTED_CHUNKS = 512;
/** What binning needs beside its grid: four words a thread, and a few totals. */
const OTHER_WORKGROUP_BYTES = 16 * THREADS + 256;
const MAX_VOTES = 8192;
/** Cell coordinates are bytes. */
const MAX_CELLS_ACROSS = 256;

export interface BinGrid extends JobFields<'cells' | 'cell_shift'> {
  /** Array lengths in the binning kernel. */
  readonly maxCells: number;
  readonly maxLines: number;
}

export function tilesOf({ width, height }: Size): [number, number] {
  return [ceilDiv(width, TILE), ceilDiv(height, TILE)];
}

/** The finest grid over a band whose counters and line masks fit in workgroup memory. */
export function planGrid(band: Size, workgroupBytes: number): BinGrid {
  for (let shift = 0; ; shift++) {
    const [columns, rows] = tilesOf(band).map((tiles) => ceilDiv(tiles, 2 ** shift));
    const maxCells = ceilDiv(columns * rows, THREADS) * THREADS;
    const maxLines = ceilDiv(columns + rows, 32) * 32;
    const bytes = 4 * maxCells + (maxLines * THREADS) / 8 + OTHER_WORKGROUP_BYTES;
    if (columns * rows === 1 || (bytes <= workgroupBytes && Math.max(columns, rows) <= MAX_CELLS_ACROSS)) {
      return { cells: [columns, rows], cell_shift: shift, maxCells, maxLines };
    }
  }
}

/** How a tile finds its circles: a file in wgsl/render/circles/candidates/. */
export type Search = 'every' | 'sifted' | 'marked' | 'binned';

/** The kernel that goes through the circles, in chunks, before the tiles do. */
export const FIRST_PASSES: Partial<Record<Search, string>> = { marked: 'mark', binned: 'bin' };

export function chooseSearch(count: number, tiles: readonly [number, number]): Search {
  const [columns, rows] = tiles;
  if (count <= THREADS) return 'every';
  if (count <= MAX_SIFTED && count * columns * rows <= MAX_SIFTED_PAIRS) return 'sifted';
  return count * columns * rows <= MAX_MARKED.pairs && count * (columns + rows) <= MAX_MARKED.bits
    ? 'marked'
    : 'binned';
}

export type SlicePlan = JobFields<
  'count' | 'chunk_size' | 'chunks' | 'layers' | 'crowd_slots' | 'vote_stride' | 'vote_limit'
>;

export function planSlice(count: number, tiles: readonly [number, number]): SlicePlan {
  const search = chooseSearch(count, tiles);
  const chunkSize =
    search === 'binned' ? clamp(nextPowerOfTwo(count / WANTED_CHUNKS), THREADS, MAX_CHUNK_SIZE) : THREADS;
  const layers = Math.max(1, ceilDiv(count, LAYER_SIZE));
  const voteStride = nextPowerOfTwo(count / MAX_VOTES);
  return {
    count,
    chunk_size: chunkSize,
    chunks: search in FIRST_PASSES ? ceilDiv(count, chunkSize) : 0,
    layers,
    crowd_slots: layers > 1 ? Math.min(CROWD_SLOTS, tiles[0] * tiles[1]) : 0,
    vote_stride: voteStride,
    vote_limit: Math.floor(ceilDiv(count, voteStride) / CROWD_SLOTS),
  };
}

export type PicturePlan = JobFields<
  'background' | 'background_step' | 'picture' | 'first_sample' | 'side' | 'pixel_size'
>;

export function planPicture(size: Size, look: Look): PicturePlan {
  const { side, left, bottom } = framing(size, look);
  const premultiplied = ([red, green, blue, alpha]: Color): Color => [
    red * alpha,
    green * alpha,
    blue * alpha,
    1 - alpha,
  ];
  const above = premultiplied(look.background.top);
  const last = premultiplied(look.background.bottom);
  const step = (channel: number) => (last[channel] - above[channel]) / size.height;
  return {
    background: above,
    background_step: [step(0), step(1), step(2), 0],
    picture: [size.width, size.height],
    first_sample: [left + 0.5, bottom + size.height - 0.5],
    side,
    pixel_size: 1 / side,
  };
}
