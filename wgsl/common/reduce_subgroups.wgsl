enable subgroups;
// #include <threads>

// Subgroups have at least four lanes.
var<workgroup> reduce_values: array<vec4f, THREADS / 4u>;

// Reduces all threads' values in a fixed order, to the sums of x and of y, the least z and the greatest w.
fn workgroup_reduce(thread: u32, value: vec4f) -> vec4f {
  let lanes = subgroupAdd(1u);
  let of_subgroup = vec4f(subgroupAdd(value.xy), subgroupMin(value.z), subgroupMax(value.w));
  workgroupBarrier();
  if thread % lanes == 0u {
    reduce_values[thread / lanes] = of_subgroup;
  }
  workgroupBarrier();
  var total = reduce_values[0];
  for (var i = 1u; i < THREADS / lanes; i++) {
    let next = reduce_values[i];
    total = vec4f(total.xy + next.xy, min(total.z, next.z), max(total.w, next.w));
  }
  return total;
}
