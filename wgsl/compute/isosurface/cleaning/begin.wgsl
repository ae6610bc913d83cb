// Numbers the corners for their sort, and makes each vertex a piece of its own.
// #include "compute/isosurface/cleaning/mesh.wgsl"

@group(0) @binding(1) var<storage, read_write> fans: array<u32>;
@group(0) @binding(2) var<storage, read_write> parents: array<u32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let item = item_number(invocation);
  if item < job.corners {
    fans[item] = item;
  }
  if item < job.vertices {
    parents[item] = item;
  }
}
