// A workgroup takes a tile, and each thread adds up the kernels over its own pixel, in an order that the rows alone decide.
// #include <layout>
// #include "common/items.wgsl"
// #include "common/exact.wgsl"
// #include <workgroup_scan>
// #include "render/aggregates/spline.wgsl"
// #include <sums>

@group(0) @binding(0) var<uniform> job: RowJob;
@group(0) @binding(1) var<storage> spline: array<f32>;
@group(0) @binding(2) var<storage> splats: array<Splat>;
@group(0) @binding(3) var<storage> values: array<u32>;
@group(0) @binding(4) var<storage> starts: array<u32>;

var<workgroup> near: array<Splat, THREADS>;
var<workgroup> near_count: u32;

// Terms are added in runs of this many, and the workgroup prepares two runs at a time.
const RUN = 16u;
const PREPARED = 2u * RUN;
// The squared offsets, in radii, of every four prepared kernels from the tile's columns and then from its rows.
var<workgroup> squares: array<array<vec4f, 2u * TILE>, PREPARED / 4u>;

fn square_of(kernel: u32, count: u32, place: f32, is_row: bool) -> f32 {
  let centre = select(near[kernel].centre.x, near[kernel].centre.y, is_row);
  let inverse = select(near[kernel].inverse.x, near[kernel].inverse.y, is_row);
  // What lies past the count is left over from before, and is put out of reach.
  return select(1.0, squared_offset(place, centre, inverse), kernel < count);
}

fn prepare_squares(thread: u32, first: u32, count: u32, corner: vec2f) {
  let line = thread % (2u * TILE);
  let slot = thread / (2u * TILE);
  let is_row = line >= TILE;
  let place = select(corner.x, corner.y, is_row) + f32(line % TILE);
  let kernel = first + 4u * slot;
  squares[slot][line] = vec4f(
    square_of(kernel, count, place, is_row),
    square_of(kernel + 1u, count, place, is_row),
    square_of(kernel + 2u, count, place, is_row),
    square_of(kernel + 3u, count, place, is_row),
  );
}

fn add_kernel(kernel: u32, square: f32) {
  if square < 1.0 {
    add_term(spline_at(1.0 - exact(square)), near[kernel].amounts);
  }
}

fn add_run(first: u32, in_tile: vec2u) {
  begin_run();
  for (var four = 0u; four < RUN / 4u; four++) {
    let slot = (first % PREPARED) / 4u + four;
    let squared = squares[slot][in_tile.x] + squares[slot][TILE + in_tile.y];
    let kernel = first + 4u * four;
    if any(squared < vec4f(1.0)) {
      add_kernel(kernel, squared.x);
      add_kernel(kernel + 1u, squared.y);
      add_kernel(kernel + 2u, squared.z);
      add_kernel(kernel + 3u, squared.w);
    }
  }
  end_run();
}

// A column's and a row's squares serve all their pixels, so a pixel that a kernel misses costs one addition.
fn add_near(thread: u32, count: u32, corner: vec2f, in_tile: vec2u) {
  for (var first = 0u; first < count; first += RUN) {
    if first % PREPARED == 0u {
      workgroupBarrier();
      prepare_squares(thread, first, count, corner);
      workgroupBarrier();
    }
    add_run(first, in_tile);
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) grid: vec3u, @builtin(local_invocation_index) thread: u32) {
  let number = job.first_tile + workgroup_number(id, grid) * job.tile_stride;
  let tile = vec2u(number % bins_across(0u).x, number / bins_across(0u).x + job.band_top / TILE);
  if TILE * tile.y >= job.band_top + job.band_rows {
    return;
  }
  load_spline(thread);
  // Each 32 threads take 8×4 pixels, so that they miss a kernel together as often as can be.
  let pixel = TILE * tile + vec2u(thread % 8u + 8u * ((thread / 32u) % 2u), (thread / 8u) % 4u + 4u * (thread / 64u));
  let corner = vec2f(TILE * tile) + 0.5;
  let is_inside = all(pixel < job.size);
  let cell = (pixel.y - job.band_top) * job.size.x + pixel.x;
  if is_inside {
    load_cell(cell);
  }
  var level_first = 0u;
  for (var level = 0u; level < job.levels; level++) {
    let across = bins_across(level);
    let low = max(tile >> vec2u(level), vec2u(1u)) - 1u;
    let high = min((tile >> vec2u(level)) + 2u, across);
    for (var y = low.y; y < high.y; y++) {
      let end = starts[level_first + y * across.x + high.x];
      for (var first = starts[level_first + y * across.x + low.x]; first < end; first += THREADS) {
        let splat = splats[values[min(first + thread, end - 1u)]];
        let touches = first + thread < end && inwardness(splat, clamp(splat.centre, corner, corner + f32(TILE - 1u))) > 0.0;
        workgroupBarrier();
        let place = workgroup_inclusive_sum(thread, u32(touches));
        if touches {
          near[place - 1u] = splat;
        }
        if thread == THREADS - 1u {
          near_count = place;
        }
        add_near(thread, workgroupUniformLoad(&near_count), corner, pixel % TILE);
      }
    }
    level_first += across.x * across.y;
  }
  if is_inside {
    store_cell(cell);
  }
}
