// Which cells of the grid a circle may touch. The grid's columns and then its rows are its lines.
// #include "common/hash.wgsl"
// #include "render/circles/crowds.wgsl"
// #include "render/circles/geometry.wgsl"

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> circles: array<Circle>;
@group(0) @binding(4) var<storage, read_write> crowds: Crowds;

alias Counter = atomic<u32>;

// The left, top, right and bottom cell, a byte each, of a box that stays empty at every level.
const NO_CELLS = 0x0000ffffu;

// A sample of the circles votes, each for one of its tiles. The outcome depends on the circles alone.
fn vote(rank: u32, box: Box) {
  let low = vec2u(box.low) / TILE;
  let random = hash(rank);
  let tile = low + ((vec2u(random & 0xffffu, random >> 16u) * (vec2u(box.high) / TILE + 1u - low)) >> vec2u(16u));
  let row_in_band = tile.y - job.band_top / TILE;
  if row_in_band < job.tiles.y {
    let index = row_in_band * job.tiles.x + tile.x;
    if atomicAdd(&crowds.votes[index], 1u) == job.vote_limit {
      crowds.tiles[atomicAdd(&crowds.found, 1u)] = 1u + index;
    }
  }
}

fn finest_cells(rank: u32) -> u32 {
  if rank >= job.count {
    return NO_CELLS;
  }
  let box = pixel_box(circles[index_from_nearest(rank)]);
  if job.layers > 1u && (rank & (job.vote_stride - 1u)) == 0u && !is_empty(box) {
    vote(rank, box);
  }
  let top = vec2i(0, i32(job.band_top));
  let in_band = intersect(Box(box.low - top, box.high - top), Box(vec2i(0), vec2i(job.tiles * TILE) - 1));
  if is_empty(in_band) {
    return NO_CELLS;
  }
  return pack4xU8((vec4u(vec4i(in_band.low, in_band.high)) / TILE) >> vec4u(job.cell_shift));
}

// The bits from `low` to `high` of a longer mask that fall in the word starting at bit `first`.
fn span_bits(low: u32, high: u32, first: u32) -> u32 {
  let ends = clamp(vec2u(low, high + 1u), vec2u(first), vec2u(first + 32u)) - first;
  let below = select((vec2u(1u) << ends) - 1u, vec2u(0xffffffffu), ends == vec2u(32u));
  return below.y & ~below.x;
}

// A bit for each of the 32 lines from `first` that the cells are in.
fn lines_touched(cells: vec4u, columns: u32, first: u32) -> u32 {
  return span_bits(cells.x, cells.z, first) | span_bits(columns + cells.y, columns + cells.w, first);
}
