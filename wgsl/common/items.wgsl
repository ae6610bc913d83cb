// #include "common/workgroups.wgsl"

// What the `main` of a kernel with one thread for each item is given.
struct Invocation {
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
}

fn item_number(invocation: Invocation) -> u32 {
  return workgroup_number(invocation.id, invocation.grid) * THREADS + invocation.thread;
}
