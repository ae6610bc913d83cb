// Appends a slab's triangles to those of the whole mesh.
// #include <layout>
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: JoinJob;
@group(0) @binding(1) var<storage> indices: array<u32>;
@group(0) @binding(2) var<storage, read_write> joined: array<u32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let corner = item_number(invocation);
  if corner < job.corners {
    joined[job.first_corner + corner] = job.first_vertex + indices[corner];
  }
}
