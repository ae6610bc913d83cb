// Copies the part of a rectangle of pixels that lies in one band of the target.
// #include <layout>
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: PatchJob;
@group(0) @binding(1) var<storage> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> pixels: array<u32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let index = item_number(invocation);
  if index < job.count {
    pixels[job.corner + (index / job.width) * job.target_width + index % job.width] = source[index];
  }
}
