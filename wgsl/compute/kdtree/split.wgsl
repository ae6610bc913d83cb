// Makes a level's nodes. The ends of a node's stretch of each list give its box.
// #include "compute/kdtree/level.wgsl"

@group(0) @binding(1) var<storage> given: array<Point>;
@group(0) @binding(2) var<storage> lists: array<u32>;
@group(0) @binding(3) var<storage, read_write> nodes: array<Node>;
@group(0) @binding(4) var<storage, read_write> bounds: array<Bounds>;

fn coordinate(axis: u32, place: u32) -> f32 {
  return given[lists[axis * job.stride + place]].position[axis];
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let rank = item_number(invocation);
  if rank >= job.nodes {
    return;
  }
  let size = 1u << job.shift;
  let first = min(rank * size, job.count);
  let count = min(size, job.count - first);
  var box = Bounds(vec3f(0.0), NO_INDEX, vec3f(0.0));
  for (var axis = 0u; axis < job.lists && count > 0u; axis++) {
    box.low[axis] = coordinate(axis, first);
    box.high[axis] = coordinate(axis, first + count - 1u);
  }
  var node = Node(first, 4u * count + LEAF);
  if size > LEAF_SIZE && count > 0u {
    let extent = box.high - box.low;
    let axis = select(select(2u, 1u, extent.y >= extent.z), 0u, extent.x >= max(extent.y, extent.z));
    let plane = coordinate(axis, first + min(count, size / 2u) - 1u);
    node = Node(bitcast<u32>(plane), 4u * (job.first_node + job.nodes + 2u * rank) + axis);
  }
  nodes[job.first_node + rank] = node;
  bounds[job.first_node + rank] = box;
}
