// Pools each thread's moments into those of its workgroup.
// #include <layout>
// #include <workgroup_reduce>
// #include "common/exact.wgsl"
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: ReduceJob;
@group(0) @binding(1) var<storage> runs: array<Run>;
@group(0) @binding(2) var<storage, read_write> results: array<Moments>;

const LARGEST = 0x1.fffffep127;

fn no_moments(shift: f32) -> Moments {
  return Moments(0.0, shift, 0.0, 0.0, LARGEST, -LARGEST, 0.0);
}

fn sum_about(part: Moments, shift: f32) -> f32 {
  return part.sum + part.count * exact(part.shift - shift);
}

// Finds the mean roughly, and then takes the sums again about that.
fn pool(thread: u32, run: u32, part: Moments, any_value: f32) {
  let rough = workgroup_reduce(thread, vec4f(part.count, sum_about(part, any_value), part.min, part.max));
  let shift = exact(any_value + rough.y / rough.x);
  let sum = sum_about(part, shift);
  let total = workgroup_reduce(thread, vec4f(sum, part.squares + sum * (sum / max(part.count, 1.0)), 0.0, part.faults));
  if thread == 0u {
    results[run] = Moments(rough.x, shift, total.x, max(0.0, total.y - total.x * (total.x / rough.x)), rough.z, rough.w, total.w);
  }
}
