// Squared distances with exactly the bits that float64 gives.
// They settle the comparisons that float32 leaves in doubt: on a lattice, or between a tight cluster's points from afar.
// #include "common/double.wgsl"

fn squared_distance(a: vec3f, b: vec3f) -> Double {
  var total = ZERO;
  for (var axis = 0u; axis < job.dimensions; axis++) {
    let are_opposite = (bitcast<u32>(a[axis]) ^ bitcast<u32>(b[axis])) >= 0x80000000u;
    let gap = combined(magnitude(a[axis]), magnitude(b[axis]), are_opposite);
    total = combined(total, product(gap, gap), true);
  }
  return total;
}

// Whether `a` comes before `b` as seen from `query`: it is nearer, or as near and has the lower index.
fn exactly_precedes(a: Point, b: Point) -> bool {
  if all(a.position == b.position) {
    return a.index < b.index;
  }
  let to_a = squared_distance(query, a.position);
  let to_b = squared_distance(query, b.position);
  return is_less(to_a, to_b) || (!is_less(to_b, to_a) && a.index < b.index);
}
