// Each thread finds the least, the least above 0 and the greatest of its share of some float64, or else NaN.
// #include <threads>
// #include "common/items.wgsl"
// #include "common/float_order.wgsl"

@group(0) @binding(0) var<storage> values: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> extremes: array<array<vec2u, 3>>;
@group(0) @binding(2) var<uniform> count: u32;

const NAN = vec2u(0u, 0x7ff80000u);

fn is_finite(value: vec2u) -> bool {
  return (value.y & 0x7ff00000u) != 0x7ff00000u;
}

fn is_lower(a: vec2u, b: vec2u) -> bool {
  return is_below(sort_key64(a), sort_key64(b));
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  var least = NAN;
  var least_positive = NAN;
  var greatest = NAN;
  for (var i = item_number(invocation); i < count; i += arrayLength(&extremes)) {
    let value = values[i];
    if is_finite(value) {
      least = select(least, value, !is_finite(least) || is_lower(value, least));
      greatest = select(greatest, value, !is_finite(greatest) || is_lower(greatest, value));
      least_positive = select(least_positive, value, is_lower(vec2u(0u), value) && is_lower(value, least_positive));
    }
  }
  extremes[item_number(invocation)] = array(least, least_positive, greatest);
}
