// `table` has 256 entries each of the permutations P and Q, and of the values V.

fn shuffled(start: u32, key: i32) -> i32 {
  return i32(table[start + u32(key & 255)]);
}

fn noise(point: vec3f, index: u32) -> vec2f {
  let cell = vec3i(point);
  let a = shuffled(0u, shuffled(0u, shuffled(0u, cell.x * i32(index)) + cell.y) + cell.z);
  let b = shuffled(256u, shuffled(256u, shuffled(256u, cell.x) + cell.y) + cell.z);
  return vec2f(table[512 + a], table[512 + b]);
}

fn advance(before: Particle, index: u32) -> Particle {
  let z = before.position.z;
  let r = before.radius;
  let gust = noise(before.position * vec3f(10.0, 10.0, 255.0), index);
  let push = vec2f(exact(gust.x * 7.5), exact(-1.8 + exact(gust.y * 5.0)));
  let force = exact2(push + exact2(-2.0 * before.velocity.xy));
  let nearness = clamp(exact(1.0 - z), 0.1, 1.0);

  var position = exact2(before.position.xy + exact2(before.velocity.xy * DT));
  var velocity = exact2(before.velocity.xy + exact2(exact2(nearness * force) * DT));
  if exact(position.y + r) < 0.0 || exact(position.x + r) < 0.0 || exact(position.x - r) > 1.0 {
    let rebirth = noise(255.0 * vec3f(position, z), index);
    position = exact2(vec2f(0.5 + 0.5 * rebirth.x, 1.35 + r));
    velocity = vec2f(2.0 * rebirth.y, 0.0);
  }
  return Particle(vec3f(position, z), r, before.color, vec4f(velocity, 0.0, 0.0));
}
