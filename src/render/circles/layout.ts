/** The records and sizes that the circle kernels and their host share. */
import { struct, wgslConstants } from '../../core/struct.js';
import { Circle } from '../../scene/circles/layout.js';

/** A circle with a centre or radius this large, or not finite, is not drawn: its squares could overflow float32. */
export const MAX_COORDINATE = 2 ** 60;

// These four sizes decide the order of additions, so changing one changes pixels.
/** Pixels across a tile: 16×16 threads of 2×2 pixels. */
export const TILE = 32;
/** Circles drawn in one go. They fill the smallest binding that WebGPU allows. */
export const SLICE_SIZE = 2 ** 22;
/** Circles that one workgroup blends for a crowded tile. */
export const LAYER_SIZE = 2 ** 17;
/** A tile is crowded when it has more than 1/CROWD_SLOTS of a slice's votes, so there are fewer such tiles than slots. */
export const CROWD_SLOTS = 256;

export const MAX_CHUNK_SIZE = 4096;
export const ENTRIES_PER_CIRCLE = 4;
/** Cells whose runs lie together in the directory. */
export const DIRECTORY_BLOCK = 8;
/** The most circles that tiles may look through for themselves, without binning. */
export const MAX_SIFTED = 2048;
export const SNOW_PROFILE_SIZE = 1024;

/** One slice of circles, drawn into one band of the picture. */
export const Job = struct('Job', {
  /** Premultiplied colour and transmittance just above the top row, and their change per row. */
  background: 'vec4f',
  background_step: 'vec4f',
  picture: 'vec2u',
  /** Where the top left pixel is sampled, in pixels from the unit square's bottom left. */
  first_sample: 'vec2f',
  /** The band's tiles, and the cells of its finest grid, each 2^cell_shift tiles across. */
  tiles: 'vec2u',
  cells: 'vec2u',
  cell_shift: 'u32',
  band_top: 'u32',
  side: 'f32',
  pixel_size: 'f32',
  count: 'u32',
  chunk_size: 'u32',
  /** The number of chunks, or 0 if the circles are too few to bin. */
  chunks: 'u32',
  layers: 'u32',
  crowd_slots: 'u32',
  vote_stride: 'u32',
  vote_limit: 'u32',
  is_first_slice: 'u32',
  is_last_slice: 'u32',
  zero: 'u32',
});

/** A run of circles that is moved and faded into another slice. */
export const ShowJob = struct('ShowJob', {
  origin: 'vec2f',
  scale: 'vec2f',
  fade: 'f32',
  source_first: 'u32',
  first: 'u32',
  count: 'u32',
  zero: 'u32',
});

/** One slice of circles, and the corners of the part of the unit square that the picture shows. */
export const CensusJob = struct('CensusJob', { low: 'vec2f', high: 'vec2f', first: 'u32', count: 'u32' });

export const CameraRows = struct('CameraRows', { right: 'vec4f', up: 'vec4f', toward: 'vec4f' });

/** One slice of the sorted circles, and one slice that they may come from. */
export const ProjectionJob = struct('ProjectionJob', {
  first: 'u32',
  count: 'u32',
  source_first: 'u32',
  source_count: 'u32',
  zero: 'u32',
});

export function circleLayout(constants: Record<string, number> = {}): { name: string; code: string } {
  const MAX_COORDINATE_BITS = new Uint32Array(Float32Array.of(MAX_COORDINATE).buffer)[0];
  const shading = { TILE, LAYER_SIZE, CROWD_SLOTS, MAX_SIFTED, SNOW_PROFILE_SIZE, MAX_COORDINATE_BITS };
  const binning = { MAX_CHUNK_SIZE, ENTRIES_PER_CIRCLE, DIRECTORY_BLOCK };
  return {
    name: 'render/circles/layout.ts',
    code: [
      ...[Circle, Job, ShowJob, CensusJob, CameraRows, ProjectionJob].map(({ wgsl }) => wgsl),
      wgslConstants({ ...shading, ...binning, ...constants }),
    ].join('\n'),
  };
}
