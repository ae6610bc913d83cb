// Finds where each bucket starts among the sorted keys, and counts the crowds.
// #include <layout>
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> grid: GridJob;
@group(0) @binding(1) var<storage> keys: array<u32>;
@group(0) @binding(2) var<storage, read_write> starts: array<u32>;
// The second word counts the particles in crowds, in units of CROWD.
@group(0) @binding(3) var<storage, read_write> findings: array<atomic<u32>>;

fn keys_below(key: u32) -> u32 {
  var below = 0u;
  for (var stride = 1u << firstLeadingBit(grid.count); stride > 0u; stride >>= 1u) {
    if below + stride <= grid.count && keys[below + stride - 1u] < key {
      below += stride;
    }
  }
  return below;
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let item = item_number(invocation);
  if item < grid.buckets {
    starts[item] = keys_below(item);
  } else if item < grid.buckets + SPARE_STARTS {
    starts[item] = keys_below(grid.buckets) + keys_below(item - grid.buckets);
  } else if item == grid.buckets + SPARE_STARTS {
    starts[item] = atomicLoad(&findings[0]);
  }
  if item < (grid.count - 1u) / CROWD && keys[item * CROWD] == keys[(item + 1u) * CROWD] {
    atomicAdd(&findings[1], 1u);
  }
}
