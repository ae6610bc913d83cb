// Takes each particle through `job.steps` steps of an animation, which supplies `advance` and may supply `spawn`.
// #include "render/animation/particle.wgsl"
// #include <spawn>

@group(0) @binding(1) var<storage, read_write> circles: array<Circle>;
@group(0) @binding(2) var<storage, read_write> velocities: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let thread = job.first_thread + item_number(invocation);
  if thread >= job.count {
    return;
  }
  let index = index_for(thread);
  var particle = particle_for(thread);
  if job.spawns == 1u {
    particle = spawn(particle, job.first + index);
  }
  for (var turn = 0u; turn < job.steps; turn++) {
    time = f32(job.steps_before + turn) * DT;
    particle = advance(particle, job.first + index);
  }
  circles[index] = Circle(vec4f(particle.position, particle.radius), particle.color);
  velocities[index] = particle.velocity;
}
