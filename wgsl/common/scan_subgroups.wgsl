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
  let sum = subgroupInclusiveAdd(value);
  if (thread + 1u) >> lane_bits != subgroup {
    scan_subgroup_totals[subgroup] = sum;
  }
  workgroupBarrier();
  let lanes = 1u << lane_bits;
  var earlier = 0u;
  for (var i = thread & (lanes - 1u); i < subgroup; i += lanes) {
    earlier += scan_subgroup_totals[i];
  }
  return sum + subgroupAdd(earlier);
}
