// Gives each vertex its root, and marks the roots for a scan that numbers them.
// #include "compute/isosurface/cleaning/mesh.wgsl"

@group(0) @binding(1) var<storage> parents: array<u32>;
@group(0) @binding(2) var<storage, read_write> pieces: array<u32>;
@group(0) @binding(3) var<storage, read_write> numbers: array<u32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let vertex = item_number(invocation);
  if vertex >= job.vertices {
    return;
  }
  var root = vertex;
  while parents[root] != root {
    root = parents[root];
  }
  pieces[vertex] = root;
  numbers[vertex] = u32(root == vertex);
}
