// One colour and opacity.
// #include "render/circles/shading/edge.wgsl"

const IS_LIT = false;

fn fragment(splat: Splat, point: vec2f, distance2: f32) -> vec4f {
  return vec4f(splat.paint.rgb, opacity_at(splat, point, distance2));
}
