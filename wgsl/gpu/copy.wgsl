// A plain copy, with which the benchmark finds the memory bandwidth that kernels can reach.
// #include "common/items.wgsl"

@group(0) @binding(0) var<storage> source: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> copy: array<vec4u>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let index = item_number(invocation);
  if index < arrayLength(&source) {
    copy[index] = source[index];
  }
}
