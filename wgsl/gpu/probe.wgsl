// Runs each helper that uses subgroups on values whose answers every thread can work out alone.
// #include <workgroup_scan>
// #include <workgroup_reduce>
// #include <transpose>

@group(0) @binding(0) var<storage, read_write> right: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
  let sum = workgroup_inclusive_sum(thread, 2u * thread + 1u);
  let whole = workgroup_reduce(thread, vec4f(1.0, vec3f(f32(thread))));
  // A triangle of bits, whose transpose is the other triangle.
  let bits = transpose_bits(thread, 0xffffffffu << (thread % 32u));
  let last = f32(THREADS - 1u);
  right[thread] = u32(sum == (thread + 1u) * (thread + 1u) && all(whole == vec4f(last + 1.0, last * (last + 1.0) / 2.0, 0.0, last)) && bits == 0xffffffffu >> (31u - thread % 32u));
}
