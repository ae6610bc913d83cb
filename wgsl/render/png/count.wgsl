// Counts the strip's symbols, and sums its bytes for Adler-32.
// #include "render/png/tokens.wgsl"
// #include "render/png/output.wgsl"

@group(0) @binding(3) var<storage, read_write> histogram: array<atomic<u32>, SYMBOLS>;

var<workgroup> counts: array<atomic<u32>, SYMBOLS>;
var<workgroup> adler: array<atomic<u32>, 2>;

// The sum of the segment's bytes, and the sum of those running sums.
var<private> sums = vec2u(0u);

fn take_byte(byte: u32) {
  sums.x += byte;
  sums.y += sums.x;
}

fn take_symbol(symbol: u32, extra: u32, extra_bits: u32) {
  atomicAdd(&counts[symbol], 1u);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  for (var symbol = thread; symbol < SYMBOLS; symbol += THREADS) {
    atomicStore(&counts[symbol], 0u);
  }
  atomicStore(&adler[thread % 2u], 0u);
  workgroupBarrier();

  if id.x < job.segments {
    let bytes_after = tokenize(id.x);
    let sum = sums.x % ADLER_MODULUS;
    atomicAdd(&adler[0], sum);
    atomicAdd(&adler[1], (sums.y + sum * (bytes_after % ADLER_MODULUS) % ADLER_MODULUS) % ADLER_MODULUS);
  }
  workgroupBarrier();

  for (var symbol = thread; symbol < SYMBOLS; symbol += THREADS) {
    atomicAdd(&histogram[symbol], atomicLoad(&counts[symbol]));
  }
  if thread < 2u {
    atomicAdd(&output[OUTPUT_ADLER + thread], atomicLoad(&adler[thread]) % ADLER_MODULUS);
  }
}
