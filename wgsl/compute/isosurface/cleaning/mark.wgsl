// Marks the vertices and the triangles of the pieces that are kept, for scans that number them.
// #include "compute/isosurface/cleaning/mesh.wgsl"

@group(0) @binding(1) var<storage> indices: array<u32>;
@group(0) @binding(2) var<storage> pieces: array<u32>;
@group(0) @binding(3) var<storage> is_kept: array<u32>;
@group(0) @binding(4) var<storage, read_write> vertex_places: array<u32>;
@group(0) @binding(5) var<storage, read_write> triangle_places: array<u32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let item = item_number(invocation);
  if item < job.vertices {
    vertex_places[item] = is_kept[pieces[item] & ~ON_BORDER];
  }
  if item < job.corners / 3u {
    triangle_places[item] = is_kept[pieces[indices[3u * item]] & ~ON_BORDER];
  }
}
