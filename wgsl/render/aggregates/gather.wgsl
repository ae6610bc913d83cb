// A workgroup takes a tile, and each thread adds up the kernels over its own pixel, in an order that the rows alone decide.
// #include <layout>
// #include "common/bits.wgsl"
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
// For each patch of the tile, a bit for each kernel in `near` that reaches it.
var<workgroup> reaching: array<array<atomic<u32>, THREADS / 32u>, PATCHES>;

// Each 32 threads take a patch of 8×4 pixels, and pass over the kernels that miss it.
const PATCH = vec2u(8u, 4u);
const PATCHES = THREADS / 32u;

fn patch_corner(number: u32) -> vec2u {
  return PATCH * vec2u(number % 2u, number / 2u);
}

fn reaches(splat: Splat, corner: vec2f, size: vec2u) -> bool {
  return inwardness(splat, clamp(splat.centre, corner, corner + vec2f(size - 1u))) > 0.0;
}

fn stage(splat: Splat, place: u32, corner: vec2f) {
  near[place] = splat;
  for (var number = 0u; number < PATCHES; number++) {
    if reaches(splat, corner + vec2f(patch_corner(number)), PATCH) {
      atomicOr(&reaching[number][place / 32u], 1u << (place % 32u));
    }
  }
}

// Terms are added in runs of 16.
fn add_near(count: u32, own_patch: u32, centre: vec2f) {
  for (var first = 0u; first < count; first += 16u) {
    add_run(first, (atomicLoad(&reaching[own_patch][first / 32u]) >> (first % 32u)) & 0xffffu, centre);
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
  let pixel = TILE * tile + patch_corner(thread / 32u) + vec2u(thread % 8u, (thread / 8u) % 4u);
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
        let touches = first + thread < end && reaches(splat, corner, vec2u(TILE));
        workgroupBarrier();
        if thread < PATCHES * THREADS / 32u {
          atomicStore(&reaching[thread % PATCHES][thread / PATCHES], 0u);
        }
        let place = workgroup_inclusive_sum(thread, u32(touches));
        if touches {
          stage(splat, place - 1u, corner);
        }
        if thread == THREADS - 1u {
          near_count = place;
        }
        add_near(workgroupUniformLoad(&near_count), thread / 32u, vec2f(pixel) + 0.5);
      }
    }
    level_first += across.x * across.y;
  }
  if is_inside {
    store_cell(cell);
  }
}
