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
        add_near(workgroupUniformLoad(&near_count), vec2f(pixel) + 0.5);
      }
    }
    level_first += across.x * across.y;
  }
  if is_inside {
    store_cell(cell);
  }
}
