// Each photon has its own stream, set by the seed and its number alone.

const TAU = 6.2831853;

var<private> stream: vec4u;

fn rotated(bits: u32, by: u32) -> u32 {
  return (bits << by) | (bits >> (32u - by));
}

// Seeds the stream with ChaCha's quarter rounds. They can be undone, so no two photons start alike.
fn start_stream(seed: u32, number: vec2u) {
  var s = vec4u(0x9e3779b9u, number, seed);
  for (var turn = 0; turn < 6; turn++) {
    s.x += s.y;
    s.w = rotated(s.w ^ s.x, 16u);
    s.z += s.w;
    s.y = rotated(s.y ^ s.z, 12u);
    s.x += s.y;
    s.w = rotated(s.w ^ s.x, 8u);
    s.z += s.w;
    s.y = rotated(s.y ^ s.z, 7u);
  }
  stream = s;
}

// Returns a number between 0 and 1, and never either. The generator is xoshiro128++.
fn random() -> f32 {
  let bits = rotated(stream.x + stream.w, 7u) + stream.x;
  let mixed = stream.zw ^ stream.xy;
  stream = vec4u(stream.x ^ mixed.y, stream.y ^ mixed.x, mixed.x ^ (stream.y << 9u), rotated(mixed.y, 11u));
  return (f32(bits >> 9u) + 0.5) * 0x1p-23;
}

// A unit vector at right angles to `axis`, uniform around it.
fn any_across(axis: vec3f) -> vec3f {
  let first = normalize(cross(axis, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(axis.x) > 0.7)));
  let angle = TAU * (random() - 0.5);
  return cos(angle) * first + sin(angle) * cross(axis, first);
}

fn at_cosine(axis: vec3f, cosine: f32) -> vec3f {
  return normalize(cosine * axis + sqrt(max(0.0, 1.0 - cosine * cosine)) * any_across(axis));
}

fn any_direction() -> vec3f {
  return at_cosine(vec3f(0.0, 0.0, 1.0), 2.0 * random() - 1.0);
}
