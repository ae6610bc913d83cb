// Finds how many bits each segment will take.
// #include "render/png/tokens.wgsl"
// #include "render/png/code_table.wgsl"

var<private> bits = 0u;

fn take_symbol(symbol: u32, extra: u32, extra_bits: u32) {
  bits += (code_table[symbol] >> 16u) + extra_bits;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  load_codes(thread);
  if id.x < job.segments {
    tokenize(id.x);
    segment_bits[id.x] = bits;
  }
}
