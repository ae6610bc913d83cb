// A plain copy, with which the benchmark finds the memory bandwidth that kernels can reach.
// #include "common/workgroups.wgsl"

@group(0) @binding(0) var<storage> source: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> copy: array<vec4u>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let index = workgroup_number(id, grid) * THREADS + thread;
  if index < arrayLength(&source) {
    copy[index] = source[index];
  }
}
