// Zeroes a buffer between other dispatches.
// #include "common/items.wgsl"

@group(0) @binding(0) var<storage, read_write> words: array<vec4u>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let item = item_number(invocation);
  if item < arrayLength(&words) {
    words[item] = vec4u(0u);
  }
}
