// Each workgroup sorts one chunk of consecutive circles into the cells of a grid, nearest first within each cell.
//
// A chunk has room for ENTRIES_PER_CIRCLE entries a circle, and halves the grid's resolution until its entries fit.
// So nothing can overflow, no chunk waits for another, and large circles cost no more memory than small ones.
// #include <layout>
// #include <workgroup_scan>
// #include <transpose>
// #include "common/shares.wgsl"
// #include "render/circles/cells.wgsl"
// #include "render/circles/directory.wgsl"

@group(0) @binding(2) var<storage, read_write> entries: array<u32>;
@group(0) @binding(3) var<storage, read_write> directory: array<u32>;

const WORDS = THREADS / 32u;
const SHARES = THREADS;
const LEVELS = 8u;

var<workgroup> entries_at_level: array<atomic<u32>, LEVELS>;
var<workgroup> cursors: array<atomic<u32>, MAX_CELLS>;
// A bit for each step that has a circle over more than 2×2 cells.
var<workgroup> large_steps: atomic<u32>;
// A bit per circle of the current step, for each column and then each row of cells: column AND row gives a cell's.
var<workgroup> lines: array<array<u32, MAX_LINES>, WORDS>;
var<workgroup> step_cells: array<u32, THREADS>;

fn cursor(cell: u32) -> u32 {
  return atomicLoad(&cursors[cell]);
}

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

fn mark_lines(thread: u32, cells: vec4u, grid: vec2u) {
  for (var first = 0u; first < grid.x + grid.y; first += 32u) {
    lines[thread / 32u][first + thread % 32u] = transpose_bits(thread, lines_touched(cells, grid.x, first));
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

// Places a circle that lies within 2×2 cells, whose four places come from the same four lines.
fn place_small(thread: u32, cells: vec4u, columns: u32, first_entry: u32, index: u32) {
  var from_here = vec4u(0u);
  var wanted = 0xffffffffu << (thread % 32u);
  for (var word = thread / 32u; word < WORDS; word++) {
    let across = vec2u(lines[word][cells.x], lines[word][cells.z]);
    let down = vec2u(lines[word][columns + cells.y], lines[word][columns + cells.w]);
    from_here += countOneBits(across.xyxy & down.xxyy & vec4u(wanted));
    wanted = 0xffffffffu;
  }
  for (var corner = 0u; corner < 4u; corner++) {
    let cell = cells.xy + vec2u(corner % 2u, corner / 2u);
    if all(cell <= cells.zw) {
      entries[first_entry + cursor(cell.y * columns + cell.x) - from_here[corner]] = index;
    }
  }
}

// Entries are shared out evenly, so one huge circle does not keep the other threads waiting.
fn place_shared(thread: u32, cells: vec4u, columns: u32, first_entry: u32, first_rank: u32) {
  step_cells[thread] = pack4xU8(cells);
  share_ends[thread] = workgroup_inclusive_sum(thread, area(cells));
  workgroupBarrier();
  for (var entry = thread; entry < share_ends[THREADS - 1u]; entry += THREADS) {
    let owner = share_holding(entry);
    let cell = nth_cell(unpack4xU8(step_cells[owner]), share_ends[owner] - 1u - entry);
    let place = cursor(cell.y * columns + cell.x) - circles_from(owner, cell.x, columns + cell.y);
    entries[first_entry + place] = index_from_nearest(first_rank + owner);
  }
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
    atomicStore(&large_steps, 0u);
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

  var thread_large_steps = 0u;
  for (var step = 0u; step < steps; step++) {
    let covered = cells_at(boxes[step], level);
    count_in(covered, grid.x);
    thread_large_steps |= u32(any(covered.zw > covered.xy + 1u)) << step;
  }
  atomicOr(&large_steps, thread_large_steps);
  let shared_steps = workgroupUniformLoad(&large_steps);
  scan_cursors(thread);

  // Each step moves the cursors past its circles, in any order; the line masks then tell each entry its place.
  for (var step = 0u; step < steps; step++) {
    workgroupBarrier();
    let covered = cells_at(boxes[step], level);
    let step_rank = first_rank + step * THREADS;
    mark_lines(thread, covered, grid);
    count_in(covered, grid.x);
    if (shared_steps & (1u << step)) != 0u {
      place_shared(thread, covered, grid.x, chunk * capacity, step_rank);
    } else {
      workgroupBarrier();
      if covered.x <= covered.z {
        place_small(thread, covered, grid.x, chunk * capacity, index_from_nearest(step_rank + thread));
      }
    }
  }

  for (var i = thread; i < job.cells.x * job.cells.y; i += THREADS) {
    let place = nth_cell(vec4u(0u, 0u, job.cells - 1u), i) >> vec2u(level);
    let cell = place.y * grid.x + place.x;
    let start = select(cursor(max(cell, 1u) - 1u), 0u, cell == 0u);
    directory[directory_slot(i, chunk)] = start | ((cursor(cell) - start) << 16u);
  }
}
