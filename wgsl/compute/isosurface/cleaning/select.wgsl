// Copies the marked vertices and triangles to their new places.
// #include "compute/isosurface/cleaning/mesh.wgsl"

@group(0) @binding(1) var<storage> positions: array<f32>;
@group(0) @binding(2) var<storage> normals: array<f32>;
@group(0) @binding(3) var<storage> indices: array<u32>;
@group(0) @binding(4) var<storage> vertex_places: array<u32>;
@group(0) @binding(5) var<storage> triangle_places: array<u32>;
@group(0) @binding(6) var<storage, read_write> kept_positions: array<f32>;
@group(0) @binding(7) var<storage, read_write> kept_normals: array<f32>;
@group(0) @binding(8) var<storage, read_write> kept_indices: array<u32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let item = item_number(invocation);
  for (var i = 0u; i < 3u; i++) {
    if item < job.vertices && vertex_places[item + 1u] > vertex_places[item] {
      kept_positions[3u * vertex_places[item] + i] = positions[3u * item + i];
      kept_normals[3u * vertex_places[item] + i] = normals[3u * item + i];
    }
    if item < job.corners / 3u && triangle_places[item + 1u] > triangle_places[item] {
      kept_indices[3u * triangle_places[item] + i] = vertex_places[indices[3u * item + i]];
    }
  }
}
