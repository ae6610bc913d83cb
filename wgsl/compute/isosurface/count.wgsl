// Counts each word's vertices, triangles and active cells, which scans then turn into where they start.
// #include "compute/isosurface/cells.wgsl"

@group(0) @binding(4) var<storage, read_write> vertex_starts: array<u32>;
@group(0) @binding(5) var<storage, read_write> triangle_starts: array<u32>;
@group(0) @binding(6) var<storage, read_write> cell_starts: array<u32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let word = item_number(invocation);
  if word >= words_in(job.layers + 1u) {
    return;
  }
  let cells = cells_of(word);
  var triangles = 0u;
  for (var bits = cells.has_triangles; bits != 0u; bits &= bits - 1u) {
    triangles += cases[case_of(cells, lowest_bit(bits))];
  }
  vertex_starts[word] = dot(countOneBits(cells.crossed), vec3u(1u));
  triangle_starts[word] = triangles;
  cell_starts[word] = countOneBits(active_cells(cells));
}
