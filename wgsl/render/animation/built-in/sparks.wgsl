// `velocity` also holds a spark's heat, and how many times it has been lit.
// #include "render/animation/built-in/arithmetic.wgsl"

fn advance(before: Particle, index: u32) -> Particle {
  var position = before.position.xy;
  var velocity = before.velocity.xy;
  var heat = exact(before.velocity.z - 0x1p-7);
  var lit = before.velocity.w;
  if heat <= 0.0 {
    let first = 4u * u32(lit);
    let across = exact(random(index, first) - random(index, first + 1u));
    position = vec2f(0.5, 0.125);
    velocity = exact2(vec2f(across * 0.5, exact(1.0 - abs(across) * 0.5)) * exact(1.0 + random(index, first + 2u) * 0.5));
    heat = exact(1.0 - random(index, first + 3u) * 0.25);
    lit += 1.0;
  }
  velocity = plus(velocity * 0.9921875, vec2f(0.0, -1.0), 0x1.4p-6);
  position = plus(position, velocity, 0x1p-6);
  if position.y < 0.0625 {
    position.y = exact(0.125 - position.y);
    velocity.y *= -0.5;
  }
  let glow = exact(heat * heat);
  let color = vec4f(1.0, exact(0.25 + 0.5 * heat), 0.5 * glow, 0.5 * heat);
  return Particle(vec3f(position, 0.0), before.radius, color, vec4f(velocity, heat, lit));
}
