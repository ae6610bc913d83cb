fn spawn(given: Particle, index: u32) -> Particle {
  return given;
}
