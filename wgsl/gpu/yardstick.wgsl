// Fixed work, against which a software driver's times are measured. Changing it makes every stored baseline wrong.
// #include "common/items.wgsl"

@group(0) @binding(0) var<storage, read_write> values: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let index = item_number(invocation);
  var value = values[index];
  for (var step = 0u; step < 48u; step++) {
    value = fract(value.yzwx * 1.37 + values[(index + 97u * step) & 0xffffu] + 0.11);
  }
  values[0x10000u + index] = value;
}
