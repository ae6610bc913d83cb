// Sets each value to its own index.
// #include "common/items.wgsl"

@group(0) @binding(0) var<storage, read_write> values: array<u32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let item = item_number(invocation);
  if item < arrayLength(&values) {
    values[item] = item;
  }
}
