// Turns a mesh into vertices and links, with the bits that src/scene/solids/shapes.ts gives.
// #include <layout>
// #include "common/exact.wgsl"
// #include "common/items.wgsl"
// #include "render/particles/placed.wgsl"

@group(0) @binding(0) var<uniform> job: MeshJob;
@group(0) @binding(1) var<uniform> parts: array<Part, 6>;
@group(0) @binding(2) var<storage> positions: array<u32>;
@group(0) @binding(3) var<storage> normals: array<f32>;
@group(0) @binding(4) var<storage> indices: array<u32>;
@group(0) @binding(5) var<storage, read_write> vertices: array<Vertex>;
@group(0) @binding(6) var<storage, read_write> links: array<vec4u>;
@group(0) @binding(7) var<storage> colors: array<vec4f>;

// Rounds the exact product with 511, which float32 alone may put on the wrong side of a half.
fn packed_normal(given: f32) -> u32 {
  let value = clamp(given, -1.0, 1.0);
  let below = floor(511.0 * value);
  return u32(512.0 + below) + u32(exact(512.0 * value - exact(below + 0.5)) >= value);
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let item = item_number(invocation);
  if item < job.vertices {
    var vertex = Vertex(vec3f(0.0), 0u, colors[job.color_step * item]);
    for (var axis = 0u; axis < 3u; axis++) {
      let moved = placed_words(parts[axis], vec2u(positions[3u * item + axis]));
      vertex.position[axis] = placed_words(parts[3u + axis], vec2u(bitcast<u32>(moved)));
      vertex.detail |= packed_normal(normals[3u * item + axis]) << (10u * axis);
    }
    vertices[job.first_vertex + item] = vertex;
  }
  if item < job.triangles {
    let corners = vec3u(indices[3u * item], indices[3u * item + 1u], indices[3u * item + 2u]);
    links[job.first_link + item] = vec4u(job.first_vertex + corners, 0u);
  }
}
