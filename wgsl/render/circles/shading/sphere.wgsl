// A ball lit from the upper left. One under a pixel has no room for that, and keeps its plain colour.
// #include "render/circles/shading/edge.wgsl"
// #include "render/lighting.wgsl"

const IS_LIT = true;

fn fragment(splat: Splat, point: vec2f, distance2: f32) -> vec4f {
  let across = clamp(exact2(exact2(point - splat.shape.xy) * splat.paint.w), vec2f(-1.0), vec2f(1.0));
  let squares = exact2(across * across);
  let depth2 = max(exact(1.0 - exact(squares.x + squares.y)), 0x1p-20);
  let normal = vec3f(across, exact(depth2 * exact_inverse_sqrt(depth2)));
  let color = select(round_to_12_bits(lit(splat.paint.rgb, normal)), splat.paint.rgb, splat.paint.w < 0.0);
  return vec4f(color, opacity_at(splat, point, distance2));
}
