fn advance(before: Particle, index: u32) -> Particle {
  var ring = before;
  ring.radius = select(exact(ring.radius + 0.01), 0.02, ring.radius > 0.5);
  return ring;
}
