enable subgroups;
// #include <threads>
// #include "common/bits.wgsl"

// Subgroups have at least four lanes.
var<workgroup> scan_subgroup_totals: array<u32, THREADS / 4u>;

// The sum of `value` over this thread and all before it. A barrier must separate two calls.
// Subgroups are runs of consecutive threads in a one-dimensional workgroup.
fn workgroup_inclusive_sum(thread: u32, value: u32) -> u32 {
  let lane_bits = lowest_bit(subgroupAdd(1u));
  let subgroup = thread >> lane_bits;
  var sum = subgroupInclusiveAdd(value);
  if (thread + 1u) >> lane_bits != subgroup {
    scan_subgroup_totals[subgroup] = sum;
  }
  workgroupBarrier();
  for (var i = 0u; i < subgroup; i++) {
    sum += scan_subgroup_totals[i];
  }
  return sum;
}
