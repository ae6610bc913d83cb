// Trilinear interpolation in whole numbers, which every adapter does alike. A spot counts 256ths of a voxel.
// #include <layout>

@group(0) @binding(0) var<uniform> job: VolumeJob;
// Two levels in each word, from the plane `job.first_plane` on.
@group(0) @binding(1) var<storage> levels: array<u32>;

fn level_of(at: u32) -> u32 {
  return (levels[at >> 1u] >> (16u * (at & 1u))) & 0xffffu;
}

fn place_of(voxel: vec3u) -> u32 {
  return ((voxel.z - job.first_plane) * job.size.y + voxel.y) * job.size.x + voxel.x;
}

// The outermost voxels reach half a voxel beyond their centres.
fn within_centres(spot: vec3i) -> vec3u {
  return vec3u(clamp(spot, vec3i(0), vec3i(256u * (job.size.xyz - 1u))));
}

fn nearest_level(spot: vec3u) -> u32 {
  return level_of(place_of((spot + 128u) >> vec3u(8u)));
}

// Interpolates the levels at a spot. For labels, it interpolates whether there is one.
fn mixed_level(spot: vec3u) -> u32 {
  let at = place_of(spot >> vec3u(8u));
  let high = spot & vec3u(255u);
  let low = 256u - high;
  let next = select(vec3u(0u), vec3u(1u, job.size.x, job.size.x * job.size.y), high > vec3u(0u));
  let places = at + vec4u(0u, next.y, next.z, next.y + next.z);
  var left = vec4u(level_of(places.x), level_of(places.y), level_of(places.z), level_of(places.w));
  var right = vec4u(level_of(places.x + next.x), level_of(places.y + next.x), level_of(places.z + next.x), level_of(places.w + next.x));
  if ARE_LABELS {
    left = 65535u * min(left, vec4u(1u));
    right = 65535u * min(right, vec4u(1u));
  }
  let edges = left * low.x + right * high.x;
  let faces = (edges.xz * low.y + edges.yw * high.y) >> vec2u(8u);
  return (faces.x * low.z + faces.y * high.z + 0x8000u) >> 16u;
}

fn slope_along(spot: vec3u, voxel: vec3i) -> f32 {
  return f32(i32(mixed_level(within_centres(vec3i(spot) + 256 * voxel))) - i32(mixed_level(within_centres(vec3i(spot) - 256 * voxel))));
}

fn gradient_at(spot: vec3u) -> vec3f {
  return vec3f(slope_along(spot, vec3i(1, 0, 0)), slope_along(spot, vec3i(0, 1, 0)), slope_along(spot, vec3i(0, 0, 1)));
}
