// Writes each segment's codes at its place in the stream. Neighbours share words, so words are ORed in.
// #include "render/png/tokens.wgsl"
// #include "render/png/code_table.wgsl"
// #include "render/png/output.wgsl"

var<private> position: u32;
// The bits of the word at `position` so far.
var<private> word = 0u;

fn take_symbol(symbol: u32, extra: u32, extra_bits: u32) {
  let code = code_table[symbol];
  let bits = (code & 0xffffu) | (extra << (code >> 16u));
  let filled = position % 32u;
  let length = (code >> 16u) + extra_bits;
  word |= bits << filled;
  if filled + length >= 32u {
    atomicOr(&output[OUTPUT_STREAM + position / 32u], word);
    word = bits >> (32u - filled);
  }
  position += length;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  load_codes(thread);
  if id.x >= job.segments {
    return;
  }
  position = HEADER_BITS + segment_bits[id.x];
  tokenize(id.x);
  atomicOr(&output[OUTPUT_STREAM + position / 32u], word);
  if id.x == job.segments - 1u {
    atomicStore(&output[OUTPUT_BITS], position);
  }
}
