// A pixel's state while lines are laid behind one another, from the nearest.
// #include <layout>
// #include "common/exact.wgsl"

@group(0) @binding(0) var<uniform> job: StrokeJob;
// The premultiplied light of the lines that are done.
@group(0) @binding(1) var<storage, read_write> lights: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> open_lines: array<OpenLine>;

// The line that covered the pixel last, which more of its strokes may cover more deeply.
struct OpenLine { depth: f32, opacity: f32, color: u32, line: u32 }

fn with_line(light: vec4f, open: OpenLine) -> vec4f {
  let weight = exact(exact(1.0 - light.a) * exact(min(open.depth, 1.0) * open.opacity));
  let color = exact3(vec3f(unpack4xU8(open.color).rgb) * (1.0f / 255.0f));
  return select(light, exact4(light + exact4(weight * vec4f(color, 1.0))), light.a < 1.0 - 0x1p-10);
}
