// One colour and opacity, with a hard edge.
// #include "circles/shading/splat.wgsl"

alias Paint = vec3f;

fn load_shading(thread: u32) {}

fn make_splat(circle: Circle) -> Splat {
  let shape = vec4f(circle.sphere.xy, circle.sphere.w * circle.sphere.w, min(circle.color.a, 1.0));
  return Splat(shape, round_to_12_bits(circle.color.rgb));
}

fn fragment(splat: Splat, point: vec2f, distance2: f32) -> vec4f {
  return vec4f(splat.paint, select(0.0, splat.shape.w, distance2 <= splat.shape.z));
}
