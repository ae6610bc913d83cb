// Copies the state before a step, in the order of the buckets if there are any.
// #include <layout>
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> grid: GridJob;
@group(0) @binding(1) var<storage> circles: array<Circle>;
@group(0) @binding(2) var<storage> velocities: array<vec4f>;
@group(0) @binding(3) var<storage> order: array<u32>;
@group(0) @binding(4) var<storage, read_write> points: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> copied_circles: array<Circle>;
@group(0) @binding(6) var<storage, read_write> copied_velocities: array<vec4f>;
@group(0) @binding(7) var<storage, read_write> places: array<u32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let place = item_number(invocation);
  if place >= grid.count {
    return;
  }
  let index = select(order[place], place, grid.buckets == 0u);
  let circle = circles[index];
  points[place] = vec4u(bitcast<vec3u>(circle.sphere.xyz), index);
  copied_circles[place] = circle;
  copied_velocities[place] = velocities[index];
  places[index] = place;
}
