// Makes circles from particles' columns as they were read, in draw order. Each float is (value − origin)·scale,
// worked in float64 and then rounded, so a new view needs only new origins and scales, however far it is zoomed.
// #include <layout>
// #include <threads>
// #include "common/double.wgsl"

@group(0) @binding(0) var<uniform> job: PlaceJob;
@group(0) @binding(1) var<uniform> parts: array<Part, 8>;
@group(0) @binding(2) var<storage> columns: array<u32>;
@group(0) @binding(3) var<storage> order: array<u32>;
@group(0) @binding(4) var<storage> palette: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> circles: array<Circle>;

const SIGN = 0x80000000u;

fn placed(part: Part, row: u32) -> f32 {
  let at = part.words_before * job.chunk_rows + part.words * row;
  let words = vec2u(columns[at], columns[at + part.words - 1u]);
  var value = magnitude(bitcast<f32>(words.y));
  if part.words == 2u {
    value = magnitude64(words);
  }
  let origin = magnitude64(part.origin);
  let are_opposite = (words.y ^ part.origin.y) >= SIGN;
  let sign = (words.y ^ part.scale.y ^ select(0u, SIGN, !are_opposite && is_less(value, origin))) & SIGN;
  let bits = float32_bits(product(combined(value, origin, are_opposite), magnitude64(part.scale)));
  return bitcast<f32>(select(sign | min(bits, MOST_BITS), 0u, bits < LEAST_BITS));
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
    var value = parts[i].constant;
    if parts[i].words > 0u {
      value = placed(parts[i], row);
    }
    floats[i / 4u][i % 4u] = max(value, parts[i].least);
  }
  var pick = 0u;
  if job.pick_words > 0u {
    pick = columns[job.words_before_picks * job.chunk_rows + row] + 1u;
  }
  circles[place - job.slice_first] = Circle(floats[0], floats[1] * palette[pick]);
}
