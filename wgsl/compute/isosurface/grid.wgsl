// A slab's samples, and its words of 32 bits along x. Places are in the grid, with z counted from the slab's start.
// #include <layout>
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: SlabJob;

fn grid_size() -> vec3u {
  return job.size.xyz + 2u * job.size.w;
}

fn words_in(planes: u32) -> u32 {
  return job.plane.x * job.plane.y * planes;
}

// The place of a word's first bit.
fn word_start(word: u32) -> vec3u {
  let row = word / job.plane.x;
  let z = row / job.plane.y;
  return vec3u(32u * (word - row * job.plane.x), row - z * job.plane.y, z);
}

// Turns a place in the slab into one in the volume. A place in the low border wraps round to a huge number.
fn in_volume(place: vec3u) -> vec3u {
  return place + vec3u(0u, 0u, job.first_plane) - job.size.w;
}

// The bits of the word starting at `x` that stand for places before `end`.
fn bits_before(x: u32, end: u32) -> u32 {
  return select((1u << (end - min(end, x))) - 1u, 0xffffffffu, end >= x + 32u);
}
