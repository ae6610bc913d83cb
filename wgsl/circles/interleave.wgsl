// Makes a slice's records from the columns of those parts that vary.
// #include <layout>
// #include <threads>

@group(0) @binding(0) var<uniform> job: InterleaveJob;
@group(0) @binding(1) var<storage> columns: array<u32>;
@group(0) @binding(2) var<storage> palette: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> circles: array<Circle>;

fn parts(index: u32, which: vec4u, constants: vec4f) -> vec4f {
  var values = constants;
  for (var i = 0u; i < 4u; i++) {
    if which[i] > 0u {
      values[i] = bitcast<f32>(columns[(which[i] - 1u) * job.count + index]);
    }
  }
  return values;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= job.count {
    return;
  }
  var pick = 0u;
  if job.pick_column > 0u {
    pick = columns[(job.pick_column - 1u) * job.count + id.x];
  }
  circles[id.x] = Circle(parts(id.x, job.sphere_columns, job.sphere), parts(id.x, job.color_columns, job.color) * palette[pick]);
}
