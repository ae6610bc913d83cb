// The moments of each run of moments.
// #include "gpu/moments.wgsl"

@group(0) @binding(3) var<storage> parts: array<Moments>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) grid: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = workgroup_number(id, grid);
  if index >= job.runs {
    return;
  }
  let run = runs[index];
  let shift = parts[run.first].shift;
  var part = no_moments(shift);
  if thread < run.length {
    part = parts[run.first + thread];
  }
  pool(thread, index, part, shift);
}
