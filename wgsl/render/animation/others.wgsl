// Particles that see others read a copy of the state before the step, in which neighbours lie together.

// The bits of each place's position, and then its particle's index.
@group(0) @binding(4) var<storage> points: array<vec4u>;
@group(0) @binding(5) var<storage> copied_circles: array<Circle>;
@group(0) @binding(6) var<storage> copied_velocities: array<vec4f>;
@group(0) @binding(7) var<storage> places: array<u32>;

// The index and the place of the particle that was met last, which is nearly always the next that is asked for.
var<private> met: vec2u;

fn index_for(place: u32) -> u32 {
  met = vec2u(points[place].w, place);
  return met.x;
}

fn particle_for(place: u32) -> Particle {
  let circle = copied_circles[place];
  return Particle(bitcast<vec3f>(points[place].xyz), circle.sphere.w, circle.color, copied_velocities[place]);
}

fn place_of(index: u32) -> u32 {
  if index == met.x {
    return met.y;
  }
  return places[min(index, job.total - 1u)];
}

fn particleAt(index: u32) -> Particle {
  return particle_for(place_of(index));
}
