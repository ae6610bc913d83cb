// A key light from the upper left, a fill from the camera and a soft highlight. src/render/lighting.ts has the values.
// #include <lights>
// #include "common/exact.wgsl"

fn facing(normal: vec3f, direction: vec3f) -> f32 {
  let terms = exact3(normal * direction);
  return saturate(exact(terms.x + terms.y) + terms.z);
}

// `normal` is in the camera's axes.
fn lit(color: vec3f, normal: vec3f) -> vec3f {
  let brightness = exact(exact(AMBIENT + exact(FILL * max(normal.z, 0.0))) + exact(KEY * facing(normal, KEY_DIRECTION)));
  var glint = max(facing(normal, HALFWAY), 0.5);
  for (var turn = 0; turn < 5; turn++) {
    glint = exact(glint * glint);
  }
  return exact3(color * brightness) + exact(GLINT * glint);
}
