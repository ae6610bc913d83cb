// Copies or blends the part of a rectangle of pixels that lies in one band of the target.
// #include <layout>
// #include "common/items.wgsl"
// #include "common/levels.wgsl"

@group(0) @binding(0) var<uniform> job: PatchJob;
@group(0) @binding(1) var<storage> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> pixels: array<u32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let index = item_number(invocation);
  if index >= job.count {
    return;
  }
  let at = job.corner + (index / job.width) * job.target_width + index % job.width;
  let top = levels_of(source[index]);
  if job.is_blended == 0u {
    pixels[at] = source[index];
  } else if top.a > 0u {
    let under = levels_of(pixels[at]);
    let behind = under.a * (255u - top.a);
    let whole = 255u * top.a + behind;
    pixels[at] = word_of(vec4u((255u * top.a * top.rgb + behind * under.rgb + whole / 2u) / whole, (whole + 127u) / 255u));
  }
}
