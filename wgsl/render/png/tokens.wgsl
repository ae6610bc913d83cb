// Filters one segment of a row and turns it into deflate symbols. Segments are independent of each other.
// The kernel that includes this receives them through `take_byte` and `take_symbol`.
// #include <layout>
// #include <threads>

@group(0) @binding(0) var<uniform> job: PngJob;
@group(0) @binding(1) var<storage> pixels: array<u32>;

const SUB_FILTER = 1u;
const PAETH_FILTER = 4u;
// Shorter runs cost less as literals.
const SHORTEST_RUN = 4u;

// The last byte, and how many times it has been repeated since.
var<private> run_byte: u32 = 0x100u;
var<private> run_length: u32 = 0u;

fn end_run() {
  if run_length >= SHORTEST_RUN {
    let excess = run_length - 3u;
    let extra_bits = max(firstLeadingBit(excess | 1u), 2u) - 2u;
    let symbol = END_OF_BLOCK + 1u + 4u * extra_bits + (excess >> extra_bits);
    // One more bit, a zero, is the code for distance 1.
    take_symbol(symbol, excess & ((1u << extra_bits) - 1u), extra_bits + 1u);
  } else {
    for (var i = 0u; i < run_length; i++) {
      take_symbol(run_byte, 0u, 0u);
    }
  }
  run_length = 0u;
}

fn push_byte(byte: u32) {
  take_byte(byte);
  if byte == run_byte {
    run_length++;
    return;
  }
  end_run();
  take_symbol(byte, 0u, 0u);
  run_byte = byte;
}

fn paeth(left: vec4i, above: vec4i, corner: vec4i) -> vec4i {
  let from_left = abs(above - corner);
  let from_above = abs(left - corner);
  let from_corner = abs(left + above - 2 * corner);
  return select(select(corner, above, from_above <= from_corner), left, from_left <= min(from_above, from_corner));
}

fn channels_at(index: u32, exists: bool) -> vec4i {
  return vec4i(unpack4xU8(select(0u, pixels[select(0u, index, exists)], exists)));
}

// Returns how many bytes of the strip's filtered stream follow the segment.
fn tokenize(segment: u32) -> u32 {
  let row = segment / job.segments_per_row;
  let first = (segment % job.segments_per_row) * SEGMENT_PIXELS;
  let end = min(first + SEGMENT_PIXELS, job.width);
  let start = row * job.width;
  // The row above a strip may be in another buffer. Paeth with zeros above is Sub.
  if first == 0u {
    push_byte(select(PAETH_FILTER, SUB_FILTER, row == 0u));
  }
  var left = channels_at(start + first - 1u, first > 0u);
  var corner = channels_at(start + first - 1u - job.width, first > 0u && row > 0u);
  for (var x = first; x < end; x++) {
    let here = channels_at(start + x, true);
    let above = channels_at(start + x - job.width, row > 0u);
    var residual = pack4xU8(bitcast<vec4u>(here - paeth(left, above, corner)));
    for (var channel = 0u; channel < job.channels; channel++) {
      push_byte(residual & 0xffu);
      residual >>= 8u;
    }
    left = here;
    corner = above;
  }
  end_run();
  if segment == job.segments - 1u {
    take_symbol(END_OF_BLOCK, 0u, 0u);
  }
  return (job.rows - 1u - row) * (1u + job.width * job.channels) + (job.width - end) * job.channels;
}
