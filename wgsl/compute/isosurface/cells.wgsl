// The 32 cells whose lowest corners are one word's samples.
// #include "compute/isosurface/grid.wgsl"
// #include "common/bits.wgsl"

@group(0) @binding(2) var<storage> inside: array<u32>;
@group(0) @binding(3) var<storage> cases: array<u32>;

struct Cells {
  // A bit a cell, for the four corners at its low x, and for the four at its high x.
  low: vec4u,
  high: vec4u,
  // The edges along x, y and z from its lowest corner that the surface crosses.
  crossed: vec3u,
  has_triangles: u32,
}

fn cells_of(word: u32) -> Cells {
  let start = word_start(word);
  let size = grid_size();
  // Beyond the grid, a row or a word stands in for its neighbour, so no edge there is crossed.
  let next_y = select(0u, job.plane.x, start.y + 1u < size.y);
  let next_z = select(0u, words_in(1u), start.z + job.first_plane + 1u < size.z);
  let rows = word + vec4u(0u, next_y, next_z, next_y + next_z);
  let next = rows + select(0u, 1u, start.x + 32u < size.x);
  let low = vec4u(inside[rows.x], inside[rows.y], inside[rows.z], inside[rows.w]);
  let high = (low >> vec4u(1u)) | (vec4u(inside[next.x], inside[next.y], inside[next.z], inside[next.w]) << vec4u(31u));

  let has_next_x = bits_before(start.x, size.x - 1u);
  let differs = (low ^ low.xxxx) | (high ^ low.xxxx);
  let are_cells = select(0u, has_next_x, next_y > 0u && start.z < job.layers);
  let crossed = vec3u((low.x ^ high.x) & has_next_x, low.x ^ low.y, low.x ^ low.z);
  return Cells(low, high, crossed, (differs.x | differs.y | differs.z | differs.w) & are_cells);
}

// The cells with a vertex or a triangle.
fn active_cells(cells: Cells) -> u32 {
  return cells.crossed.x | cells.crossed.y | cells.crossed.z | cells.has_triangles;
}

// Where a cell's entry in `cases` starts.
fn case_of(cells: Cells, bit: u32) -> u32 {
  let pairs = ((cells.low >> vec4u(bit)) & vec4u(1u)) + 2u * ((cells.high >> vec4u(bit)) & vec4u(1u));
  return CASE_WORDS * dot(pairs, vec4u(1u, 4u, 16u, 64u)) * ((cells.has_triangles >> bit) & 1u);
}
