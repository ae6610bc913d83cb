// Counts one digit's values in each block of keys.
// #include <layout>
// #include "common/workgroups.wgsl"

@group(0) @binding(0) var<uniform> job: SortJob;
@group(0) @binding(1) var<storage> keys: array<u32>;
// The counts go digit by digit and then block by block, so that one scan turns them into places.
@group(0) @binding(2) var<storage, read_write> starts: array<u32>;

var<workgroup> counts: array<atomic<u32>, THREADS>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let block = workgroup_number(id, grid);
  if block >= job.blocks {
    return;
  }
  atomicStore(&counts[thread], 0u);
  var thread_keys: array<u32, SORT_STEPS>;
  for (var step = 0u; step < SORT_STEPS; step++) {
    thread_keys[step] = keys[min((block * SORT_STEPS + step) * THREADS + thread, job.count - 1u)];
  }
  workgroupBarrier();
  for (var step = 0u; step < SORT_STEPS; step++) {
    if (block * SORT_STEPS + step) * THREADS + thread < job.count {
      atomicAdd(&counts[(thread_keys[step] >> job.shift) % THREADS], 1u);
    }
  }
  workgroupBarrier();
  starts[thread * job.blocks + block] = atomicLoad(&counts[thread]);
}
