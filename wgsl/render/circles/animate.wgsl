// Takes each particle through `job.steps` steps of an animation, which supplies `advance` and may supply `spawn`.
// #include <layout>
// #include <threads>
// #include "common/exact.wgsl"
// #include "common/hash.wgsl"

@group(0) @binding(0) var<uniform> job: AnimationJob;
@group(0) @binding(1) var<storage, read_write> circles: array<Circle>;
@group(0) @binding(2) var<storage, read_write> velocities: array<vec4f>;
// The animation's own constants.
@group(0) @binding(3) var<storage> table: array<f32>;

struct Particle { position: vec3f, radius: f32, color: vec4f, velocity: vec4f }

const DT = 1.0f / 60.0f;

// Seconds since the start, before the step that is being taken.
var<private> time: f32;

// From 0 up to 1, and the same for the same particle, `n` and seed.
fn random(index: u32, n: u32) -> f32 {
  return f32(hash(hash(hash(job.seed) + index) + n) >> 8u) * 0x1p-24;
}

// #include <spawn>
// #include <animation>

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= job.count {
    return;
  }
  let circle = circles[id.x];
  var particle = Particle(circle.sphere.xyz, circle.sphere.w, circle.color, velocities[id.x]);
  if job.steps_before == 0u {
    particle = spawn(particle, job.first + id.x);
  }
  for (var turn = 0u; turn < job.steps; turn++) {
    time = f32(job.steps_before + turn) * DT;
    particle = advance(particle, job.first + id.x);
  }
  circles[id.x] = Circle(vec4f(particle.position, particle.radius), particle.color);
  velocities[id.x] = particle.velocity;
}
