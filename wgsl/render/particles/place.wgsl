// Makes circles from particles' columns as they were read, in draw order. Each float is (value − origin)·scale,
// worked in float64 and then rounded, so a new view needs only new origins and scales, however far it is zoomed.
// #include <layout>
// #include <threads>
// #include "common/exact.wgsl"
// #include "render/particles/columns.wgsl"

@group(0) @binding(0) var<uniform> job: PlaceJob;
@group(0) @binding(1) var<uniform> parts: array<Part, 8>;
@group(0) @binding(2) var<storage> columns: array<u32>;
@group(0) @binding(3) var<storage> order: array<u32>;
@group(0) @binding(4) var<storage> palette: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> circles: array<Circle>;

fn along_grid(part: Part, axis: vec4u, row: u32) -> f32 {
  let on_grid = Part(axis.xy, axis.zw, part.words_before, part.words, 0.0, 0.0);
  return clamp(placed(on_grid, row), 0.0, f32(LONELINESS_CELLS));
}

// Blends the values at the corners of the row's cell. src/scene/particles/crowding.ts says what they are.
fn loneliness_of(row: u32) -> f32 {
  let place = vec2f(along_grid(parts[0], job.grid_x, row), along_grid(parts[1], job.grid_y, row));
  let cell = min(vec2u(place), vec2u(LONELINESS_CELLS - 1u));
  let share = exact2(place - vec2f(cell));
  let corners = palette[job.first_cell + cell.y * LONELINESS_CELLS + cell.x];
  let ends = exact2(corners.xz + exact2(share.x * exact2(corners.yw - corners.xz)));
  return exact(ends.x + exact(share.y * exact(ends.y - ends.x)));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= job.count {
    return;
  }
  let place = job.first + id.x;
  var row = place - job.chunk_first;
  if job.is_ordered == 1u {
    row = order[place] - job.chunk_first;
  }
  if row >= job.chunk_rows {
    return;
  }
  var floats: array<vec4f, 2>;
  for (var i = 0u; i < 8u; i++) {
    floats[i / 4u][i % 4u] = max(placed(parts[i], row), parts[i].least);
  }
  if job.first_cell > 0u {
    floats[1].a = max(placed_words(parts[7], vec2u(bitcast<u32>(loneliness_of(row)))), parts[7].least);
  }
  circles[place - job.slice_first] = Circle(floats[0], floats[1] * palette[pick_of(row)]);
}
