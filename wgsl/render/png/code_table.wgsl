// The codes that codes.wgsl built, at hand in workgroup memory.
@group(0) @binding(4) var<storage> codes: array<u32, SYMBOLS>;
// Each segment's length in bits; after the scan, where it starts.
@group(0) @binding(5) var<storage, read_write> segment_bits: array<u32>;

var<workgroup> code_table: array<u32, SYMBOLS>;

fn load_codes(thread: u32) {
  for (var symbol = thread; symbol < SYMBOLS; symbol += THREADS) {
    code_table[symbol] = codes[symbol];
  }
  workgroupBarrier();
}

fn take_byte(byte: u32) {}
