// Draws triangles into four samples a pixel. Each sample keeps the greatest word offered to it, which is the nearest
// surface with its brightness, so the order of arrival does not matter and one pass is enough.
// #include <layout>
// #include "common/items.wgsl"
// #include "render/lighting.wgsl"

@group(0) @binding(0) var<uniform> job: RasterJob;
@group(0) @binding(1) var<storage> positions: array<f32>;
@group(0) @binding(2) var<storage> normals: array<f32>;
@group(0) @binding(3) var<storage> indices: array<u32>;
@group(0) @binding(4) var<storage, read_write> samples: array<atomic<u32>>;

// The column, row and nearness of a vertex.
fn project(vertex: u32) -> vec3f {
  let position = vec4f(positions[3u * vertex], positions[3u * vertex + 1u], positions[3u * vertex + 2u], 0.0);
  return vec3f(exact_affine(job.column, position), exact_affine(job.row, position), exact_affine(job.nearness, position));
}

fn is_on_cap(vertex: u32) -> bool {
  let position = vec4f(positions[3u * vertex], positions[3u * vertex + 1u], positions[3u * vertex + 2u], 0.0);
  return any(abs(vec3f(exact_affine(job.cap_x, position), exact_affine(job.cap_y, position), exact_affine(job.cap_z, position))) > vec3f(1.0));
}

// The vertices whose normals shade a triangle. A cap is flat up to its rim, where they are those of the wall below.
fn shading_corners(corners: vec3u) -> vec3u {
  for (var i = 0u; i < 3u && any(job.cap_x != vec4f(0.0)); i++) {
    if is_on_cap(corners[i]) {
      return vec3u(corners[i]);
    }
  }
  return corners;
}

fn weighted_normal(vertex: u32, weight: f32) -> vec4f {
  return exact4(weight * vec4f(normals[3u * vertex], normals[3u * vertex + 1u], normals[3u * vertex + 2u], 0.0));
}

// Swapping the arguments changes only the sign, so two triangles agree on which side of their edge a sample lies.
fn wedge(a: vec2f, b: vec2f) -> f32 {
  let products = exact2(exact2(a) * exact2(b).yx);
  return exact(products.x - products.y);
}

// To 15 bits, by a division of whole numbers, which every adapter and the reference do alike.
fn coarse_reciprocal(value: f32) -> f32 {
  let bits = bitcast<u32>(value);
  let quotient = 0x80000000u / (0x8000u | ((bits >> 8u) & 0x7fffu));
  return f32(quotient) * bitcast<f32>((238u - (bits >> 23u)) << 23u);
}

// The inside of an open surface is lit as if it were the outside.
fn shade(corners: vec3u, weights: vec3f, side: f32) -> u32 {
  let blend = side * exact4(exact4(weighted_normal(corners.x, weights.x) + weighted_normal(corners.y, weights.y)) + weighted_normal(corners.z, weights.z));
  let turned = vec4f(exact_affine(job.right, blend), exact_affine(job.up, blend), exact_affine(job.toward, blend), 0.0);
  let normal = exact4(turned * exact_inverse_sqrt(max(exact_affine(turned, turned), 1e-12)));
  return u32(exact(lit(vec3f(1.0), normal.xyz).x) * f32(SHADE_STEPS));
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let group = workgroup_number(invocation.id, invocation.grid);
  let lane = vec2u(group, group / job.lanes) % job.lanes;
  let triangle = group / (job.lanes * job.lanes) * THREADS + invocation.thread;
  if triangle >= job.triangles {
    return;
  }
  let corners = vec3u(indices[3u * triangle], indices[3u * triangle + 1u], indices[3u * triangle + 2u]);
  let a = project(corners.x);
  let b = project(corners.y);
  let c = project(corners.z);
  let area = wedge(b.xy - a.xy, c.xy - a.xy);
  if abs(area) < 1e-20 {
    return;
  }
  // Rows run downwards, so a triangle that faces the camera has a negative area.
  let turn = sign(area);
  let lit_corners = shading_corners(corners);
  let scale = coarse_reciprocal(abs(area));
  let band = vec4f(0.0, f32(job.band_top), f32(job.band.x), f32(job.band_top + job.band.y));
  let low = vec2u(clamp(ceil(min(min(a.xy, b.xy), c.xy) - 0.875), band.xy, band.zw)) + lane;
  let end = vec2u(clamp(floor(max(max(a.xy, b.xy), c.xy) + 0.875), band.xy, band.zw));

  for (var y = low.y; y < end.y; y += job.lanes) {
    for (var x = low.x; x < end.x; x += job.lanes) {
      for (var i = 0u; i < 4u; i++) {
        let point = exact2(vec2f(vec2u(x, y)) + SAMPLE_OFFSETS[i]);
        let sides = turn * vec3f(wedge(b.xy - point, c.xy - point), wedge(c.xy - point, a.xy - point), wedge(a.xy - point, b.xy - point));
        if any(sides < vec3f(0.0)) {
          continue;
        }
        let weights = min(exact3(sides * scale), vec3f(1.0));
        let rises = exact2(weights.yz * exact2(vec2f(b.z, c.z) - a.z));
        let nearness = u32(clamp(exact(a.z + exact(rises.x + rises.y)), 1.0, f32(NEARNESS_STEPS - 1u)));
        let rank = 2u * nearness + u32(area < 0.0);
        let at = 4u * ((y - job.band_top) * job.band.x + x) + i;
        if rank >= atomicLoad(&samples[at]) >> SHADE_BITS {
          atomicMax(&samples[at], (rank << SHADE_BITS) | shade(lit_corners, weights, -turn));
        }
      }
    }
  }
}
