// A dam that breaks. Each drop keeps its density in velocity.w, for its neighbours' next step.
override REACH = 0.016;
override STIFFNESS = 60.0;

fn spawn(given: Particle, index: u32) -> Particle {
  let place = vec2f(f32(index % 60u) + 0.2 * random(index, 0u), f32(index / 60u)) * 0.42 * REACH;
  return Particle(vec3f(0.02 + place, 0.0), 0.3 * REACH, given.color, vec4f(0.0));
}

fn advance(before: Particle, index: u32) -> Particle {
  var density = 0.0;
  var force = vec2f(0.0, -1.0);
  var near = neighbors(index);
  while (nextNeighbor(&near)) {
    let other = particleAt(near.index);
    let offset = other.position.xy - before.position.xy;
    let closeness = 1.0 - length(offset) / REACH;
    let pressure = max(before.velocity.w + other.velocity.w - 4.0, 0.0) * 0.1 + closeness * closeness;
    density += closeness * closeness;
    force -= STIFFNESS * pressure * closeness * offset / (length(offset) + 1e-6);
    force += 40.0 * closeness * (other.velocity.xy - before.velocity.xy);
  }
  force += 20000.0 * (clamp(before.position.xy, vec2f(0.02), vec2f(0.98)) - before.position.xy);
  let velocity = before.velocity.xy + force * DT;
  let color = mix(vec4f(0.1, 0.35, 0.8, 1.0), vec4f(0.7, 0.95, 1.0, 1.0), min(length(velocity), 1.0));
  return Particle(before.position + vec3f(velocity * DT, 0.0), before.radius, color, vec4f(velocity, 0.0, density));
}
