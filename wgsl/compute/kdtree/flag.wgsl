// Looks up each list entry's side, and counts the right-goers of every 32 for the scan.
// #include "compute/kdtree/level.wgsl"

@group(0) @binding(1) var<storage> lists: array<u32>;
@group(0) @binding(2) var<storage> sides: array<u32>;
@group(0) @binding(3) var<storage, read_write> flags: array<u32>;
@group(0) @binding(4) var<storage, read_write> rights_before: array<u32>;

var<workgroup> words: array<atomic<u32>, THREADS / 32u>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let entry = item_number(invocation);
  let lane = invocation.thread % 32u;
  let word = &words[invocation.thread / 32u];
  let is_inside = entry < job.lists * job.stride;
  var bit = 0u;
  if is_inside && entry % job.stride < job.count {
    bit = (sides[lists[entry] / 32u] >> (lists[entry] % 32u)) & 1u;
  }
  if lane == 0u {
    atomicStore(word, 0u);
  }
  workgroupBarrier();
  if bit == 1u {
    atomicOr(word, 1u << lane);
  }
  workgroupBarrier();
  if is_inside && lane == 0u {
    flags[entry / 32u] = atomicLoad(word);
    rights_before[entry / 32u] = countOneBits(atomicLoad(word));
  }
}
