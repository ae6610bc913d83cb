// render --scene examples/galaxy.wgsl --count 1000000 --frames 240 --background black --out galaxy.mp4

const CENTRE = vec2f(0.5);
const TAU = 6.2831853;

// Called once for each particle, before its first step. `velocity` is four floats to use as you like.
fn spawn(given: Particle, index: u32) -> Particle {
  let orbit = -0.11 * log(1.0 - 0.99 * random(index, 0u)) + 0.03 * sqrt(random(index, 1u));
  var star = given;
  star.velocity = vec4f(orbit, TAU * random(index, 2u), 0.0, 0.0);
  star.color = vec4f(mix(vec3f(1.0, 0.85, 0.6), vec3f(0.45, 0.65, 1.0), smoothstep(0.03, 0.25, orbit)), 0.22);
  return star;
}

// Each star runs round an ellipse, and the ellipses turn with their size, which crowds them into arms.
fn advance(before: Particle, index: u32) -> Particle {
  let orbit = before.velocity.x;
  let phase = before.velocity.y + DT * 0.12 / (orbit + 0.04);
  let tilt = 16.0 * orbit + 0.1 * time;
  let turn = mat2x2f(cos(tilt), -sin(tilt), sin(tilt), cos(tilt));
  var star = before;
  star.velocity.y = phase;
  star.position = vec3f(CENTRE + turn * (orbit * vec2f(cos(phase), 0.74 * sin(phase))), 0.0);
  return star;
}
