// The light on a surface that nothing shades. src/render/lighting.ts has the values.
// #include <lights>
// #include "common/exact.wgsl"

fn facing(normal: vec3f, direction: vec3f) -> f32 {
  let terms = exact3(normal * direction);
  return saturate(exact(terms.x + terms.y) + terms.z);
}

// `normal` is in the camera's axes.
fn lit(color: vec3f, normal: vec3f) -> vec3f {
  let ambient = exact(exact(STRENGTHS.x + exact(STRENGTHS.y * normal.y)) + exact(STRENGTHS.z * normal.z));
  let diffuse = exact(ambient + exact(STRENGTHS.w * facing(normal, KEY_DIRECTION)));
  var glint = max(facing(normal, HALFWAY), 0.5);
  for (var turn = 0; turn < 6; turn++) {
    glint = exact(glint * glint);
  }
  let squares = min(exact3(exact3(exact3(color * color) * diffuse) + exact(GLINT * glint)), vec3f(1.0));
  return exact3(squares * vec3f(exact_inverse_sqrt(squares.r), exact_inverse_sqrt(squares.g), exact_inverse_sqrt(squares.b)));
}
