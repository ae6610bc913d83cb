// A disc of stars, each of which feels all the others.
override MASS = 0.02;

fn spawn(given: Particle, index: u32) -> Particle {
  let angle = 6.2832 * random(index, 0u);
  let r = 0.35 * sqrt(random(index, 1u));
  let out = vec2f(cos(angle), sin(angle));
  let velocity = vec2f(-out.y, out.x) * r * sqrt(MASS / 0.04);
  return Particle(vec3f(0.5 + r * out, 0.0), 0.0015, vec4f(1.0, 0.7, 0.4, 0.5), vec4f(velocity, 0.0, 0.0));
}

fn advance(before: Particle, index: u32) -> Particle {
  var pull = vec3f(0.0);
  for (var j = 0u; j < particleCount(); j++) {
    let offset = particleAt(j).position - before.position;
    pull += offset * pow(dot(offset, offset) + 0.0001, -1.5);
  }
  var star = before;
  star.velocity += vec4f(pull * MASS / f32(particleCount()) * DT, 0.0);
  star.position += star.velocity.xyz * DT;
  return star;
}
