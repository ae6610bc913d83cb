// Each workgroup sorts one chunk of consecutive circles into the cells of a grid, nearest first within each cell.
//
// A chunk has room for ENTRIES_PER_CIRCLE entries a circle, and halves the grid's resolution until its entries fit.
// So nothing can overflow, no chunk waits for another, and large circles cost no more memory than small ones.
// #include <layout>
// #include <workgroup_scan>
// #include <transpose>
// #include "common/hash.wgsl"
// #include "common/shares.wgsl"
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
var<workgroup> lines: array<array<u32, MAX_LINES>, WORDS>;
var<workgroup> step_boxes: array<u32, THREADS>;

fn cells_at(packed: u32, level: u32) -> vec4u {
  return unpack4xU8(packed) >> vec4u(level);
}

fn area(cells: vec4u) -> u32 {
  return select(0u, (cells.z + 1u - cells.x) * (cells.w + 1u - cells.y), cells.x <= cells.z);
}

// Float division is quicker than integer division, and the half keeps it clear of any rounding.
fn nth_cell(cells: vec4u, n: u32) -> vec2u {
  let width = cells.z + 1u - cells.x;
  let row = u32((f32(n) + 0.5) / f32(width));
  return cells.xy + vec2u(n - row * width, row);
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

// The bits from `low` to `high` of a longer mask that fall in the word starting at bit `first`.
fn span_bits(low: u32, high: u32, first: u32) -> u32 {
  let ends = clamp(vec2u(low, high + 1u), vec2u(first), vec2u(first + 32u)) - first;
  let below = select((vec2u(1u) << ends) - 1u, vec2u(0xffffffffu), ends == vec2u(32u));
  return below.y & ~below.x;
}

fn mark_lines(thread: u32, cells: vec4u, grid: vec2u) {
  for (var first = 0u; first < grid.x + grid.y; first += 32u) {
    let touched = span_bits(cells.x, cells.z, first) | span_bits(grid.x + cells.y, grid.x + cells.w, first);
    lines[thread / 32u][first + thread % 32u] = transpose_bits(thread, touched);
  }
}

fn count_in(cells: vec4u, columns: u32) {
  for (var y = cells.y; y <= cells.w; y++) {
    for (var x = cells.x; x <= cells.z; x++) {
      atomicAdd(&cursors[y * columns + x], 1u);
    }
  }
}

// How many circles of this step touch the cell, from the given one onwards.
fn circles_from(first: u32, column_line: u32, row_line: u32) -> u32 {
  var count = 0u;
  // A fixed number of turns lets the loads overlap.
  for (var word = 0u; word < WORDS; word++) {
    let wanted = select(0u, 0xffffffffu << select(0u, first % 32u, word == first / 32u), word >= first / 32u);
    count += countOneBits(lines[word][column_line] & lines[word][row_line] & wanted);
  }
  return count;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let chunk = group.x;
  let steps = job.chunk_size / THREADS;
  let first_rank = chunk * job.chunk_size;
  let capacity = job.chunk_size * ENTRIES_PER_CIRCLE;

  var boxes: array<u32, MAX_CHUNK_SIZE / THREADS>;
  for (var step = 0u; step < steps; step++) {
    boxes[step] = finest_cells(first_rank + step * THREADS + thread);
  }
  for (var i = thread; i < MAX_CELLS; i += THREADS) {
    atomicStore(&cursors[i], 0u);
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
  let grid = ((job.cells - 1u) >> vec2u(level)) + 1u;

  for (var step = 0u; step < steps; step++) {
    count_in(cells_at(boxes[step], level), grid.x);
  }
  workgroupBarrier();
  scan_cursors(thread);

  // Each step moves the cursors past its circles, in any order; the line masks then tell each entry its place.
  // Entries are shared out evenly, so one huge circle does not keep the other threads waiting.
  for (var step = 0u; step < steps; step++) {
    workgroupBarrier();
    let own = cells_at(boxes[step], level);
    mark_lines(thread, own, grid);
    count_in(own, grid.x);
    step_boxes[thread] = boxes[step];
    share_ends[thread] = workgroup_inclusive_sum(thread, area(own));
    workgroupBarrier();
    for (var entry = thread; entry < share_ends[THREADS - 1u]; entry += THREADS) {
      let owner = share_holding(entry);
      let cell = nth_cell(cells_at(step_boxes[owner], level), share_ends[owner] - 1u - entry);
      let place = atomicLoad(&cursors[cell.y * grid.x + cell.x]) - circles_from(owner, cell.x, grid.x + cell.y);
      entries[chunk * capacity + place] = index_from_nearest(first_rank + step * THREADS + owner);
    }
  }

  let finest_count = job.cells.x * job.cells.y;
  for (var i = thread; i < finest_count; i += THREADS) {
    let cell = ((i / job.cells.x) >> level) * grid.x + ((i % job.cells.x) >> level);
    let start = select(atomicLoad(&cursors[max(cell, 1u) - 1u]), 0u, cell == 0u);
    directory[chunk * finest_count + i] = start | ((atomicLoad(&cursors[cell]) - start) << 16u);
  }
}
