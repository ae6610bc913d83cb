// Averages each pixel's samples, and clears them for the next frame.
// #include <layout>
// #include "common/exact.wgsl"
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: RasterJob;
@group(0) @binding(1) var<storage, read_write> samples: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> pixels: array<u32>;

fn color_of(sample: u32) -> vec4f {
  let nearness = f32(sample >> (SHADE_BITS + 1u)) * (1.0 / f32(NEARNESS_STEPS));
  let cue = exact(FAR_BRIGHTNESS + exact(DEPTH_CUE * nearness));
  let shade = exact((f32(sample % (1u << SHADE_BITS)) + 0.5) * (1.0 / f32(SHADE_STEPS)));
  let color = select(job.back_color, job.front_color, ((sample >> SHADE_BITS) & 1u) == 1u);
  return select(vec4f(saturate(exact4(color * exact(shade * cue)).rgb), 1.0), job.background, sample == 0u);
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let pixel = item_number(invocation);
  if pixel >= job.band.x * job.band.y {
    return;
  }
  let own = samples[pixel];
  samples[pixel] = vec4u(0u);
  let total = exact4(exact4(color_of(own.x) + color_of(own.y)) + exact4(color_of(own.z) + color_of(own.w)));
  let color = exact4(vec4f(total.rgb * exact_reciprocal(max(total.a, 1e-20)), 0.25 * total.a));
  pixels[pixel] = pack4xU8(vec4u(exact4(saturate(color) * 255.0) + 0.5));
}
