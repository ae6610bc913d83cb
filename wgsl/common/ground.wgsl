// Lays premultiplied light on `job.background`, and writes it to the kernel's binding `pixels`.
// #include "common/exact.wgsl"
// #include "common/floats.wgsl"

fn put_on_ground(pixel: u32, light: vec4f) {
  let total = exact4(light + exact4(exact(1.0 - light.a) * job.background));
  if job.is_stacked == 1u {
    put_floats(pixel, total);
    return;
  }
  let factor = select(exact_reciprocal(max(total.a, 0x1p-40)), 1.0, total.a == 1.0);
  let color = min(vec4f(exact3(total.rgb * factor), total.a), vec4f(1.0));
  pixels[pixel] = pack4xU8(vec4u(exact4(exact4(color * 255.0) + 0.5)));
}
