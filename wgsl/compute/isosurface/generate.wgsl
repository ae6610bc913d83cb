// Fills a slab's samples from a built-in field, which supplies `field`.
// #include "compute/isosurface/grid.wgsl"
// #include "common/exact.wgsl"

@group(0) @binding(1) var<storage, read_write> samples: array<f32>;
// The field's own constants for this frame.
@group(0) @binding(2) var<storage> table: array<f32>;

// #include <field>

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let index = item_number(invocation);
  let row = index / job.size.x;
  let plane = row / job.size.y;
  if plane < job.held_planes {
    samples[index] = field(vec3u(index - row * job.size.x, row - plane * job.size.y, job.first_held + plane));
  }
}
