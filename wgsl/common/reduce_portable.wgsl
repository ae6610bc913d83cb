// #include <threads>

var<workgroup> reduce_values: array<vec4f, THREADS>;

// Reduces all threads' values in a fixed order, to the sums of x and of y, the least z and the greatest w.
fn workgroup_reduce(thread: u32, value: vec4f) -> vec4f {
  workgroupBarrier();
  reduce_values[thread] = value;
  for (var half = THREADS / 2u; half > 0u; half /= 2u) {
    workgroupBarrier();
    if thread < half {
      let a = reduce_values[thread];
      let b = reduce_values[thread + half];
      reduce_values[thread] = vec4f(a.xy + b.xy, min(a.z, b.z), max(a.w, b.w));
    }
  }
  workgroupBarrier();
  return reduce_values[0];
}
