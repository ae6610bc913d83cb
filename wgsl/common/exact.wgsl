// Arithmetic that gives the same bits on every adapter.
//
// WGSL rounds +, - and * correctly, but lets a driver fuse or reorder them. Passing a result through an XOR with
// a zero that the compiler cannot see pins it as a rounded float32. The kernel's uniform `job` supplies that zero.

fn exact(value: f32) -> f32 {
  return bitcast<f32>(bitcast<u32>(value) ^ job.zero);
}

fn exact2(value: vec2f) -> vec2f {
  return bitcast<vec2f>(bitcast<vec2u>(value) ^ vec2u(job.zero));
}

fn exact3(value: vec3f) -> vec3f {
  return bitcast<vec3f>(bitcast<vec3u>(value) ^ vec3u(job.zero));
}

fn exact4(value: vec4f) -> vec4f {
  return bitcast<vec4f>(bitcast<vec4u>(value) ^ vec4u(job.zero));
}

// Returns 1 / value for 1e-37 < value < 1e37, by Newton's method from a bit-level guess, since WGSL does not round a
// division correctly.
fn exact_reciprocal(value: f32) -> f32 {
  var estimate = bitcast<f32>(0x7ef311c7u - bitcast<u32>(value));
  for (var turn = 0; turn < 3; turn++) {
    estimate = exact(estimate * exact(2.0 - exact(value * estimate)));
  }
  return estimate;
}

// Returns 1 / sqrt(value), by Newton's method too.
fn exact_inverse_sqrt(value: f32) -> f32 {
  var estimate = bitcast<f32>(0x5f3759dfu - (bitcast<u32>(value) >> 1u));
  for (var turn = 0; turn < 2; turn++) {
    estimate = exact(estimate * exact(1.5 - 0.5 * exact(exact(value * estimate) * estimate)));
  }
  return estimate;
}

// row·(x, y, z, 1), added from left to right.
fn exact_affine(row: vec4f, point: vec4f) -> f32 {
  let terms = exact4(row * point);
  return exact(exact(exact(terms.x + terms.y) + terms.z) + row.w);
}
