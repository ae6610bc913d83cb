// Sets a bit for each sample that is inside: present, and at least the isovalue.
// #include "compute/isosurface/samples.wgsl"
// #include "common/float_order.wgsl"

@group(0) @binding(2) var<storage, read_write> inside: array<u32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let word = item_number(invocation);
  if word >= words_in(job.layers + 2u) {
    return;
  }
  let start = in_volume(word_start(word));
  let least = sort_key(bitcast<u32>(job.iso));
  var bits = 0u;
  for (var bit = 0u; bit < 32u; bit++) {
    let sample = sample_bits(start + vec3u(bit, 0u, 0u));
    bits |= select(0u, 1u << bit, is_present(sample) && sort_key(sample) >= least);
  }
  inside[word] = bits;
}
