// Finds each node's least index, a level at a time from the leaves up.
// #include "compute/kdtree/level.wgsl"

@group(0) @binding(1) var<storage> nodes: array<Node>;
@group(0) @binding(2) var<storage> lists: array<u32>;
@group(0) @binding(3) var<storage, read_write> bounds: array<Bounds>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  if item_number(invocation) >= job.nodes {
    return;
  }
  let node_index = job.first_node + item_number(invocation);
  let node = nodes[node_index];
  var least = NO_INDEX;
  if node.link % 4u == LEAF {
    for (var i = 0u; i < node.link / 4u; i++) {
      least = min(least, lists[node.point + i]);
    }
  } else {
    least = min(bounds[node.link / 4u].least_index, bounds[node.link / 4u + 1u].least_index);
  }
  bounds[node_index].least_index = least;
}
