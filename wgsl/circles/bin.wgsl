// Each workgroup sorts one chunk of consecutive circles into the cells of a grid, nearest first within each cell.
//
// A chunk has room for ENTRIES_PER_CIRCLE entries a circle, and halves the grid's resolution until its entries fit.
// So nothing can overflow, no chunk waits for another, and large circles cost no more memory than small ones.
// #include <layout>
// #include <workgroup_scan>
// #include "common/hash.wgsl"
// #include "circles/geometry.wgsl"

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> circles: array<Circle>;
@group(0) @binding(2) var<storage, read_write> entries: array<u32>;
// For each chunk and each cell of the finest grid: where its run of entries starts, and << 16 how long it is.
@group(0) @binding(3) var<storage, read_write> directory: array<u32>;
// The number of crowded tiles, then each tile's votes.
@group(0) @binding(4) var<storage, read_write> votes: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> crowded_tiles: array<u32>;

const WORDS = THREADS / 32u;
const LEVELS = 8u;
// Left, top, right and bottom cell, a byte each. This one stays empty at every level.
const NO_CELLS = 0x0000ffffu;

var<workgroup> entries_at_level: array<atomic<u32>, LEVELS>;
var<workgroup> cursors: array<atomic<u32>, MAX_CELLS>;
// A bit per circle of the current step, for each column and then each row of cells: column AND row gives a cell's.
var<workgroup> lines: array<array<atomic<u32>, MAX_LINES>, WORDS>;

fn cells_at(packed: u32, level: u32) -> vec4u {
  return unpack4xU8(packed) >> vec4u(level);
}

fn area(cells: vec4u) -> u32 {
  return select(0u, (cells.z + 1u - cells.x) * (cells.w + 1u - cells.y), cells.x <= cells.z);
}

// A sample of the circles votes, each for one of its tiles. The outcome depends on the circles alone.
fn vote(rank: u32, box: Box) {
  let low = vec2u(box.low) / TILE;
  let random = hash(rank);
  let tile = low + ((vec2u(random & 0xffffu, random >> 16u) * (vec2u(box.high) / TILE + 1u - low)) >> vec2u(16u));
  let row_in_band = tile.y - job.band_top / TILE;
  if row_in_band < job.tiles.y {
    let index = row_in_band * job.tiles.x + tile.x;
    if atomicAdd(&votes[1u + index], 1u) == job.vote_limit {
      crowded_tiles[atomicAdd(&votes[0], 1u)] = 1u + index;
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

// Turns the cells' counts into their starts.
fn scan_cursors(thread: u32) {
  const SHARE = MAX_CELLS / THREADS;
  var count = 0u;
  for (var i = 0u; i < SHARE; i++) {
    count += atomicLoad(&cursors[thread * SHARE + i]);
  }
  var start = workgroup_inclusive_sum(thread, count) - count;
  for (var i = 0u; i < SHARE; i++) {
    start += atomicExchange(&cursors[thread * SHARE + i], start);
  }
}

fn toggle_lines(thread: u32, cells: vec4u) {
  let bit = 1u << (thread % 32u);
  for (var x = cells.x; x <= cells.z; x++) {
    atomicXor(&lines[thread / 32u][x], bit);
  }
  for (var y = cells.y; y <= cells.w; y++) {
    atomicXor(&lines[thread / 32u][job.cells.x + y], bit);
  }
}

fn count_in(cells: vec4u, columns: u32) {
  for (var y = cells.y; y <= cells.w; y++) {
    for (var x = cells.x; x <= cells.z; x++) {
      atomicAdd(&cursors[y * columns + x], 1u);
    }
  }
}

// How many circles of this step touch the cell, from this thread's onwards.
fn circles_from(thread: u32, x: u32, y: u32) -> u32 {
  var count = 0u;
  var wanted = 0xffffffffu << (thread % 32u);
  for (var word = thread / 32u; word < WORDS; word++) {
    count += countOneBits(atomicLoad(&lines[word][x]) & atomicLoad(&lines[word][job.cells.x + y]) & wanted);
    wanted = 0xffffffffu;
  }
  return count;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let chunk = group.x;
  let steps = job.chunk_size / THREADS;
  let first_rank = chunk * job.chunk_size + thread;
  let capacity = job.chunk_size * ENTRIES_PER_CIRCLE;

  var boxes: array<u32, MAX_CHUNK_SIZE / THREADS>;
  for (var step = 0u; step < steps; step++) {
    boxes[step] = finest_cells(first_rank + step * THREADS);
  }
  for (var i = thread; i < MAX_CELLS; i += THREADS) {
    atomicStore(&cursors[i], 0u);
  }
  for (var i = thread; i < WORDS * MAX_LINES; i += THREADS) {
    atomicStore(&lines[i / MAX_LINES][i % MAX_LINES], 0u);
  }
  if thread < LEVELS {
    atomicStore(&entries_at_level[thread], 0u);
  }
  workgroupBarrier();

  // The last level has at most 2×2 cells, which always fit.
  var level = 0u;
  for (; level < LEVELS - 1u; level++) {
    var needed = 0u;
    for (var step = 0u; step < steps; step++) {
      needed += area(cells_at(boxes[step], level));
    }
    atomicAdd(&entries_at_level[level], needed);
    if workgroupUniformLoad(&entries_at_level[level]) <= capacity {
      break;
    }
  }
  let columns = ((job.cells.x - 1u) >> level) + 1u;

  for (var step = 0u; step < steps; step++) {
    count_in(cells_at(boxes[step], level), columns);
  }
  workgroupBarrier();
  scan_cursors(thread);

  // Each step moves the cursors past its circles, in any order; the line masks then tell each circle its place.
  var cells = cells_at(NO_CELLS, level);
  for (var step = 0u; step < steps; step++) {
    workgroupBarrier();
    toggle_lines(thread, cells);
    cells = cells_at(boxes[step], level);
    toggle_lines(thread, cells);
    count_in(cells, columns);
    workgroupBarrier();
    for (var y = cells.y; y <= cells.w; y++) {
      for (var x = cells.x; x <= cells.z; x++) {
        let place = atomicLoad(&cursors[y * columns + x]) - circles_from(thread, x, y);
        entries[chunk * capacity + place] = index_from_nearest(first_rank + step * THREADS);
      }
    }
  }

  let finest_count = job.cells.x * job.cells.y;
  for (var i = thread; i < finest_count; i += THREADS) {
    let cell = ((i / job.cells.x) >> level) * columns + ((i % job.cells.x) >> level);
    let start = select(atomicLoad(&cursors[max(cell, 1u) - 1u]), 0u, cell == 0u);
    directory[chunk * finest_count + i] = start | ((atomicLoad(&cursors[cell]) - start) << 16u);
  }
}
