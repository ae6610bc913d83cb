// Closes each pixel's last line, and adds the background.
// #include "common/items.wgsl"
// #include "common/ground.wgsl"
// #include "render/strokes/open_line.wgsl"

@group(0) @binding(3) var<storage, read_write> pixels: array<u32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let pixel = item_number(invocation);
  if pixel < job.width * job.rows {
    put_on_ground(pixel, with_line(lights[pixel], open_lines[pixel]));
  }
}
