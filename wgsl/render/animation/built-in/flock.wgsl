// #include "render/animation/built-in/arithmetic.wgsl"

const REACH = 0.025f;
const CLOSE_SQUARED = 0x1p-13f;

fn advance(before: Particle, index: u32) -> Particle {
  let position = before.position.xy;
  var birds = 1;
  var offsets = vec2i(0);
  var headings = vec2i(before.velocity.xy * 0x1p11);
  var pushes = vec2i(0);
  var near = neighbors(index);
  while nextNeighbor(&near) {
    let other = particleAt(near.index);
    let offset = exact2(other.position.xy - position);
    birds++;
    offsets += vec2i(offset * 0x1p16);
    headings += vec2i(other.velocity.xy * 0x1p11);
    pushes -= vec2i(exact2(offset * exact(max(CLOSE_SQUARED - square_of(offset), 0.0))) * 0x1p32);
  }
  let share = exact_reciprocal(f32(birds));
  var heading = plus(before.velocity.xy, vec2f(headings) * share, 0.2f * 0x1p-11);
  heading = plus(heading, vec2f(offsets) * share, 3.0f * 0x1p-16);
  heading = plus(heading, vec2f(pushes), 0x1p-15);
  heading = plus(heading, clamp(position, vec2f(0.125), vec2f(0.875)) - position, 1.5);
  heading = exact2(heading * exact_inverse_sqrt(max(square_of(heading), 0x1p-20)));

  let tint = plus(vec2f(0.625), heading, 0.375);
  let color = vec4f(tint, exact(1.25 - tint.x), before.color.a);
  return Particle(vec3f(plus(position, heading, 0x1p-8), 0.0), before.radius, color, vec4f(heading, 0.0, 0.0));
}
