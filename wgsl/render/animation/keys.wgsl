// Gives each particle its bucket as a key. Those that are nowhere come after all buckets.
// The animation is included for its REACH, which may depend on its other overrides.
// #include "render/animation/particle.wgsl"

@group(0) @binding(1) var<storage> circles: array<Circle>;
@group(0) @binding(2) var<storage, read_write> keys: array<u32>;
@group(0) @binding(10) var<storage, read_write> values: array<u32>;
// The first word is set if the particles differ in z.
@group(0) @binding(11) var<storage, read_write> findings: array<atomic<u32>>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let index = item_number(invocation);
  if index >= grid.count {
    return;
  }
  let position = circles[index].sphere.xyz;
  keys[index] = select(grid.buckets, bucket_of(cell_of(position)), is_finite(position));
  values[index] = index;
  if bitcast<u32>(position.z) != bitcast<u32>(circles[0].sphere.z) {
    atomicStore(&findings[0], 1u);
  }
}
