// Moves each list entry into its child's stretch, and clears the sides for the next level.
// #include "compute/kdtree/level.wgsl"

@group(0) @binding(1) var<storage> lists: array<u32>;
@group(0) @binding(2) var<storage> flags: array<u32>;
@group(0) @binding(3) var<storage> rights_before: array<u32>;
@group(0) @binding(4) var<storage, read_write> parted: array<u32>;
@group(0) @binding(5) var<storage, read_write> sides: array<u32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let entry = item_number(invocation);
  if entry < job.stride / 32u {
    sides[entry] = 0u;
  }
  let place = entry % job.stride;
  if entry >= job.lists * job.stride || place >= job.count {
    return;
  }
  let list = entry - place;
  let first = (place >> job.shift) << job.shift;
  let word = flags[entry / 32u];
  // Exactly half of each earlier node has gone right.
  let rights = rights_before[entry / 32u] + countOneBits(word & ((1u << (entry % 32u)) - 1u)) - rights_before[list / 32u] - first / 2u;
  let goes_right = ((word >> (entry % 32u)) & 1u) == 1u;
  parted[list + select(place - rights, first + (1u << (job.shift - 1u)) + rights, goes_right)] = lists[entry];
}
