// The moments of each run of values.
// #include "gpu/moments.wgsl"
// #include <exponent>

@group(0) @binding(3) var<storage> values: array<u32>;

// Reads the next few values before any is used, which keeps the memory busy.
const AT_ONCE = 8u;

fn scaled(bits: u32) -> f32 {
  return select(exact(ldexp(bitcast<f32>(bits), EXPONENT)), bitcast<f32>(bits), EXPONENT == 0);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) grid: vec3u, @builtin(local_invocation_index) thread: u32) {
  if workgroup_number(id, grid) >= job.runs {
    return;
  }
  let index = job.first_run + workgroup_number(id, grid);
  let run = runs[index];
  // Past the run's end a thread reads its first value again, which adds nothing to any sum about that value.
  let first = run.first + select(0u, thread, thread < run.length);
  var moments = no_moments(scaled(values[first]));
  var largest_bits = 0u;
  for (var done = 0u; done < run.length; done += AT_ONCE * THREADS) {
    var read: array<u32, AT_ONCE>;
    for (var i = 0u; i < AT_ONCE; i++) {
      let ahead = done + i * THREADS;
      read[i] = values[first + select(0u, ahead, ahead + thread < run.length)];
    }
    for (var i = 0u; i < AT_ONCE; i++) {
      let value = scaled(read[i]);
      let apart = exact(value - moments.shift);
      moments.sum += apart;
      moments.squares += apart * apart;
      moments.min = min(moments.min, value);
      moments.max = max(moments.max, value);
      largest_bits = max(largest_bits, read[i] << 1u);
    }
  }
  moments.count = f32((run.length + THREADS - 1u - thread) / THREADS);
  moments.squares = max(0.0, moments.squares - moments.sum * (moments.sum / max(moments.count, 1.0)));
  moments.faults = f32(largest_bits >= 0xff000000u);
  pool(thread, index, moments, scaled(values[run.first]));
}
