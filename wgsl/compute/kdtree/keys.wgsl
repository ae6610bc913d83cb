// Starts one axis's list, ready to be sorted.
// #include "compute/kdtree/level.wgsl"
// #include "common/float_order.wgsl"

@group(0) @binding(1) var<storage> given: array<Point>;
@group(0) @binding(2) var<storage, read_write> keys: array<u32>;
@group(0) @binding(3) var<storage, read_write> lists: array<u32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let index = item_number(invocation);
  if index < job.count {
    keys[index] = sort_key(bitcast<u32>(given[index].position[job.axis]));
    lists[job.axis * job.stride + index] = index;
  }
}
