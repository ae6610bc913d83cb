// Makes a level's nodes. The ends of a node's stretch of each list give its box.
// #include "compute/kdtree/level.wgsl"
// #include "compute/kdtree/gaps.wgsl"

@group(0) @binding(1) var<storage> given: array<Point>;
@group(0) @binding(2) var<storage> lists: array<u32>;
@group(0) @binding(3) var<storage, read_write> nodes: array<Node>;
@group(0) @binding(4) var<storage, read_write> bounds: array<Bounds>;
@group(0) @binding(5) var<storage, read_write> high_words: array<u32>;
@group(0) @binding(6) var<storage, read_write> low_words: array<u32>;

// Copies a point's float64 coordinate to one corner of a node's box, and returns it.
fn store_corner(node: u32, corner: u32, axis: u32, point: u32) -> vec2u {
  let words = vec2u(low_words[3u * point + axis], high_words[3u * point + axis]);
  let at = 3u * (job.count + 2u * node + corner) + axis;
  low_words[at] = words.x;
  high_words[at] = words.y;
  return words;
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let rank = item_number(invocation);
  if rank >= job.nodes {
    return;
  }
  let node_index = job.first_node + rank;
  let size = 1u << job.shift;
  let first = min(rank * size, job.count);
  let count = min(size, job.count - first);
  var box = Bounds(vec3f(0.0), NO_INDEX, vec3f(0.0));
  var widest = 0u;
  var widest_extent = ZERO;
  for (var axis = 0u; axis < job.lists && count > 0u; axis++) {
    let lowest = lists[axis * job.stride + first];
    let highest = lists[axis * job.stride + first + count - 1u];
    box.low[axis] = given[lowest].position[axis];
    box.high[axis] = given[highest].position[axis];
    var extent = gap32(box.low[axis], box.high[axis]);
    if IS_ROUNDED == 1u {
      extent = gap64(store_corner(node_index, 0u, axis, lowest), store_corner(node_index, 1u, axis, highest));
    }
    if is_less(widest_extent, extent) {
      widest = axis;
      widest_extent = extent;
    }
  }
  var node = Node(first, 4u * count + LEAF);
  if size > LEAF_SIZE && count > 0u {
    let last_on_left = lists[widest * job.stride + first + min(count, size / 2u) - 1u];
    node = Node(last_on_left, 4u * (job.first_node + job.nodes + 2u * rank) + widest);
  }
  nodes[node_index] = node;
  bounds[node_index] = box;
}
