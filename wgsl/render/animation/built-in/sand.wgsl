// #include "render/animation/built-in/arithmetic.wgsl"

const REACH = 0x1p-7f;

fn advance(before: Particle, index: u32) -> Particle {
  // The glass is made of grains that stay where they are, which a 1 marks.
  if before.velocity.w == 1.0 {
    return before;
  }
  var kicks = vec2i(0);
  var near = neighbors(index);
  while nextNeighbor(&near) {
    let other = particleAt(near.index);
    let offset = exact2(other.position.xy - before.position.xy);
    let overlap = exact(exact(REACH * exact_inverse_sqrt(max(square_of(offset), 0x1p-30))) - 1.0);
    let drag = exact2(other.velocity.xy - before.velocity.xy) * 0.125;
    kicks += vec2i(plus(drag, offset * overlap, -192.0) * 0x1p18);
  }
  let velocity = plus(before.velocity.xy, vec2f(kicks - vec2i(0, 512)), 0x1p-18);
  let position = plus(before.position.xy, velocity, 0x1p-9);
  return Particle(vec3f(position, 0.0), before.radius, before.color, vec4f(velocity, 0.0, 0.0));
}
