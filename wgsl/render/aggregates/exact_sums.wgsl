// A pixel's sums as whole numbers of many words, for terms that may cancel or lie far apart. Nothing is rounded.
// float_sums.wgsl has the same functions, and `exact_amounts` in splats.wgsl says what a splat holds.
// #include "common/double.wgsl"

@group(0) @binding(5) var<storage, read_write> cells: array<array<u32, CELL_WORDS>>;

var<private> words: array<u32, CELL_WORDS>;

fn load_cell(cell: u32) {
  words = cells[cell];
}

fn store_cell(cell: u32) {
  cells[cell] = words;
}

// Adds or takes away value·2^shift, in the number that has `length` words from `first`.
fn add_shifted(first: u32, length: u32, value: vec3u, shift: u32, is_negative: bool) {
  let by = vec4u(shift % 32u);
  var rest = (vec4u(value, 0u) << by) | ((vec4u(0u, value) >> vec4u(1u)) >> (31u - by));
  var carry = 0u;
  for (var i = first + shift / 32u; i < first + length && (any(rest != vec4u(0u)) || carry != 0u); i++) {
    let term = rest.x + carry;
    let before = words[i];
    carry = u32(term < carry) + u32(select((before > ~term), (before < term), is_negative));
    words[i] = select(before + term, before - term, is_negative);
    rest = vec4u(rest.yzw, 0u);
  }
}

fn add_share(share: f32, amounts: vec4u) {
  let mantissa = (bitcast<u32>(share) & 0x7fffffu) | 0x800000u;
  let shifts = (bitcast<u32>(share) >> 23u) + vec2u(amounts.y & 0xffffu, amounts.y >> 16u) - LEAST_SHARE_FIELD;
  if REDUCTION == SUM {
    // A sum's count only says that the pixel is not empty.
    words[0] = 1u;
  } else {
    add_shifted(0u, COUNT_WORDS, vec3u(mantissa, 0u, 0u), shifts.x, false);
  }
  if REDUCTION == BY {
    for (var channel = 0u; channel < 3u; channel++) {
      let level = (amounts.z >> (8u * channel)) & 255u;
      add_shifted(COUNT_WORDS + channel * SUM_WORDS, SUM_WORDS, vec3u(mantissa * level, 0u, 0u), shifts.x, false);
    }
  } else {
    let low = product64(mantissa, amounts.z);
    let high = add64(product64(mantissa, amounts.w & 0x7fffffffu), vec2u(low.y, 0u));
    add_shifted(COUNT_WORDS, SUM_WORDS, vec3u(low.x, high), shifts.y, amounts.w >= 0x80000000u);
  }
}

fn add_term(share: f32, amounts: vec4u) {
  add_share(exact(share * bitcast<f32>(amounts.x)), amounts);
}

// Whole numbers need no runs.
fn begin_run() {}
fn end_run() {}
