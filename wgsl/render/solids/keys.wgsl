// Gives each solid a key that puts near ones together: its class of size, then a Morton code of its place among the
// quantiles of each axis. Going by quantiles keeps a tight cluster apart however far its outliers are.
// #include "render/solids/bounds.wgsl"

@group(0) @binding(3) var<uniform> quantiles: array<vec4f, QUANTILES + 1u>;
@group(0) @binding(4) var<storage, read_write> keys: array<u32>;
@group(0) @binding(5) var<storage, read_write> values: array<u32>;

// Puts two zeros before each of ten bits.
fn spaced(value: u32) -> u32 {
  var bits = (value | (value << 16u)) & 0x030000ffu;
  bits = (bits | (bits << 8u)) & 0x0300f00fu;
  bits = (bits | (bits << 4u)) & 0x030c30c3u;
  return (bits | (bits << 2u)) & 0x09249249u;
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let solid = item_number(invocation);
  if solid >= job.count {
    return;
  }
  let box = box_of(solid);
  let centre = 0.5 * (box.low + box.high);
  let size = max(max(box.high.x - box.low.x, box.high.y - box.low.y), box.high.z - box.low.z) / job.usual_size;
  var key = (u32(size > 8.0) + u32(size > 40.0) + u32(size > 200.0)) << 30u;
  for (var axis = 0u; axis < 3u; axis++) {
    var below = 0u;
    for (var stride = QUANTILES / 2u; stride > 0u; stride /= 2u) {
      below += select(0u, stride, quantiles[below + stride][axis] <= centre[axis]);
    }
    let within = saturate((centre[axis] - quantiles[below][axis]) / max(quantiles[below + 1u][axis] - quantiles[below][axis], 1e-30));
    key |= spaced(min(u32(job.spread[axis] * (f32(below) + within) * (1023.9 / f32(QUANTILES))), 1023u)) << axis;
  }
  keys[solid] = key;
  values[solid] = solid;
}
