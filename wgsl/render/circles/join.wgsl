// Stacks the layers of each crowded tile, nearest first, and clears the vote for the next slice.
// #include <layout>
// #include "render/circles/crowds.wgsl"
// #include "render/circles/quad.wgsl"

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(4) var<storage, read_write> crowds: Crowds;

alias Counter = u32;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let slot = group.x;
  for (var i = slot * THREADS + thread; i < job.tiles.x * job.tiles.y; i += job.crowd_slots * THREADS) {
    crowds.votes[i] = 0u;
  }
  if slot == 0u && thread == 0u {
    crowds.found = 0u;
  }
  let entry = crowds.tiles[slot];
  storageBarrier();
  if entry == 0u {
    return;
  }
  if thread == 0u {
    crowds.tiles[slot] = 0u;
  }

  var quad = begin_quad(entry - 1u, thread);
  for (var layer = 0u; layer < job.layers; layer++) {
    let at = quad_slot(slot * job.layers + layer, thread);
    for (var i = 0u; i < 4u; i++) {
      quad[i] = exact4(over(quad[i], layers[at + i * THREADS]));
    }
  }
  end_quad(entry - 1u, thread, quad);
}
