// What every animation may use.
// #include <layout>
// #include "common/exact.wgsl"
// #include "common/hash.wgsl"
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: StepJob;
// A built-in animation's own constants.
@group(0) @binding(3) var<storage> table: array<f32>;

struct Particle { position: vec3f, radius: f32, color: vec4f, velocity: vec4f }

const DT = 1.0f / f32(60u * SUBSTEPS);

// The seconds since the start, before the step that is being taken.
var<private> time: f32;

// Returns a number from 0 up to 1, which is the same for the same particle, `n` and seed.
fn random(index: u32, n: u32) -> f32 {
  return f32(hash(hash(hash(job.seed) + index) + n) >> 8u) * 0x1p-24;
}

fn particleCount() -> u32 {
  return job.total;
}

// #include <others>
// #include <animation>
