// #include "compute/isosurface/grid.wgsl"

@group(0) @binding(1) var<storage> samples: array<u32>;

const MISSING = 0x7fc00000u;

// The bits of a sample as a float, since NaN is unreliable as a value. Beyond the volume, samples are missing.
fn sample_bits(at: vec3u) -> u32 {
  if any(at >= job.size.xyz) {
    return MISSING;
  }
  let index = ((at.z - job.first_held) * job.size.y + at.y) * job.size.x + at.x;
  if SAMPLE_BITS == 32u {
    return samples[index];
  }
  const PER_WORD = 32u / SAMPLE_BITS;
  let raised = samples[index / PER_WORD] << (32u - SAMPLE_BITS * (1u + index % PER_WORD));
  return bitcast<u32>(select(f32(raised >> (32u - SAMPLE_BITS)), f32(i32(raised) >> (32u - SAMPLE_BITS)), IS_SIGNED == 1u));
}

fn is_present(bits: u32) -> bool {
  return (bits & 0x7f800000u) != 0x7f800000u;
}
