// Lays one pass of a panel over those before it. After the last, it writes the panel's part of a band of the picture.
// #include <layout>
// #include "common/items.wgsl"
// #include "common/exact.wgsl"
// #include "common/levels.wgsl"

@group(0) @binding(0) var<uniform> job: StackJob;
// One band of the pass, and its neighbours, from which a lone pixel may spread.
@group(0) @binding(1) var<storage> drawn: array<vec4f>;
@group(0) @binding(2) var<storage> above: array<vec4f>;
@group(0) @binding(3) var<storage> below: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> stack: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> pixels: array<u32>;

// Returns a pixel that the pass drew. The row is counted in the band.
fn drawn_at(column: i32, row: i32) -> vec4f {
  let width = i32(job.size.x);
  let in_panel = row + i32(job.band_top);
  if column < 0 || column >= width || in_panel < 0 || in_panel >= i32(job.size.y) {
    return vec4f(0.0);
  }
  if row < 0 {
    return above[(row + i32(job.band_rows)) * width + column];
  }
  if row >= i32(job.band_rows) {
    return below[(row - i32(job.band_rows)) * width + column];
  }
  return drawn[row * width + column];
}

// An empty pixel takes the colour of the nearest that is not, and of equally near ones the first.
fn spread_to(place: vec2i) -> vec4f {
  let reach = i32(job.spread);
  var color = drawn_at(place.x, place.y);
  var nearest = select(reach * (reach + 1) + 1, 0, color.a > 0.0);
  for (var down = -reach; down <= reach; down++) {
    for (var across = -reach; across <= reach; across++) {
      let square = across * across + down * down;
      if square < nearest && drawn_at(place.x + across, place.y + down).a > 0.0 {
        color = drawn_at(place.x + across, place.y + down);
        nearest = square;
      }
    }
  }
  return color;
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let index = item_number(invocation);
  if index >= job.size.x * job.rows {
    return;
  }
  let place = vec2u(index % job.size.x, job.first_row + index / job.size.x);
  let at = place.y * job.size.x + place.x;
  var behind = exact4(job.background + exact4(job.background_step * f32(job.band_top + place.y + 1u)));
  if job.is_first == 0u {
    behind = stack[at];
  }
  let front = spread_to(vec2i(place));
  let total = exact4(front + exact4(behind * exact(1.0 - front.a)));
  if job.is_last == 0u {
    stack[at] = total;
    return;
  }
  // Light needs as much opacity as it takes to carry its colour.
  let alpha = max(total.a, min(max(total.r, max(total.g, total.b)), 1.0));
  let color = select(vec4f(0.0), vec4f(total.rgb * exact_reciprocal(alpha), alpha), alpha > 0x1p-24);
  let levels = vec4u(exact4(exact4(saturate(exact4(color)) * 255.0) + 0.5));
  pixels[job.corner + (index / job.size.x) * job.target_width + place.x] = word_of(levels);
}
