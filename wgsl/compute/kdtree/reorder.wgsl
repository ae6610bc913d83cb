// Puts the points in the order of the leaves.
// #include "compute/kdtree/level.wgsl"

@group(0) @binding(1) var<storage> given: array<Point>;
@group(0) @binding(2) var<storage> lists: array<u32>;
@group(0) @binding(3) var<storage, read_write> points: array<Point>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let place = item_number(invocation);
  if place < job.count {
    points[place] = Point(given[lists[place]].position, lists[place]);
  }
}
