// Finds where each bin starts among the sorted keys.
// #include <layout>
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: RowJob;
@group(0) @binding(1) var<storage> keys: array<u32>;
@group(0) @binding(2) var<storage, read_write> starts: array<u32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let bin = item_number(invocation);
  if bin > job.bins {
    return;
  }
  var low = 0u;
  var high = job.chunk_rows;
  while low < high {
    let middle = (low + high) / 2u;
    if keys[middle] < bin {
      low = middle + 1u;
    } else {
      high = middle;
    }
  }
  starts[bin] = low;
}
