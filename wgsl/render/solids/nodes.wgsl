// Karras's radix tree over the sorted keys: each thread finds its own node's range and split. The boxes of the two
// sides come from the pyramid, so no thread waits for another.
// #include <layout>
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: TreeJob;
@group(0) @binding(1) var<storage> keys: array<u32>;
@group(0) @binding(2) var<storage> boxes: array<SolidBox>;
@group(0) @binding(3) var<storage, read_write> bvh: array<BvhNode>;

// The leading bits that two keys share, where each is followed by its place.
fn shared_bits(i: i32, j: i32) -> i32 {
  if j < 0 || j >= i32(job.groups) {
    return -1;
  }
  let apart = keys[u32(i) * job.group] ^ keys[u32(j) * job.group];
  return i32(select(countLeadingZeros(apart), 32u + countLeadingZeros(u32(i ^ j)), apart == 0u));
}

// The most steps from `node` that keep more than `least` bits in common, given that `bound` do not.
fn steps_within(node: i32, direction: i32, least: i32, bound: i32) -> i32 {
  var steps = 0;
  for (var stride = bound / 2; stride > 0; stride /= 2) {
    steps += select(0, stride, shared_bits(node, node + (steps + stride) * direction) > least);
  }
  return steps;
}

fn box_over(first: u32, end: u32) -> SolidBox {
  var joined = boxes[first];
  var range = vec2u(first, end);
  var level = vec2u(0u, job.groups);
  while range.x < range.y {
    if range.x % FAN_OUT == 0u && range.y % FAN_OUT == 0u {
      range /= FAN_OUT;
      level = vec2u(level.x + level.y, (level.y + FAN_OUT - 1u) / FAN_OUT);
      continue;
    }
    let is_front = range.x % FAN_OUT != 0u;
    let box = boxes[level.x + select(range.y - 1u, range.x, is_front)];
    joined = SolidBox(min(joined.low, box.low), max(joined.high, box.high));
    range = select(range - vec2u(0u, 1u), range + vec2u(1u, 0u), is_front);
  }
  return joined;
}

fn link_to(first: u32, end: u32, node: u32) -> u32 {
  let solids = min(end * job.group, job.count) - first * job.group;
  return select(8u * node, 8u * first * job.group + solids, solids <= MOST_IN_LEAF);
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let node = i32(item_number(invocation));
  if job.groups == 1u && node == 0 {
    bvh[0] = BvhNode(boxes[0].low, 1u, boxes[0].high, 1u, boxes[0].low, boxes[0].high);
  }
  if node + 1 >= i32(job.groups) {
    return;
  }
  let direction = sign(shared_bits(node, node + 1) - shared_bits(node, node - 1));
  let outside = shared_bits(node, node - direction);
  var bound = 2;
  while shared_bits(node, node + bound * direction) > outside {
    bound *= 2;
  }
  let other = node + direction * steps_within(node, direction, outside, bound);
  let first = u32(min(node, other));
  let end = u32(max(node, other)) + 1u;
  if (end - first) * job.group <= MOST_IN_LEAF && node > 0 {
    return;
  }
  let middle = u32(node + direction * steps_within(node, direction, shared_bits(node, other), bound) + min(direction, 0)) + 1u;
  let left = box_over(first, middle);
  let right = box_over(middle, end);
  bvh[node] = BvhNode(left.low, link_to(first, middle, middle - 1u), left.high, link_to(middle, end, middle), right.low, right.high);
}
