// Makes circles from particles' columns as they were read, in draw order. Each float is (value − origin)·scale,
// worked in float64 and then rounded, so a new view needs only new origins and scales, however far it is zoomed.
// #include <layout>
// #include <threads>
// #include "render/particles/columns.wgsl"

@group(0) @binding(0) var<uniform> job: PlaceJob;
@group(0) @binding(1) var<uniform> parts: array<Part, 8>;
@group(0) @binding(2) var<storage> columns: array<u32>;
@group(0) @binding(3) var<storage> order: array<u32>;
@group(0) @binding(4) var<storage> palette: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> circles: array<Circle>;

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
  circles[place - job.slice_first] = Circle(floats[0], floats[1] * palette[pick_of(row)]);
}
