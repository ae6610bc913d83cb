// A workgroup takes a tile, and each thread goes through the tile's strokes for its own pixel.
// #include "common/workgroups.wgsl"
// #include "render/strokes/open_line.wgsl"

@group(0) @binding(3) var<storage> strokes: array<Stroke>;
// Where each tile's list starts, and the lists, with the nearest stroke first.
@group(0) @binding(4) var<storage> starts: array<u32>;
@group(0) @binding(5) var<storage> entries: array<u32>;

fn depth_in(stroke: Stroke, centre: vec2f) -> f32 {
  let offset = exact2(centre - stroke.start);
  let products = exact2(offset * stroke.step);
  let share = saturate(exact(exact(products.x + products.y) * stroke.inverse));
  let away = exact2(offset - exact2(share * stroke.step));
  let squares = exact2(away * away);
  let square = max(exact(squares.x + squares.y), 0x1p-40);
  return exact(stroke.reach - exact(square * exact_inverse_sqrt(square)));
}

@compute @workgroup_size(TILE * TILE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) grid: vec3u, @builtin(local_invocation_index) thread: u32) {
  let across = (job.width + TILE - 1u) / TILE;
  let number = workgroup_number(id, grid);
  let place = TILE * vec2u(number % across, number / across) + vec2u(thread % TILE, thread / TILE);
  let tile = number + across * (job.band_top / TILE);
  if place.x >= job.width || place.y >= job.rows || starts[tile] == starts[tile + 1u] {
    return;
  }
  let pixel = place.y * job.width + place.x;
  let centre = vec2f(place + vec2u(0u, job.band_top)) + 0.5;
  var light = lights[pixel];
  var open = open_lines[pixel];
  for (var entry = starts[tile]; entry < starts[tile + 1u] && light.a < 1.0 - 0x1p-10; entry++) {
    let stroke = strokes[entries[entry]];
    let depth = depth_in(stroke, centre);
    if depth <= select(0.0, open.depth, stroke.line == open.line) {
      continue;
    }
    if stroke.line != open.line {
      light = with_line(light, open);
    }
    open = OpenLine(depth, stroke.opacity, stroke.color, stroke.line);
  }
  lights[pixel] = light;
  open_lines[pixel] = open;
}
