// Sets a bit for each point that goes to its node's right child. The bits of ten million points stay in cache.
// #include "compute/kdtree/level.wgsl"

@group(0) @binding(1) var<storage> nodes: array<Node>;
@group(0) @binding(2) var<storage> lists: array<u32>;
@group(0) @binding(3) var<storage, read_write> sides: array<atomic<u32>>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let half = 1u << (job.shift - 1u);
  let rank = item_number(invocation) >> (job.shift - 1u);
  let place = item_number(invocation) + (rank + 1u) * half;
  if place < job.count {
    let index = lists[(nodes[job.first_node + rank].link % 4u) * job.stride + place];
    atomicOr(&sides[index / 32u], 1u << (index % 32u));
  }
}
