// A white core that fades and turns blue towards the edge. `exp` and `sqrt` differ between adapters, so the
// profile is a table over (distance / radius)².
// #include "render/circles/shading/splat.wgsl"

// Pairs of float16: the falloff, and the green channel.
@group(0) @binding(5) var<storage> snow_profile: array<u32, SNOW_PROFILE_SIZE>;

// The opacity at the centre. shape.w turns a squared distance into a place in the table.
alias Paint = f32;

// The red at a flake's edge: 0.8, in 12 bits.
const EDGE_RED = 3277.0 / 4096.0;

fn make_splat(circle: Circle) -> Splat {
  let radius2 = exact(circle.sphere.w * circle.sphere.w);
  let scale = f32(SNOW_PROFILE_SIZE - 1u) * exact_reciprocal(max(radius2, 1e-30));
  let nearness = saturate(0.6 + exact(0.4 * exact(1.0 - circle.sphere.z)));
  return Splat(vec4f(circle.sphere.xy, radius2, scale), min(circle.color.a, 1.0) * nearness);
}

fn fragment(splat: Splat, point: vec2f, distance2: f32) -> vec4f {
  // Adding 2²³ rounds to a whole number and leaves it in the low bits.
  let place = bitcast<u32>(exact(distance2 * splat.shape.w) + 0x1p23) % SNOW_PROFILE_SIZE;
  let entry = unpack2x16float(snow_profile[place]);
  let alpha = select(0.0, exact(splat.paint * entry.x), distance2 <= splat.shape.z);
  // Red falls twice as fast as green, until it levels off.
  return vec4f(max(2.0 * entry.y - 1.0, EDGE_RED), entry.y, 1.0, alpha);
}
