// Birds that follow their neighbours.
override REACH = 0.02;
override SPEED = 0.2;

fn spawn(given: Particle, index: u32) -> Particle {
  let angle = 6.2832 * random(index, 0u);
  return Particle(given.position, 0.1 * REACH, given.color, vec4f(cos(angle), sin(angle), 0.0, 0.0));
}

fn advance(bird: Particle, index: u32) -> Particle {
  var steer = vec2f(0.0);
  var count = 1.0;
  var near = neighbors(index);
  while (nextNeighbor(&near)) {
    let other = particleAt(near.index);
    let offset = (other.position.xy - bird.position.xy) / REACH;
    steer += 0.2 * other.velocity.xy + offset * (0.2 - 0.12 / (dot(offset, offset) + 0.01));
    count += 1.0;
  }
  let heading = normalize(bird.velocity.xy + steer / count);
  let position = fract(bird.position.xy + heading * SPEED * DT);
  return Particle(vec3f(position, 0.0), bird.radius, vec4f(0.6 + 0.4 * heading, 0.9, 0.6), vec4f(heading, 0.0, 0.0));
}
