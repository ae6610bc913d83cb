// Lists the active cells, so that the kernels that make the mesh have no idle threads.
// #include "compute/isosurface/cells.wgsl"

@group(0) @binding(4) var<storage> vertex_starts: array<u32>;
@group(0) @binding(5) var<storage> triangle_starts: array<u32>;
@group(0) @binding(6) var<storage> cell_starts: array<u32>;
// The crossed edges and the first vertex of each word that has active cells.
@group(0) @binding(7) var<storage, read_write> edges: array<vec4u>;
// An entry for each active cell: 32·word + bit, its first triangle, and its place in `cases`.
@group(0) @binding(8) var<storage, read_write> listed: array<vec4u>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let word = item_number(invocation);
  if word >= words_in(job.layers + 1u) || cell_starts[word] == cell_starts[word + 1u] {
    return;
  }
  let cells = cells_of(word);
  edges[word] = vec4u(cells.crossed, vertex_starts[word]);
  var place = cell_starts[word];
  var triangle = triangle_starts[word];
  for (var bits = active_cells(cells); bits != 0u; bits &= bits - 1u) {
    let entry = case_of(cells, lowest_bit(bits));
    listed[place] = vec4u(32u * word + lowest_bit(bits), triangle, entry, 0u);
    place++;
    triangle += cases[entry];
  }
}
