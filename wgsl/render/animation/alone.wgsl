// Particles that see no others are changed where they lie.

fn index_for(thread: u32) -> u32 {
  return thread;
}

fn particle_for(thread: u32) -> Particle {
  let circle = circles[thread];
  return Particle(circle.sphere.xyz, circle.sphere.w, circle.color, velocities[thread]);
}
